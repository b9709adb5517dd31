"""One labelled item of each data set's format, or of our own, as records."""

from collections.abc import Iterator

from yaosu.labels.entry import Item
from yaosu.labels.example import TRIGGER, Format, Label, Record
from yaosu.schema import EventType, Schema

CHFINANN_EVENTS = "recguid_eventname_eventdict_list"


def format_of(item: Item) -> Format | None:
    """None for an item without events, which fits several formats."""
    if CHFINANN_EVENTS in item:
        return "chfinann"
    if "events" not in item:
        if isinstance(item.get("types"), list):
            return "types"
        raise ValueError('it has no "events"; write "events": [] for a text that holds none')
    if not isinstance(item["events"], list) or not all(isinstance(e, dict) for e in item["events"]):
        raise ValueError('"events" must be a list of objects; write [] for a text that holds none')
    for event in item["events"]:
        marks: dict[str, Format] = {"mentions": "fewfc", "event_type": "ccks", "arguments": "yaosu"}
        return next((format for key, format in marks.items() if key in event), "values")
    return None


def text_of(item: Item) -> str | None:
    if "sentences" in item:
        return "\n".join(item["sentences"])
    text = item.get("content", item.get("text"))
    if text is not None and not isinstance(text, str):
        raise ValueError("its text is not a string")
    return text


def records_of(item: Item, format: Format, schema: Schema) -> Iterator[Record]:
    if format == "types":
        yield from (Record(name, ()) for name in item["types"])
    elif format == "chfinann":
        for _, name, values in item[CHFINANN_EVENTS]:
            yield _strings(name, values, format, schema)
    else:
        for event in item["events"]:
            if format == "fewfc":
                yield _fewfc(event, schema)
            elif format == "yaosu":
                yield _own(event)
            elif format == "ccks":
                yield _strings(event["event_type"], event, format, schema)
            else:
                filled = [(k, v) for k, v in event.items() if k != "type" and v not in (None, "")]
                yield Record(event["type"], tuple(Label(k, str(v)) for k, v in filled))


def _role_names(kind: EventType, format: Format) -> dict[str, str]:
    return {role.names[format]: role.name for role in kind.roles if format in role.names}


def _fewfc(event: Item, schema: Schema) -> Record:
    names = _role_names(schema[event["type"]], "fewfc") if event["type"] in schema else {}
    labels = (
        Label(names.get(m["role"], m["role"]), m["word"], (m["span"][0], m["span"][1]))
        for m in event["mentions"]
    )
    return Record(event["type"], tuple(labels))


def _own(event: Item) -> Record:
    trigger = [{**event["trigger"], "role": TRIGGER}] if event.get("trigger") else []
    labels = (
        Label(a["role"], a["text"], (a["start"], a["end"]) if "start" in a else None)
        for a in [*trigger, *event["arguments"]]
    )
    return Record(event["type"], tuple(labels))


def _strings(name: str, values: Item, format: Format, schema: Schema) -> Record:
    """Where a data set has one name for two types, a role that only the second has picks it."""
    kinds = [kind for kind in schema if kind.names.get(format) == name]
    if not kinds:
        raise ValueError(f"no type in the schema has the {format} name {name!r}")
    filled = {key: value for key, value in values.items() if value}
    shared = set.intersection(*(set(_role_names(kind, format)) for kind in kinds))
    first, *others = kinds
    kind = next((k for k in others if (set(_role_names(k, format)) - shared) & set(filled)), first)
    labels = []
    for theirs, ours in _role_names(kind, format).items():
        if theirs in filled:
            counted = format == "chfinann" and kind.role(ours).kind == "shares"
            labels.append(
                Label(ours, filled[theirs].removesuffix("股") if counted else filled[theirs])
            )
    return Record(kind.name, tuple(labels))
