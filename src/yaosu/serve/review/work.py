"""A document under review."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from yaosu.assemble.drafts import Draft
from yaosu.document import Document
from yaosu.events import Event, Result
from yaosu.schema import Schema


@dataclass(frozen=True)
class Entry:
    event: Event
    accepted: bool = False

    def lacks(self, schema: Schema) -> Literal["trigger", "roles"] | None:
        """What must be filled in before training can use the event."""
        if schema[self.event.type].family == "sentence":
            return None if self.event.trigger else "trigger"
        return None if self.event.arguments else "roles"


@dataclass(frozen=True)
class Work:
    """`found` is what the model gave, and `entries` are the events as they stand now.

    `labelled` is None until the review is finished, and then names the types and roles that
    existed at that time: the reviewer cannot have looked for later ones.
    """

    number: int
    revision: int
    found: Result
    pages: tuple[tuple[int, int], ...]
    entries: tuple[Entry, ...]
    labelled: Mapping[str, list[str]] | None

    @property
    def document(self) -> Document:
        found = self.found
        return Document(found.text, found.id, found.source, found.meta, found.tables, self.pages)

    def corrected(self, schema: Schema) -> Result:
        """An accepted event is certain, whatever the model thought of it."""
        events = (replace(e.event, confidence=1.0) if e.accepted else e.event for e in self.entries)
        ordered = sorted(events, key=lambda event: Draft(schema[event.type], event).position)
        return replace(self.found, events=tuple(ordered))
