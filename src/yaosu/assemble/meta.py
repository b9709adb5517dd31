"""What is known of a document as a whole."""

from datetime import date
from typing import Any

from yaosu.document import Document
from yaosu.prepare.clean import fold
from yaosu.prepare.prepared import Prepared
from yaosu.values import find_dates, read_value

_FIELDS = {
    "stock_code": "stock_code",
    "short_name": "short_name",
    "company": "issuer",
    "number": "number",
    "title": "title",
    "date": "date",
}


def describe(document: Document, prepared: Prepared) -> tuple[dict[str, Any], date | None]:
    """The output's `meta`, and the document's own date. A row's columns outrank its text."""
    meta: dict[str, Any] = {}
    for key, field in _FIELDS.items():
        span = prepared.filing and getattr(prepared.filing, field)
        meta[key] = prepared.copy.spelling(*span) if span else None
    meta["stock_code"] = meta["stock_code"] and fold(meta["stock_code"])
    meta["ocr"] = False
    meta |= {k: v for k, v in document.meta.items() if v not in (None, "") or k not in meta}
    today = _day(meta["date"])
    if today or not document.meta.get("date"):
        meta["date"] = today and today.isoformat()
    return meta, today


def _day(written: object) -> date | None:
    text = fold(str(written or ""))
    start, end = next(find_dates(text), (0, len(text)))
    try:
        return date.fromisoformat(str(read_value("date", text[start:end]).value))
    except ValueError:
        return None
