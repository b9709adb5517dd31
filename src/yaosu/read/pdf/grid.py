"""Ruled lines to table cells."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from yaosu.read import limits
from yaosu.read.blocks import Box, Grid
from yaosu.read.pdf.page import Glyph, Line, Rule, Sheet, find_lines
from yaosu.read.wording import unwrap

_NEAR = 3.0
_NARROWEST = 6.0  # Lines closer than this hold no text between them: they are a double border.
_PADDING = 12.0


@dataclass(frozen=True)
class Placed:
    middle: float
    grid: Grid


def find_tables(sheet: Sheet, page: int) -> tuple[list[Placed], list[Glyph]]:
    """The page's tables, and the characters outside them."""
    tables, free = [], list(sheet.glyphs)
    for across, down in _frames(_merged(sheet.across), _merged(sheet.down)):
        xs, ys = _edges(down, across), _edges(across, down)
        if len(xs) < 3 or len(ys) < 2:
            continue  # A box around a paragraph.
        limits.TABLE_CELLS.check(len(xs) * len(ys))
        boxes, owners = _boxes(
            _walls(down, xs, ys), _walls(across, ys, xs), len(ys) - 1, len(xs) - 1
        )
        held: list[list[Glyph]] = [[] for _ in boxes]
        outside: list[Glyph] = []
        for glyph in free:
            row = bisect_right(ys, glyph.middle) - 1
            column = bisect_right(xs, (glyph.left + glyph.right) / 2) - 1
            owner = owners.get((row, column))
            (outside if owner is None else held[owner]).append(glyph)
        if len(boxes) < 2 or not any(held):
            continue
        free = outside
        filled = (
            replace(
                b,
                text=_text(find_lines(g, page), xs[b.column + b.columns] - xs[b.column]),
                page=page,
            )
            for b, g in zip(boxes, held, strict=True)
        )
        tables.append(Placed((ys[0] + ys[-1]) / 2, Grid(tuple(filled), tuple(xs))))
    return tables, free


def _text(lines: list[Line], width: float) -> str:
    full = (line.right - line.left + line.size > width - _PADDING for line in lines)
    return unwrap((line.text for line in lines), full)


def _groups(rules: Iterable[Rule], within: float) -> list[list[Rule]]:
    groups: list[list[Rule]] = []
    for rule in sorted(rules):
        if groups and rule.at - groups[-1][0].at < within:
            groups[-1].append(rule)
        else:
            groups.append([rule])
    return groups


def _merged(rules: Sequence[Rule]) -> list[Rule]:
    """Borders come in pieces, a cell or a dash at a time."""
    merged = []
    for group in _groups(rules, _NEAR):
        runs: list[Rule] = []
        for rule in sorted(group, key=lambda r: r.start):
            if runs and rule.start - runs[-1].end < _NEAR:
                runs[-1] = runs[-1]._replace(end=max(rule.end, runs[-1].end))
            else:
                runs.append(rule)
        merged += [run for run in runs if run.end - run.start > _NARROWEST]
    return sorted(merged)


def _frames(across: list[Rule], down: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """The sets of lines that touch each other. An underline touches none."""
    limits.TABLE_CELLS.check(len(across) * len(down) // 25)
    heights = [rule.at for rule in across]
    meets: list[list[int]] = [[] for _ in [*across, *down]]
    for index, rule in enumerate(down, len(across)):
        first, last = (
            bisect_left(heights, rule.start - _NEAR),
            bisect_right(heights, rule.end + _NEAR),
        )
        for other in range(first, last):
            if across[other].start - _NEAR <= rule.at <= across[other].end + _NEAR:
                meets[index].append(other)
                meets[other].append(index)
    seen: set[int] = set()
    for start in range(len(across)):
        if start in seen or not meets[start]:
            continue
        seen.add(start)
        frame = [start]
        for index in frame:
            fresh = [other for other in meets[index] if other not in seen]
            seen.update(fresh)
            frame += fresh
        yield (
            [across[i] for i in frame if i < len(across)],
            [down[i - len(across)] for i in frame if i >= len(across)],
        )


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules stand. The ends of those that cross them close a table with open sides."""
    ends = Rule(min(r.start for r in crossing), 0, 0), Rule(max(r.end for r in crossing), 0, 0)
    return [group[0].at for group in _groups([*rules, *ends], _NARROWEST)]


def _walls(rules: list[Rule], edges: list[float], others: list[float]) -> set[tuple[int, int]]:
    """(edge, slot along it) wherever a line is drawn."""
    middles = [(a + b) / 2 for a, b in pairwise(others)]
    return {
        (bisect_right(edges, rule.at) - 1, slot)
        for rule in rules
        for slot in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end))
    }


def _boxes(
    sides: set[tuple[int, int]], floors: set[tuple[int, int]], height: int, width: int
) -> tuple[list[Box], dict[tuple[int, int], int]]:
    """Each cell grows right and down until it meets a line. Also, the cell that holds each slot."""
    boxes: list[Box] = []
    owners: dict[tuple[int, int], int] = {}
    for row in range(height):
        for column in range(width):
            if (row, column) in owners:
                continue
            right, bottom = column + 1, row + 1
            while right < width and (right, row) not in sides and (row, right) not in owners:
                right += 1
            span = range(column, right)
            while bottom < height and not any(
                (bottom, c) in floors or (c > column and (c, bottom) in sides) for c in span
            ):
                bottom += 1
            owners |= {(r, c): len(boxes) for r in range(row, bottom) for c in span}
            boxes.append(Box("", row, column, bottom - row, right - column))
    return boxes, owners
