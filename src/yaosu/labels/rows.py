"""A sheet's rows with their places, which the documents of `yaosu.read` do not carry."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from yaosu.document import Document, Failure
from yaosu.errors import InputError
from yaosu.labels.label_studio import FLAT_EXPORT, FLAT_KEY
from yaosu.prepare.clean import fold
from yaosu.read import Columns, limits, sheets
from yaosu.read.lines import text_lines

_Rows = Iterable[tuple[str, Sequence[Any] | InputError]]
_Placed = Iterator[tuple[str, Document | Failure]]

_TYPE = ("type", "event_type", "事件类型", "类型")


def type_column(names: Collection[str]) -> str:
    return next((name for want in _TYPE for name in names if fold(name) == want), "")


class _TextAndId(Columns):
    """In a sheet of labels, a column named like a title or a date is a role."""

    def candidates(self, part: str, names: Iterable[str]) -> list[str]:
        return super().candidates(part, names) if part in ("text", "id") else []

    def require(self, names: list[str], parts: Iterable[str] = ()) -> None:
        if not self.candidates("text", names):
            raise InputError("no column is named text, content, 正文 or 内容")
        if FLAT_KEY in names:
            raise InputError(FLAT_EXPORT)
        # Without this, a file of unlabelled texts would pass for texts without events.
        if not type_column(names):
            raise InputError("no column is named type or 事件类型")


_COLUMNS = _TextAndId()


def csv_rows(data: bytes) -> _Placed:
    lines = list(text_lines(io.BytesIO(data)))
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES.most))
    separator = sheets._separator(lines[: sheets._HEADER_WITHIN], _COLUMNS)
    return _placed(sheets._csv_rows(lines, *separator), count(1))


def xlsx_rows(data: bytes) -> _Placed:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets._check_extent(io.BytesIO(data))
    numbers = count(1)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise InputError(f"the file is damaged ({error})") from error
    for sheet in found:
        if sheet.start is not None:
            rows = (
                (f"sheet {sheet.name}, row {number}", [sheets._whole(cell) for cell in cells])
                for number, cells in enumerate(sheet.iter_rows(), 1)
            )
            try:
                yield from _placed(rows, numbers)
            except InputError as error:
                yield f"sheet {sheet.name}", Failure(sheet.name, None, str(error))


def _placed(rows: _Rows, numbers: Iterator[int]) -> _Placed:
    place = ""

    def watched() -> _Rows:
        nonlocal place
        for row in rows:
            place = row[0]
            yield row

    for document in sheets._documents(watched(), numbers, "", _COLUMNS):
        yield place, document
