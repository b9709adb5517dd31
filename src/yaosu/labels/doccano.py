"""doccano's JSONL export of a sequence labelling project, with or without relations."""

from collections.abc import Iterable
from dataclasses import replace

from yaosu.labels.entry import Entry, Item
from yaosu.labels.marks import Mark, Marked, Offsets

_SPAN_KEYS = ("entities", "label", "labels")


def is_line(item: Item) -> bool:
    """doccano exports the keys that it was given on import too, so a line may have `events`."""
    ours = ("events" in item or "types" in item) and "Comments" not in item
    return not ours and "text" in item and _spans(item) is not None


def _spans(item: Item) -> list[Item | list[object]] | None:
    return next((item[key] for key in _SPAN_KEYS if isinstance(item.get(key), list)), None)


def read_line(item: Item) -> Marked:
    text = item["text"]
    if not isinstance(text, str):
        raise ValueError("its text is not a string")
    offsets, marks, faults = Offsets(text), [], []
    for id, given in enumerate(_spans(item) or ()):
        if isinstance(given, dict):
            id = given.get("id", id)
            given = [given["start_offset"], given["end_offset"], given["label"]]
        if not isinstance(given, list) or len(given) != 3:
            raise ValueError(f"{given!r} is not a span; export a sequence labelling project")
        start, end, name = given
        if span := offsets.of_utf16(start, end):
            marks.append(Mark(id, str(name), span))
        else:
            faults.append(
                f"{name} at {[start, end]} is not a span of the text; offsets count UTF-16 units "
                "from 0 and leave out the end"
            )
    links = [(link["from_id"], link["to_id"]) for link in item.get("relations") or ()]
    return Marked(text, marks, links, faults)


def one_copy_each(entries: Iterable[Entry]) -> list[Entry]:
    """Each member's file in an export has every text, also those that only others labelled."""
    kept: dict[object, Entry] = {}
    for index, entry in enumerate(entries):
        document = entry.document if entry.tool == "doccano" and not entry.faults else None
        key = (document.id, document.text) if document else index
        first = kept.setdefault(key, entry)
        if not first.records:
            kept[key] = entry
        elif entry.records and set(entry.records) != set(first.records):
            fault = f"{first.place} labels this text differently; make them agree, or give one file"
            kept[index] = replace(entry, faults=(fault,))
    return list(kept.values())
