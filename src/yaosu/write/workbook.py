"""Typed rows into xlsx in flat memory, within Excel's limits and without losing anything."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, Self

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from yaosu.write.columns import Columns

_MOST_ROWS = 1_048_576
# Excel counts UTF-16 units, and a rare character is two of them.
_MOST_UNITS = 32_767
_PIECE = 16_000
_NAME_LENGTH = 31
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]")
_FIRST_DATE = date(1900, 3, 1)
_EXACT_BELOW = 10**15

_WIDE = {"evidence": 80, "error": 80, "text": 80, "title": 40, "notes": 30, "key": 18}
_NARROW = ("stock_code", "short_name", "type", "status", "number", "meta")
_STYLES: dict[str, dict[str, Any]] = {
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"},
    # Marked as text, a cell that starts with = is no formula even once it has been edited.
    "text": {"num_format": "@"},
    "unsettled": {"num_format": "@", "italic": True, "font_color": "#9A6700"},
    # Old versions of Excel show a long cell in the text format as ####.
    "long": {"quote_prefix": True},
    "date": {"num_format": "yyyy-mm-dd", "align": "left"},
    "whole": {"num_format": "#,##0"},
    "fraction": {"num_format": "#,##0.00##"},
    "general": {},
}


class Book:
    """Its rows wait in files beside `path`, so give it a folder of its own."""

    def __init__(self, path: Path) -> None:
        options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        self._book = xlsxwriter.Workbook(str(path), options)
        self.styles = {name: self._book.add_format(style) for name, style in _STYLES.items()}
        self._places: dict[str, float] = {}
        self._long_texts: Sheet | None = None
        self._numbers = count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failed: type[BaseException] | None, *_: object) -> None:
        pages = self._book.worksheets()
        try:
            if not failed:
                pages.sort(key=lambda page: self._places[page.name.lower()])
                for index, page in enumerate(pages):
                    page.index = index  # A filter is tied to its sheet by this number.
                    page.autofilter(0, 0, page.dim_rowmax, page.dim_colmax)
                self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that xlsxwriter wrapped.
        finally:
            for page in pages:
                with suppress(OSError):
                    page.row_data_fh.close()

    def page(self, title: str, place: float) -> Any:
        """A new worksheet, under the nearest name that Excel allows and that is still free."""
        name = legal = _NOT_IN_NAMES.sub("_", title)[:_NAME_LENGTH]
        for number in count(2):
            if name and name.lower() not in (*self._places, "history"):
                break
            name = f"{legal[: _NAME_LENGTH - 6]} ({number})"
        self._places[name.lower()] = place
        return self._book.add_worksheet(name)

    def fit(self, text: str) -> str:
        """`text` if a cell can hold it; else its start, with the whole on a sheet of its own."""
        if len(text) <= _PIECE or len(text.encode("utf-16-le")) <= 2 * _MOST_UNITS:
            return text
        if self._long_texts is None:
            columns: Columns = {"long_text": "integer", "text": "text"}
            self._long_texts = Sheet(self, "long texts", columns, float("inf"))
        number = next(self._numbers)
        for start in range(0, len(text), _PIECE):
            self._long_texts.add([number, text[start : start + _PIECE]])
        return f"[whole in sheet 'long texts', number {number}] {text[:_PIECE]}…"


class Sheet:
    """Rows under one header. When a worksheet is full, they continue on the next."""

    def __init__(self, book: Book, title: str, columns: Columns, place: float) -> None:
        self.columns = columns
        self._book, self._title, self._place = book, title, place
        self._turn_page()

    def _turn_page(self) -> None:
        self._page = self._book.page(self._title, self._place)
        self._page.freeze_panes(1, 1)
        for at, (name, sort) in enumerate(self.columns.items()):
            roomy = sort == "text" and name not in _NARROW and not name.endswith("_unit")
            least = 28 if roomy else 16 if sort == "number" else 11
            # A Chinese character is two columns wide, and the filter's button takes three.
            header = min(len(name.encode("gb18030")) + 3, 40)
            self._page.set_column(at, at, _WIDE.get(name, max(least, header)))
            self._page.write_string(0, at, self._book.fit(name), self._book.styles["header"])
        self._row = 1

    def add(self, values: Sequence[Any]) -> None:
        if self._row == _MOST_ROWS:
            self._turn_page()
        page, styles = self._page, self._book.styles
        for at, (value, sort) in enumerate(zip(values, self.columns.values(), strict=True)):
            if isinstance(value, bool):
                page.write_boolean(self._row, at, value)
            elif isinstance(value, int | float) and abs(value) < _EXACT_BELOW:
                style = "general" if sort != "number" else "fraction" if value % 1 else "whole"
                page.write_number(self._row, at, value, styles[style])
            elif isinstance(value, date) and value >= _FIRST_DATE:
                page.write_datetime(self._row, at, value, styles["date"])
            elif value not in (None, ""):
                text = self._book.fit(str(value))
                style = "long" if len(text) > 255 else "text" if sort == "text" else "unsettled"
                page.write_string(self._row, at, text, styles[style])
        self._row += 1
