"""Paragraphs and grids, which every layout format is read into, and their place in one text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from yaosu.document import Cell, Document, Table
from yaosu.read import limits


@dataclass(frozen=True)
class Run:
    """Text that stands on one page. Formats without pages leave `page` at 0."""

    text: str
    page: int = 0


@dataclass(frozen=True)
class Paragraph:
    runs: tuple[Run, ...]

    @classmethod
    def of(cls, text: str) -> "Paragraph":
        return cls((Run(text),))


@dataclass(frozen=True)
class Box:
    """A table cell before it has a place in the text."""

    text: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    page: int = 0


@dataclass(frozen=True)
class Grid:
    """`edges` are the columns' borders on the page, where the format has them."""

    boxes: tuple[Box, ...]
    edges: tuple[float, ...] = ()

    @property
    def height(self) -> int:
        return max((box.row + box.rows for box in self.boxes), default=0)

    @property
    def width(self) -> int:
        return max((box.column + box.columns for box in self.boxes), default=0)


Block = Paragraph | Grid


def compact(boxes: Sequence[Box]) -> Grid:
    """Without the rows and columns in which no cell starts: they are only drawing or markup."""
    rows = _ranks({box.row for box in boxes}, max((b.row + b.rows for b in boxes), default=0))
    columns = _ranks(
        {box.column for box in boxes}, max((b.column + b.columns for b in boxes), default=0)
    )
    return Grid(
        tuple(
            replace(
                box,
                row=rows[box.row],
                column=columns[box.column],
                rows=rows[box.row + box.rows] - rows[box.row],
                columns=columns[box.column + box.columns] - columns[box.column],
            )
            for box in boxes
        )
    )


def _ranks(used: set[int], size: int) -> list[int]:
    ranks = [0]
    for index in range(size):
        ranks.append(ranks[-1] + (index in used))
    return ranks


def compose(blocks: Iterable[Block]) -> Document:
    """One line per paragraph and per table row."""
    pieces: list[str] = []
    pages: list[tuple[int, int]] = []
    tables: list[Table] = []
    size = slots = 0

    def write(text: str, page: int = 0) -> None:
        nonlocal size
        if page and text and (not pages or pages[-1][1] != page):
            pages.append((size, page))
        pieces.append(text)
        size += len(text)

    for block in blocks:
        if pieces:
            write("\n")
        if isinstance(block, Paragraph):
            for run in block.runs:
                write(run.text, run.page)
        else:
            grid = compact(block.boxes)
            slots += grid.height * grid.width
            limits.TABLE_CELLS.check(slots)
            start, cells = size, []
            for separator, box in _slots(grid):
                write(separator)
                if box:
                    end = size + len(box.text)
                    cells.append(Cell(size, end, box.row, box.column, box.rows, box.columns))
                    write(box.text, box.page)
            tables.append(Table(start, size, tuple(cells)))
        limits.CHARACTERS.check(size)
    return Document("".join(pieces), tables=tuple(tables), pages=tuple(pages))


def _slots(grid: Grid) -> Iterator[tuple[str, Box | None]]:
    starting = {(box.row, box.column): box for box in grid.boxes}
    width = grid.width
    for row in range(grid.height):
        for column in range(width):
            yield "\t" if column else "\n" if row else "", starting.get((row, column))
