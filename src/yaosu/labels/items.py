"""One JSON item as an entry, with whatever is wrong in it."""

from collections.abc import Iterator
from typing import Any

from yaosu.document import Document
from yaosu.labels import doccano, label_studio
from yaosu.labels.entry import Entry, Item, Tool
from yaosu.labels.example import Record
from yaosu.labels.formats import format_of, records_of, text_of
from yaosu.labels.marks import Marked, records_in
from yaosu.schema import Schema


def entry_of(item: Any, number: int, place: str, schema: Schema) -> Entry:
    try:
        if isinstance(item, list) and len(item) == 2 and isinstance(item[1], dict):
            item = {"id": item[0], **item[1]}  # ChFinAnn's pair
        if not isinstance(item, dict):
            raise ValueError("it is not a JSON object")
        if item.get("skip") or "error" in item:
            return Entry(place)
        name = str(item.get("id", item.get("doc_id", item.get("file", number))))
        if label_studio.is_task(item):
            return _exported(label_studio.read_task(item), "Label Studio", name, place, schema)
        if doccano.is_line(item):
            return _exported(doccano.read_line(item), "doccano", name, place, schema)
        return _written(item, name, place, schema)
    except KeyError as error:
        return Entry(place, faults=(f"the key {error} is missing",))
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        return Entry(place, faults=(str(error),))


def _exported(marked: Marked | None, tool: Tool, name: str, place: str, schema: Schema) -> Entry:
    if marked is None:
        return Entry(place, tool=tool)
    records, faults = records_in(marked, schema)
    if faults:
        place += f" (id {name})"  # what the tool shows
    return Entry(place, Document(marked.text, name, place), records, faults, "yaosu", tool)


def _written(item: Item, name: str, place: str, schema: Schema) -> Entry:
    format, text = format_of(item), text_of(item)
    records = tuple(records_of(item, format, schema)) if format else ()
    return Entry(
        place,
        Document(text or "", name, item.get("file", place)),
        records,
        () if text is None else tuple(_wrong_spans(records, text)),
        format,
        labelled=_labelled(item.get("labelled")),
        inline=text is not None,
    )


def _labelled(said: Any) -> dict[str, frozenset[str] | None] | None:
    if said is None:
        return None
    if isinstance(said, list):
        return dict.fromkeys(said)
    if isinstance(said, dict) and all(isinstance(roles, list) for roles in said.values()):
        return {name: frozenset(roles) for name, roles in said.items()}
    raise ValueError('"labelled" must be a list of types, or give a list of roles for each type')


def _wrong_spans(records: tuple[Record, ...], text: str) -> Iterator[str]:
    for label in dict.fromkeys(label for record in records for label in record.labels):
        if label.span:
            found = text[slice(*label.span)] if min(label.span) >= 0 else ""
            if found != label.text:
                yield (
                    f"{label.role} is {label.text!r}, but the text at {list(label.span)} is "
                    f"{found!r}; offsets count characters from 0 and leave out the end"
                )
