"""Event records, and the output line that holds a document's records."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from yaosu.document import Cell, Table

Scalar = str | int | float | bool | None
Status = Literal["done", "planned", "cancelled"]
Qualifier = Literal["about", "at_most", "at_least", "open_ended", "year_inferred"]

_OPTIONAL = ("unit", "value_max", "qualifier")


@dataclass(frozen=True)
class Trigger:
    text: str
    start: int
    end: int
    page: int | None = None


@dataclass(frozen=True)
class Argument:
    """A role's filler: `text` is the document's `text[start:end]`, `value` what it means."""

    role: str
    text: str
    start: int
    end: int
    page: int | None = None
    confidence: float = 1.0
    value: Scalar = None
    unit: str | None = None
    value_max: Scalar = None
    qualifier: Qualifier | None = None

    def to_dict(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if v is not None or k not in _OPTIONAL}


@dataclass(frozen=True)
class Event:
    type: str
    arguments: tuple[Argument, ...]
    trigger: Trigger | None = None
    status: Status = "done"
    confidence: float = 1.0

    @property
    def key(self) -> str:
        """A digest of the type and the values: the same fact has the same key anywhere."""
        facts = sorted({(a.role, str(a.value)) for a in self.arguments if a.value is not None})
        return hashlib.sha256(json.dumps([self.type, facts]).encode()).hexdigest()[:16]

    def get(self, role: str) -> Argument | None:
        """The first argument in a role."""
        return next((a for a in self.arguments if a.role == role), None)

    def to_dict(self) -> dict[str, Any]:
        return {
            "type": self.type,
            "status": self.status,
            "confidence": self.confidence,
            "key": self.key,
            "trigger": self.trigger and dict(vars(self.trigger)),
            "arguments": [argument.to_dict() for argument in self.arguments],
        }

    @classmethod
    def from_dict(cls, line: Mapping[str, Any]) -> "Event":
        return cls(
            line["type"],
            tuple(Argument(**argument) for argument in line["arguments"]),
            Trigger(**line["trigger"]) if line.get("trigger") else None,
            line.get("status", "done"),
            line.get("confidence", 1.0),
        )


@dataclass(frozen=True)
class Result:
    """A document and its events. `to_dict()` is one line of the JSON Lines output."""

    id: str
    source: str | None
    model: str
    text: str
    meta: Mapping[str, Any] = field(default_factory=dict)
    tables: tuple[Table, ...] = ()
    events: tuple[Event, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "source": self.source,
            "model": self.model,
            "text": self.text,
            "meta": dict(self.meta),
            "tables": [
                {"start": t.start, "end": t.end, "cells": [dict(vars(c)) for c in t.cells]}
                for t in self.tables
            ],
            "events": [event.to_dict() for event in self.events],
        }

    def _repr_html_(self) -> str:
        from yaosu.write.html import render

        return render(self)

    @classmethod
    def from_dict(cls, line: Mapping[str, Any]) -> "Result":
        return cls(
            line["id"],
            line.get("source"),
            line.get("model", ""),
            line["text"],
            line.get("meta", {}),
            tuple(
                Table(t["start"], t["end"], tuple(Cell(**cell) for cell in t["cells"]))
                for t in line.get("tables", ())
            ),
            tuple(Event.from_dict(event) for event in line["events"]),
        )
