"""One row per event, shared by xlsx, CSV and Parquet."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from yaosu.document import Failure
from yaosu.events import Argument, Event, Result
from yaosu.write.columns import META, Layout, Row, Sort, sort_of
from yaosu.write.display import shown, written
from yaosu.write.evidence import evidence, spans
from yaosu.write.lines import to_json
from yaosu.write.target import encodable

_JOIN = "；"


def event_rows(result: Result | Failure, layout: Layout, *, mixed: bool) -> Iterator[Row]:
    """A row per event, with its type's columns; for a failure, one row with its error.

    A column holds one sort of value or None, and what does not fit it is in `notes`. `mixed` is for
    spreadsheets, where words may stand in a column of dates or numbers.
    """
    if isinstance(result, Failure):
        yield _plain(result.to_dict())
        return
    about = _about(result, mixed)
    for event in result.events:
        row = dict.fromkeys(layout.columns(event.type)) | about | _roles(event, layout, mixed)
        row |= {
            "type": event.type,
            "status": event.status,
            "confidence": event.confidence,
            "page": _page(event, layout.schema[event.type].anchor),
            "evidence": evidence(result.text, event),
            "key": event.key,
        }
        yield _plain(row)


def document_row(result: Result) -> Row:
    types = _JOIN.join(dict.fromkeys(event.type for event in result.events))
    return _plain(_about(result, True) | {"events": len(result.events), "types": types or None})


def _about(result: Result, mixed: bool) -> Row:
    row: Row = {"id": result.id, "source": result.source}
    for key, value in result.meta.items():
        if key not in META:
            row[f"meta.{key}"] = value
        elif value not in (None, ""):
            row[key] = _typed(value, META[key])
            if row[key] is None:
                row[key if mixed else f"meta.{key}"] = value
    return row


def _roles(event: Event, layout: Layout, mixed: bool) -> Row:
    # A name that a sentence gives twice is two arguments and one filler.
    fillers: defaultdict[str, dict[str, Argument]] = defaultdict(dict)
    for argument in event.arguments:
        fillers[argument.role].setdefault(shown(argument), argument)
    row: Row = {}
    for role, name, unit in layout.roles(event.type):
        if role.name not in fillers:
            continue
        first, *others = fillers[role.name].values()
        if sort_of(role) == "text":
            row[name] = _JOIN.join(fillers.pop(role.name))
            continue
        row[name] = _typed(first.value, sort_of(role))
        if unit:
            row[unit] = first.unit
        exact = first.value_max is None and not first.qualifier
        if row[name] is None:
            row[name] = (first.value or written(first)) if mixed else None
        elif exact and not others and (unit or first.unit in (None, "%")):
            del fillers[role.name]
    notes = (f"{role}: {_JOIN.join(found)}" for role, found in fillers.items())
    return row | {"notes": "\n".join(notes) or None}


def _typed(value: Any, sort: Sort) -> Any:
    """`value` as a column of this sort holds it, or None if it is of another sort."""
    if sort == "text":
        return str(value)
    if sort == "date":
        with suppress(ValueError):
            return date.fromisoformat(str(value))
        return None
    if sort == "flag":
        return value if isinstance(value, bool) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _page(event: Event, anchor: str) -> int | None:
    """The anchor's page: a holder's name may be pages away from the row that it belongs to."""
    span = event.get(anchor) or next(iter(spans(event)), None)
    return span.page if span else None


def _plain(row: Row) -> Row:
    return {encodable(name): _scalar(value) for name, value in row.items()}


def _scalar(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int) or type(value) is date:
        return value
    return encodable(to_json(value) if isinstance(value, list | dict) else str(value))
