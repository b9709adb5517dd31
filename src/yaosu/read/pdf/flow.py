"""Lines to paragraphs, and the pages' tables to whole ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from yaosu.read.blocks import Block, Paragraph, Run
from yaosu.read.continued import OpenTable
from yaosu.read.pdf.grid import Placed
from yaosu.read.pdf.page import Line
from yaosu.read.wording import HEADER, ITEM, LABEL, SENTENCE_END, is_open_title, is_title_end, joint

_UNFINISHED = re.compile(r"(?:[，、]|（[^（()）]{0,40}|《[^《》]{0,40})$")


@dataclass(frozen=True)
class _Column:
    """The space that a page's text fills."""

    left: float
    right: float


def flow(pages: list[list[Line | Placed]], heights: list[float]) -> Iterator[Block]:
    columns = _columns(pages, heights)
    lines: list[Line] = []
    table: OpenTable | None = None
    for number, items in enumerate(pages):
        for index, item in enumerate(items):
            if table and index == 0 and isinstance(item, Placed):
                nearby = _wording([*pages[0], *pages[number - 1], *items])
                if table.extend(item.grid, nearby):
                    continue
            if table:
                yield table.close()
            if lines and not (isinstance(item, Line) and _runs_on(lines, item, columns)):
                yield _paragraph(lines)
                lines = []
            table = OpenTable(item.grid) if isinstance(item, Placed) else None
            if isinstance(item, Line):
                lines.append(item)
    if table:
        yield table.close()
    if lines:
        yield _paragraph(lines)


def _wording(items: list[Line | Placed]) -> str:
    return "".join(
        item.text if isinstance(item, Line) else "".join(f"\t{b.text}\t" for b in item.grid.boxes)
        for item in items
    )


def _paragraph(lines: list[Line]) -> Paragraph:
    rest = (Run(joint(a.text, b.text) + b.text, b.page) for a, b in pairwise(lines))
    return Paragraph((Run(lines[0].text, lines[0].page), *rest))


def _columns(pages: list[list[Line | Placed]], heights: list[float]) -> dict[int, _Column]:
    """By page number. A page with few long lines borrows from the others of its shape."""
    shapes: dict[int, list[Line]] = {}
    own = [[item for item in items if isinstance(item, Line)] for items in pages]
    for lines, height in zip(own, heights, strict=True):
        shapes.setdefault(round(height / 50), []).extend(lines)
    usual = {shape: _column(lines) for shape, lines in shapes.items() if lines}
    return {
        lines[0].page: _column(lines) if _has_body(lines) else usual[round(height / 50)]
        for lines, height in zip(own, heights, strict=True)
        if lines
    }


def _has_body(lines: list[Line]) -> bool:
    return sum(len(line.text) > 24 and line.gap < line.size for line in lines) >= 5


def _column(lines: list[Line]) -> _Column:
    long = [line for line in lines if len(line.text) > 20 and line.gap < 2 * line.size] or lines
    lefts, rights = sorted(line.left for line in long), sorted(line.right for line in long)
    return _Column(lefts[len(long) // 10], rights[len(long) * 3 // 4])


def _runs_on(lines: list[Line], line: Line, columns: dict[int, _Column]) -> bool:
    """Whether `line` is more of the paragraph that `lines` began."""
    last, em = lines[-1], lines[-1].size
    column, next_column = columns[last.page], columns[line.page]
    indent, next_indent = last.left - column.left, line.left - next_column.left
    slack, next_slack = column.right - last.right, next_column.right - line.right
    so_far = "".join(part.text for part in lines[-4:])
    in_prose, ended = "，" in so_far or "。" in so_far, bool(SENTENCE_END.search(last.text))

    far = line.page == last.page and line.middle - last.middle > 3.6 * em
    if far or (not in_prose and (HEADER.match(line.text) or HEADER.match(last.text))):
        return False
    centred = abs(indent - slack) < 3 * em and abs(next_indent - next_slack) < 3 * em
    if centred and is_open_title(so_far) and (is_title_end(line.text) or abs(line.size - em) < 1):
        return True
    if not 0.8 < line.size / em < 1.25:
        return False
    width = column.right - column.left
    if _UNFINISHED.search(last.text) and slack < width / 4 and indent < width / 4:
        return not ITEM.match(line.text)
    if centred and (indent > 3 * em or so_far.startswith("关于")) and is_title_end(last.text):
        return False
    # Columns of an unruled table, and the signature, which stands to the right.
    if max(last.gap, line.gap) > 3 * em or (len(lines) == 1 and indent > 7 * em and not in_prose):
        return False
    if LABEL.match(line.text) and (
        slack > em or (LABEL.match(lines[0].text) and "。" not in so_far)
    ):
        return False
    heading = next_slack > 6 * em and not SENTENCE_END.search(line.text)
    if ITEM.match(line.text) and (ended or heading or slack > em or next_indent > em):
        return False
    if slack < line.lead + 1.5 * em:
        if ended or (len(lines) == 1 and ITEM.match(last.text) and slack > 1.5 * em):
            return next_indent < min(indent, 0) + em and not (ended and heading)
        return next_indent < max(indent, 0) + 5 * em
    # A ragged or boxed paragraph: the line is nearly full, and the next goes back to the margin.
    nearly = slack < width / 5
    flush = next_indent < indent - em or (len(lines) > 1 and abs(next_indent - indent) < em / 2)
    return nearly and flush and not ended
