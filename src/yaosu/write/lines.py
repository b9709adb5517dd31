"""One JSON object per document: our own line, and those of the two contests."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from yaosu.document import Failure
from yaosu.errors import UsageError
from yaosu.events import Argument, Event, Result
from yaosu.schema import EventType, Role, Schema
from yaosu.write.display import written
from yaosu.write.target import emit, encoded, send

# JSON allows these raw, but terminals obey some and `str.splitlines` breaks at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def write(format: str, results: Iterable[Result | Failure], schema: Schema, out: BinaryIO) -> None:
    for result in results:
        line = result.to_dict() if format == "jsonl" else contest_line(result, format, schema)
        emit(out, to_json(line) + "\n")


def write_json(path: Path, values: Iterable[Any]) -> None:
    send(path, values, lambda given, out: out.writelines(encoded(to_json(v) + "\n") for v in given))


def to_json(value: Any) -> str:
    """Strict JSON on one line, whatever a user's own columns hold."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        return to_json(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def contest_line(result: Result | Failure, format: str, schema: Schema) -> dict[str, Any]:
    if format not in ("fewfc", "ccks"):
        raise UsageError(f"{format!r} is not a contest's format. Choose fewfc or ccks.")
    if isinstance(result, Failure):
        return result.to_dict()
    if format == "fewfc":
        events = [_fewfc(event, schema) for event in result.events]
        return {"id": result.id, "content": result.text, "events": events}
    records = [
        _ccks(event, schema[event.type])
        for event in result.events
        if event.status == "done" and event.type in schema and "ccks" in schema[event.type].names
    ]
    return {"doc_id": result.id, "events": records}


def _fewfc(event: Event, schema: Schema) -> dict[str, Any]:
    roles = schema[event.type].roles if event.type in schema else ()
    codes = {role.name: role.names.get("fewfc", role.name) for role in roles}
    trigger = [("trigger", event.trigger)] if event.trigger else []
    arguments = [(codes.get(a.role, a.role), a) for a in event.arguments]
    mentions = [
        {"word": span.text, "span": [span.start, span.end], "role": role}
        for spans in (trigger, arguments)
        for role, span in spans
    ]
    return {"type": event.type, "mentions": mentions}


def _ccks(event: Event, type: EventType) -> dict[str, str]:
    """The contest has room for one string a role, so a role's first filler stands for it."""
    return {"event_type": type.names["ccks"]} | {
        role.names["ccks"]: contest_string(argument, role)
        for role in type.roles
        if "ccks" in role.names and (argument := event.get(role.name))
    }


def contest_string(argument: Argument, role: Role) -> str:
    if role.kind == "name" and argument.value is not None:
        return str(argument.value)
    text = written(argument)
    return text.removesuffix("股") if role.kind == "shares" else text
