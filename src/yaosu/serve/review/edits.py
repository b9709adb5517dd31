"""What the page sends: a document's events as spans, and new types."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from yaosu.errors import InputError, UsageError
from yaosu.events import Argument, Event, Status
from yaosu.labels.example import TRIGGER
from yaosu.schema import EventType, Kind, Role, Schema
from yaosu.serve.review.selection import Selections
from yaosu.serve.review.work import Entry, Work

# No commas: they part the names in --types.
_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=30, pattern=r"^[^,，、\p{C}]+$")
]


class _Place(BaseModel):
    start: int
    end: int


class _Filler(_Place):
    role: str


class _Event(BaseModel):
    type: str
    status: Status = "done"
    confidence: float = Field(1.0, ge=0, le=1)
    accepted: bool = False
    trigger: _Place | None = None
    arguments: list[_Filler] = []


class Correction(BaseModel):
    """All of a document's events at once, so that to undo is to send the list before."""

    revision: int = Field(ge=0, lt=2**53)
    reviewed: bool = False
    events: list[_Event]

    def applied(self, work: Work, schema: Schema) -> Work:
        maker = _Maker(work, schema)
        entries = tuple(Entry(maker.event(e), e.accepted or self.reviewed) for e in self.events)
        labelled = None
        if self.reviewed:
            for number, entry in enumerate(entries, 1):
                if lacking := entry.lacks(schema):
                    raise InputError(f"event {number} has no {lacking}; complete it or delete it")
            labelled = {kind.name: [role.name for role in kind.roles] for kind in schema}
        return replace(work, revision=self.revision, entries=entries, labelled=labelled)


class _Maker:
    """A span that was there before keeps its value, which may rest on more than the span."""

    def __init__(self, work: Work, schema: Schema) -> None:
        self._schema, self._selections = schema, Selections(work)
        events = [*work.found.events, *(entry.event for entry in work.entries)]
        self._triggers = {(t.start, t.end): t for event in events if (t := event.trigger)}
        self._arguments = {(e.type, a.role, a.start, a.end): a for e in events for a in e.arguments}

    def event(self, sent: _Event) -> Event:
        (name,) = self._schema.select([sent.type])
        kind, trigger = self._schema[name], None
        if sent.trigger:
            if kind.family != "sentence":
                raise InputError(f"an event of type {name} has no trigger")
            span = sent.trigger.start, sent.trigger.end
            trigger = self._triggers.get(span) or self._selections.trigger(*span)
        order = {role.name: place for place, role in enumerate(kind.roles)}
        if unknown := {filler.role for filler in sent.arguments} - set(order):
            raise InputError(f"{name} has no role {min(unknown)!r}; use {', '.join(order)}")
        made = (self._argument(kind, filler) for filler in sent.arguments)
        placed = {(order[a.role], a.start, a.end): a for a in made}
        arguments = tuple(placed[place] for place in sorted(placed))
        return Event(name, arguments, trigger, sent.status, sent.confidence)

    def _argument(self, kind: EventType, sent: _Filler) -> Argument:
        before = self._arguments.get((kind.name, sent.role, sent.start, sent.end))
        return before or self._selections.argument(kind.role(sent.role), sent.start, sent.end)


class _Role(BaseModel):
    name: _Name
    kind: Kind = "text"


class Definition(BaseModel):
    """The two families that `yaosu train` can tell from labels alone."""

    name: _Name
    family: Literal["sentence", "one"] = "sentence"
    roles: list[_Role] = Field(min_length=1, max_length=40)

    def event_type(self) -> EventType:
        names = [TRIGGER, *(role.name for role in self.roles)]
        if len(set(names)) < len(names):
            raise UsageError(f"each role needs a name of its own, other than {TRIGGER!r}")
        return EventType(self.name, tuple(Role(r.name, r.kind) for r in self.roles), self.family)
