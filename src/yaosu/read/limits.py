"""How large an input may be. docs/inputs.md lists the same numbers."""

from dataclasses import dataclass

from yaosu.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, count: int) -> None:
        if count > self.most:
            raise InputError(f"over the limit of {self.most:,} {self.unit}; split the input")


FILE_BYTES = Limit(200_000_000, "bytes in a file")
MARKUP_BYTES = Limit(100_000_000, "bytes of HTML or Word markup")
LINE_BYTES = Limit(60_000_000, "bytes in a line")
CHARACTERS = Limit(10_000_000, "characters in a document")
PAGES = Limit(2_000, "pages")
SCANNED_PAGES = Limit(300, "scanned pages")
PAGE_OBJECTS = Limit(500_000, "characters or drawn shapes on a page")
TABLE_CELLS = Limit(1_000_000, "table cells in a document")
OPEN_TAGS = Limit(20_000, "HTML tags left open")
SHEET_CELLS = Limit(20_000_000, "cells in a sheet")
ZIP_BYTES = Limit(4_000_000_000, "unpacked bytes in a zip archive")
OFFICE_BYTES = Limit(500_000_000, "unpacked bytes in an Office file")
ZIP_MEMBERS = Limit(100_000, "files in an archive")

STALLED_SECONDS = 60.0


def patience(size: int) -> float:
    """The seconds that a reader may take over one page, or over a file that has no pages."""
    return STALLED_SECONDS + 2 * size / 1e6
