"""A row of JSON Lines, CSV or xlsx as a document."""

import datetime
import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from yaosu.document import Document, Failure
from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.decode import writable

_USUAL = {
    "text": ("content", "text", "正文", "内容", "內容"),
    "id": ("id", "doc_id"),
    "title": ("title", "标题", "標題", "新闻标题", "公告标题", "headline"),
    "date": (
        "date",
        "日期",
        "发布日期",
        "公告日期",
        "发布时间",
        "时间",
        "publish_date",
        "pub_date",
        "publish_time",
        "published_at",
        "datetime",
        "time",
    ),
}


@dataclass(frozen=True)
class Columns:
    """The user's names for the columns. Where one is None, the usual names are tried."""

    text: str | None = None
    id: str | None = None
    title: str | None = None
    date: str | None = None

    def candidates(self, part: str, names: Iterable[str]) -> list[str]:
        """Those of `names` that may hold `part`, best first."""
        wanted = [given] if (given := getattr(self, part)) else _USUAL[part]
        return [name for want in wanted for name in names if _plain(name) == _plain(want)]

    def require(self, names: list[str], parts: Iterable[str] = tuple(_USUAL)) -> None:
        """Raise unless there is a column for the text and for each name that the user gave."""
        for part in parts:
            given = getattr(self, part)
            if (given or part == "text") and not self.candidates(part, names):
                wanted = repr(given) if given else "content, text, 正文 or 内容"
                found = ", ".join(name[:30] for name in names[:20]) or "none"
                hint = "; name the text column with --column" if part == "text" else ""
                raise InputError(f"no column named {wanted} (the columns are: {found}){hint}")


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def row_document(
    row: Mapping[str, Any], number: object, place: str, source: str | None, columns: Columns
) -> Document | Failure:
    """`number` is the id of a row that has none; `place` tells the user where to look."""
    meta: dict[str, Any] = _json_safe(row)

    def take(part: str) -> Any:
        names = [name for name in columns.candidates(part, meta) if meta[name] is not None]
        filled = [name for name in names if meta[name] != ""] or names
        return meta.pop(filled[0]) if filled else None

    given = take("id")
    name = str(number if given in (None, "") else given).strip()
    try:
        columns.require(list(meta), ["text"])
        if not isinstance(text := take("text"), str):
            raise InputError(f"the text is {'missing' if text is None else 'not a string'}")
        limits.CHARACTERS.check(len(text))
    except InputError as error:
        return Failure(name, source, f"{place}: {error}")
    for part in ("title", "date"):
        if (value := take(part)) not in (None, ""):
            meta[part] = str(value).strip()
    return Document(text, name, source, meta)


def _json_safe(value: Any) -> Any:
    match value:
        case str():
            return writable(value)
        case float() if not math.isfinite(value):
            return None
        case Mapping():
            return {writable(str(key)): _json_safe(item) for key, item in value.items()}
        case list():
            return [_json_safe(item) for item in value]
        case datetime.date() | datetime.time():
            return value.isoformat().removesuffix("T00:00:00")
        case int() | float() | None:
            return value
    return str(value)
