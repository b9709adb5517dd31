"""The three questions put to a text one at a time, with none of the rules that join the answers."""

from collections.abc import Iterator, Sequence

from yaosu.assemble.arguments import Speller
from yaosu.assemble.meta import describe
from yaosu.document import Document, Span
from yaosu.errors import UsageError
from yaosu.events import Argument, Trigger
from yaosu.model.cascade import Cascade
from yaosu.model.panel import Panel
from yaosu.model.questions import Scope
from yaosu.model.reading import Reading
from yaosu.prepare.prepared import prepare
from yaosu.schema import EventType, Schema

Anchor = Trigger | Span | str | None


class Inquiry:
    def __init__(self, panels: Sequence[Panel], schema: Schema, document: Document) -> None:
        prepared = prepare(document.text)
        sentences = prepared.sentences()
        self._schema, self._in_filing = schema, bool(prepared.filing and sentences)
        self._cascade = Cascade(panels, schema, prepared, sentences)
        today = describe(document, prepared)[1]
        self._speller = Speller(document, prepared, today, self._cascade.full_name)

    def types(self) -> dict[str, float]:
        """The types seen in the text, surest first, each with its confidence."""
        seen: list[tuple[str, float]] = []
        for scope in [self._cascade.opening()] if self._in_filing else self._cascade.paragraphs():
            for reading in self._cascade.readings:
                reading.turn_to(scope)
                for run in range(len(scope.runs)):
                    seen += reading.types(run).items()
        best = dict(sorted(seen, key=lambda pair: pair[1]))
        return {name: round(best[name], 3) for name in sorted(best, key=lambda n: -best[n])}

    def triggers(self, type: str) -> list[Trigger]:
        """Where the text tells of this type: its trigger words, or a many-record type's counts."""
        kind, reading = self._reading(type)
        if kind.family == "one":
            raise UsageError(f"{kind.name} has no trigger; ask for its arguments without one")
        spans = set()
        for scope in self._scopes(reading, kind, None):
            by_sentence = kind.family == "sentence" and not scope.in_filing
            for run in range(len(scope.runs) if by_sentence else 1):
                spans |= {(found.start, found.end) for found in reading.anchors(kind, run)}
        return [self._speller.trigger(span) for span in sorted(spans)]

    def arguments(self, type: str, trigger: Anchor = None) -> list[Argument]:
        """The roles that go with a trigger: one from `triggers`, its offsets, or its word."""
        kind, reading = self._reading(type)
        anchor = self._anchor(kind, trigger)
        found = {
            (mention.start, mention.end, role): mention.confidence
            for _ in self._scopes(reading, kind, anchor)
            for role, mention in reading.roles(kind, anchor).mentions
        }
        return [
            self._speller.argument(kind.role(role), (start, end), confidence)
            for (start, end, role), confidence in sorted(found.items())
        ]

    def _reading(self, type: str) -> tuple[EventType, Reading]:
        name, *others = self._schema.select([type])
        if others:
            raise UsageError(f"{type!r} names several types; ask for one at a time")
        return self._schema[name], next(r for r in self._cascade.readings if name in r.panel.types)

    def _scopes(self, reading: Reading, kind: EventType, anchor: Span | None) -> Iterator[Scope]:
        """Turn `reading` to each scope in turn, or only to the one that holds `anchor`."""
        for scope in (
            self._cascade.stretches(reading, [kind.name], anchor[0] if anchor else -1)
            if self._in_filing
            else self._cascade.paragraphs()
        ):
            if anchor is None or anchor[0] in scope.offsets:
                reading.turn_to(scope)
                yield scope
                if anchor:
                    return

    def _anchor(self, kind: EventType, trigger: Anchor) -> Span | None:
        if (trigger is None) != (kind.family == "one"):
            need = "needs a trigger" if trigger is None else "has no trigger; leave it out"
            raise UsageError(f"{kind.name} {need}")
        if trigger is None:
            return None
        text = self._speller.document.text
        if isinstance(trigger, str):
            if (count := text.count(trigger)) != 1:
                raise UsageError(
                    f"{trigger!r} occurs {count} times in the text; give the trigger's (start, end)"
                )
            trigger = text.index(trigger), text.index(trigger) + len(trigger)
        start, end = (trigger.start, trigger.end) if isinstance(trigger, Trigger) else trigger
        if not 0 <= start < end <= len(text):
            raise UsageError(f"({start}, {end}) is no span of a text of {len(text)} characters")
        return self._speller.copy.from_original(start, end)
