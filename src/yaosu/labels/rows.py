"""The rows of a sheet of labels."""

import io
from collections.abc import Collection, Iterable

from yaosu.errors import InputError
from yaosu.labels.label_studio import FLAT_EXPORT, FLAT_KEY
from yaosu.prepare.clean import fold
from yaosu.read import Columns
from yaosu.read.sheets import Placed, read_csv, read_xlsx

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


def csv_rows(data: bytes) -> Placed:
    return read_csv(io.BytesIO(data), "", _TextAndId())


def xlsx_rows(data: bytes) -> Placed:
    from python_calamine import CalamineError

    try:
        yield from read_xlsx(io.BytesIO(data), "", _TextAndId())
    except CalamineError as error:
        raise InputError(f"the file is damaged ({error})") from error
