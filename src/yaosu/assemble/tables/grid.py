"""A table's cells as headers and rows, in each way that the table might be meant to be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from yaosu.document import Table
from yaosu.prepare.clean import fold

# No filing's table is wider, and no header longer; both bound the matching of headers.
_WIDEST = 60
_LONGEST_HEADER = 80
_FIGURE = re.compile(r"\D{0,12}\d")
_LABEL = re.compile(r"比例|数量|股数|名称|姓名|情况|日期|时间|期间|[权质]人(?:$|\()|\(?注\d\)?$")


@dataclass(frozen=True)
class Piece:
    """A stretch of the document. `text` is folded and starts at the offset `start`."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def bare(self) -> str:
        return "".join(self.text.split())

    def cut(self, start: int, end: int) -> "Piece":
        text = self.text[start:end]
        return Piece(self.start + start + len(text) - len(text.lstrip()), text.strip())


Row = tuple[Piece, ...]
_EMPTY = Piece(0, "")


@dataclass(frozen=True)
class Block:
    """Rows under one header. `banners` are the lines that run across the table above it."""

    banners: tuple[Piece, ...]
    headers: tuple[str, ...]
    rows: tuple[Row, ...]


def layouts(text: str, table: Table) -> Iterator[list[Block]]:
    """With headers on top; as label, value, label, value; and with labels down the left."""
    rows = _rows(text, table)
    if not rows:
        return
    yield _blocks(rows)
    banners = [row for row in rows if is_banner(row)]
    rows = [row for row in rows if not is_banner(row)]
    if rows and len(rows[0]) == 4 and any(_is_label(row[2]) for row in rows):
        rows = [pair for row in rows for pair in (row[:2], row[2:]) if pair[0] != pair[1]]
    turned = list(zip(*rows, strict=True))
    yield _blocks([(row[0],) for row in banners] + turned)


def is_banner(row: Row) -> bool:
    return bool(row[0].text) and all(cell == row[0] or not cell.text for cell in row)


def _rows(text: str, table: Table) -> list[Row]:
    """A merged cell stands in every place that it covers."""
    width = max((cell.column + cell.columns for cell in table.cells), default=0)
    if width > _WIDEST:
        return []
    height = max((cell.row + 1 for cell in table.cells), default=0)
    grid = [[_EMPTY] * width for _ in range(height)]
    for cell in table.cells:
        piece = Piece(cell.start, fold(text[cell.start : cell.end])).cut(0, cell.end - cell.start)
        for row in grid[cell.row : cell.row + cell.rows]:
            row[cell.column : cell.column + cell.columns] = [piece] * cell.columns
    return [tuple(row) for row in grid if any(piece.text for piece in row)]


def _is_label(cell: Piece) -> bool:
    return len(cell.text) < 30 and bool(_LABEL.search(cell.bare))


def _has_figures(row: Row) -> bool:
    return any(_FIGURE.match(cell.text) and not _is_label(cell) for cell in row)


def _blocks(rows: list[Row]) -> list[Block]:
    """A header in the middle of a table starts a new block."""
    parts: list[tuple[list[Piece], list[Row], list[Row]]] = [([], [], [])]
    for row in rows:
        banners, head, body = parts[-1]
        if len(row) > _WIDEST:
            return []
        if is_banner(row) and not body:
            banners.append(row[0])
        elif is_banner(row) or _has_figures(row):
            body.append(row)
        elif not body:
            head.append(row)
        elif sum(map(_is_label, set(row))) > 1:
            parts.append(([body.pop()[0]] if is_banner(body[-1]) else [], [row], []))
        else:
            body.append(row)
    return [Block(tuple(b), _headers(head), tuple(body)) for b, head, body in parts if body]


def _headers(head: list[Row]) -> tuple[str, ...]:
    """Each column's header rows, joined from the top down."""
    lines = [list(row) for row in head]
    for upper, lower in zip(lines, head[1:], strict=False):
        for at in range(1, len(upper)):
            # Formats without merged cells leave a group's other columns blank.
            if not upper[at].text and lower[at].text and lower[at - 1].text:
                upper[at] = upper[at - 1]
    columns = zip(*lines, strict=True)
    return tuple(
        "".join(c.bare for c in dict.fromkeys(cells))[:_LONGEST_HEADER] for cells in columns
    )
