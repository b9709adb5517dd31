"""Lines to paragraphs, and the pages' tables to whole ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from yaosu.read.blocks import Block, Paragraph, Run
from yaosu.read.continued import OpenTable
from yaosu.read.pdf.grid import Placed
from yaosu.read.pdf.page import Line
from yaosu.read.wording import HEADER, ITEM, LABEL, SENTENCE_END, joint

_TITLE_START = re.compile(r"[关關][于於]")
_TITLE_END = re.compile(
    r"(?:公告|通知|[说說]明|声明|意[见見]|[报報]告|[书書函]|[决決][议議])(?:[(（].{1,8}[)）])?$"
)


@dataclass(frozen=True)
class _Column:
    """The space that a page's text fills."""

    left: float
    right: float


def flow(pages: list[list[Line | Placed]], widths: list[float]) -> Iterator[Block]:
    columns = _columns(pages, widths)
    lines: list[Line] = []
    table: OpenTable | None = None
    for items in pages:
        for index, item in enumerate(items):
            if table and index == 0 and isinstance(item, Placed) and table.extend(item.grid):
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


def _paragraph(lines: list[Line]) -> Paragraph:
    rest = (Run(joint(a.text, b.text) + b.text, b.page) for a, b in pairwise(lines))
    return Paragraph((Run(lines[0].text, lines[0].page), *rest))


def _columns(pages: list[list[Line | Placed]], widths: list[float]) -> dict[int, _Column]:
    """By page number. A page with few long lines borrows from the others of its shape."""
    shapes: dict[int, list[Line]] = {}
    own = [[item for item in items if isinstance(item, Line)] for items in pages]
    for lines, width in zip(own, widths, strict=True):
        shapes.setdefault(round(width / 50), []).extend(lines)
    usual = {shape: _column(lines) for shape, lines in shapes.items() if lines}
    return {
        lines[0].page: _column(lines) if _has_body(lines) else usual[round(width / 50)]
        for lines, width in zip(own, widths, strict=True)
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
    if not 0.8 < line.size / em < 1.25 or HEADER.match(line.text) or HEADER.match(last.text):
        return False
    if line.page == last.page and line.middle - last.middle > 3.6 * em:
        return False
    indent, next_indent = last.left - column.left, line.left - next_column.left
    slack = column.right - last.right
    ended = bool(SENTENCE_END.search(last.text))
    centred = abs(next_indent - (next_column.right - line.right)) < 2 * em
    if (
        centred
        and not ended
        and abs(indent - slack) < 2 * em
        and _TITLE_START.search(lines[0].text)
    ):
        whole = "".join(part.text for part in lines[-4:])
        if "，" not in whole:
            return not _TITLE_END.search(whole) and next_indent > -em
    if max(last.gap, line.gap) > 3 * em or indent > (column.right - column.left) / 2:
        return False
    if ITEM.match(line.text) and (ended or slack > em or next_indent > em):
        return False
    if slack < line.lead + 1.5 * em:
        if ended or (len(lines) == 1 and ITEM.match(last.text) and slack > 1.5 * em):
            return next_indent < em and next_indent < indent + em
        return next_indent < max(indent, 0) + 5 * em and not (slack > em and LABEL.match(line.text))
    # A ragged or boxed paragraph: the line is nearly full, and the next goes back to the margin.
    nearly = slack < (column.right - column.left) / 5
    flush = next_indent < indent - em or (len(lines) > 1 and abs(next_indent - indent) < em / 2)
    return nearly and flush and not ended and not LABEL.match(line.text)
