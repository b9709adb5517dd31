"""Label Studio's JSON export of a project with `Text` and `Labels` tags."""

import re

from yaosu.document import Span
from yaosu.labels.entry import Item
from yaosu.labels.marks import Mark, Marked, Offsets
from yaosu.read import Columns

FLAT_KEY = "annotation_id"
FLAT_EXPORT = "Label Studio's JSON-MIN and CSV exports lose the relations; export as JSON"

# A region's own copy of its text has a backslash and an n for each line break.
_BLANKS = re.compile(r"\s|\\n")


def is_task(item: Item) -> bool:
    return "events" not in item and (isinstance(item.get("data"), dict) or FLAT_KEY in item)


def read_task(task: Item) -> Marked | None:
    """None for a task that nobody has finished. Drafts and predictions are not labels."""
    if not isinstance(task.get("data"), dict):
        raise ValueError(FLAT_EXPORT)
    given = task.get("annotations", task.get("completions")) or ()
    done = [one for one in given if not (one.get("was_cancelled") or one.get("skipped"))]
    if not done:
        return None
    text = _text(task["data"])
    offsets, marks, links, faults = Offsets(text), [], [], []
    for index, result in enumerate(max(reversed(done), key=_standing)["result"] or ()):
        if result["type"] == "relation":
            links.append((result["from_id"], result["to_id"]))
        elif result["type"] == "labels":
            value, id = result["value"], result.get("id", index)
            if span := _span(value, text, offsets):
                marks += [Mark(id, name, span) for name in value["labels"] or [""]]
            else:
                faults.append(
                    f"{', '.join(value['labels'])} is {value.get('text', '')!r}, which is not the "
                    f"text at {[value['start'], value['end']]}; mark it again"
                )
        elif result["type"].endswith("labels"):
            raise ValueError(f"it has {result['type']}; label plain text, with Text and Labels")
    return Marked(text, marks, links, faults)


def _standing(annotation: Item) -> tuple[bool, str]:
    changed = annotation.get("updated_at") or annotation.get("created_at") or ""
    return bool(annotation.get("ground_truth")), str(changed)


def _text(data: Item) -> str:
    """The export does not say which field the project shows."""
    names = [name for name, value in data.items() if isinstance(value, str)]
    found = Columns().candidates("text", names) or (names if len(names) == 1 else [])
    if not found:
        raise ValueError(f"none of its fields ({', '.join(names)}) is named text or content")
    return str(data[found[0]])


def _span(value: Item, text: str, offsets: Offsets) -> Span | None:
    """Label Studio counts code points; its early versions counted UTF-16 units."""
    for count in (offsets.of_code_points, offsets.of_utf16):
        span = count(value["start"], value["end"])
        found = text[slice(*span)] if span else ""
        if span and _BLANKS.sub("", found) == _BLANKS.sub("", value.get("text") or found):
            return span
    return None
