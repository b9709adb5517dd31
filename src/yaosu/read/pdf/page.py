"""A page as characters and ruled lines, from a text layer or from OCR alike.

Coordinates are points, turned so that the text is upright, with y growing downwards.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from yaosu.read.wording import is_wide, tidy


class Glyph(NamedTuple):
    char: str
    left: float
    right: float
    middle: float
    size: float
    spaced: bool = False


class Rule(NamedTuple):
    """A line at `at` on one axis that runs from `start` to `end` on the other."""

    at: float
    start: float
    end: float


@dataclass(frozen=True)
class Sheet:
    """`top` and `bottom` are the paper's edges."""

    top: float
    bottom: float
    glyphs: Sequence[Glyph]
    across: Sequence[Rule] = ()
    down: Sequence[Rule] = ()


@dataclass(frozen=True)
class Line:
    """`gap` is the widest blank inside the line, and `lead` the width of its first word."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    gap: float
    lead: float
    page: int


def find_lines(glyphs: Iterable[Glyph], page: int) -> list[Line]:
    rows: list[list[Glyph]] = []
    middle = size = 0.0
    for glyph in sorted(glyphs, key=lambda g: g.middle):
        if rows and glyph.middle - middle < 0.55 * max(size, min(glyph.size, 1.5 * size)):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
            middle, size = glyph.middle, glyph.size
    lines = (_line(sorted(row, key=lambda g: g.left), page) for row in rows)
    return [line for line in lines if line.text]


def _line(row: list[Glyph], page: int) -> Line:
    size = sorted(glyph.size for glyph in row)[len(row) // 2]
    pieces, widest = [row[0].char], 0.0
    for before, glyph in pairwise(row):
        # Imitation bold prints a character again, a hair to one side.
        if glyph.char == before.char and glyph.left - before.left < 0.3 * (
            glyph.right - glyph.left
        ):
            continue
        gap = glyph.left - before.right
        if gap > 0.1 * size:
            widest = max(widest, gap)
            if gap > 0.9 * size or (
                glyph.spaced and not is_wide(glyph.char) and not is_wide(before.char)
            ):
                pieces.append(" ")
        pieces.append(glyph.char)
    word_end = next(
        (a for a, b in pairwise(row) if b.spaced or is_wide(a.char) or is_wide(b.char)), row[-1]
    )
    left, middle = row[0].left, row[len(row) // 2].middle
    return Line(
        tidy("".join(pieces)),
        left,
        row[-1].right,
        middle,
        size,
        widest,
        word_end.right - left,
        page,
    )
