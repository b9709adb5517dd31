"""One line or row of a label file, before the whole file is known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from yaosu.document import Document
from yaosu.labels.example import TRIGGER, Format, Record
from yaosu.prepare.clean import fold
from yaosu.schema import Schema

Item = Mapping[str, Any]
Tool = Literal["", "doccano", "Label Studio", "sheet"]

_TRIGGER_NAMES = (TRIGGER, "触发词")


@dataclass(frozen=True)
class Entry:
    """`place` names the file and the line. An entry without a document makes no example.

    `labelled` is the item's key of that name; a type that it only lists has None for its roles.
    """

    place: str
    document: Document | None = None
    records: tuple[Record, ...] = ()
    faults: tuple[str, ...] = ()
    format: Format | None = None
    tool: Tool = ""
    labelled: Mapping[str, frozenset[str] | None] | None = None
    inline: bool = True


def role_named(typed: str, type: str, schema: Schema) -> str:
    """The schema's spelling of a role that a person typed, in any width, script or case."""
    roles = [role.name for role in schema[type].roles] if type in schema else []
    names = dict.fromkeys(_TRIGGER_NAMES, TRIGGER) | {fold(role): role for role in roles}
    return names.get(fold(typed.strip()), typed.strip())


def head_of(type: str, schema: Schema) -> str:
    """The role that tells a type's events apart: its anchor, or else the trigger."""
    return (schema[type].anchor if type in schema else "") or TRIGGER
