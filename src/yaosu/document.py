"""What a reader makes of a file or a row: one text, with pages and tables as spans of it."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# Half-open, in code points.
Span = tuple[int, int]


@dataclass(frozen=True)
class Cell:
    """`text[start:end]`. A merged cell stands once, at its first row and column."""

    start: int
    end: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True)
class Table:
    """In the text, a table is one line per row with tabs between the columns."""

    start: int
    end: int
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Document:
    """`meta` holds what the source says of itself: `title`, `date`, `ocr`, a row's columns.

    `pages` holds (offset, page number) for each place where the text changes page.
    """

    text: str
    id: str = ""
    source: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    tables: tuple[Table, ...] = ()
    pages: tuple[tuple[int, int], ...] = ()

    def page_at(self, offset: int) -> int | None:
        if not self.pages:
            return None
        return self.pages[max(0, bisect_right(self.pages, offset, key=lambda p: p[0]) - 1)][1]


@dataclass(frozen=True)
class Failure:
    """An input that could not be read. It takes the document's place in the output."""

    id: str
    source: str | None
    error: str

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "source": self.source, "error": self.error}
