"""The order in which a document is asked its questions: types, then anchors, then roles."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from yaosu.document import Span
from yaosu.model.decode import Mention
from yaosu.model.panel import Panel
from yaosu.model.questions import SCOPE_LIMIT, Scope, plain_scopes
from yaosu.model.reading import Reading, Roles
from yaosu.model.scores import Encodings
from yaosu.prepare.passages import opening_of, pack
from yaosu.prepare.prepared import Prepared
from yaosu.schema import EventType, Schema

_CERTAIN = 0.99


@dataclass(frozen=True)
class Finding:
    """The answer for one anchor, or for a type that has none. Findings of one `group` are about
    the same matter: a whole filing, or a paragraph of other text."""

    kind: EventType
    confidence: float
    anchor: Mention | None
    roles: Roles
    group: int


class Cascade:
    def __init__(
        self, panels: Sequence[Panel], schema: Schema, prepared: Prepared, sentences: list[Span]
    ) -> None:
        self._schema, self._prepared, self._sentences = schema, prepared, sentences
        self._opening = opening_of(sentences) if prepared.filing else []
        self._encodings: Encodings = {}
        self.readings = [Reading(panel, prepared.copy.text, self._encodings) for panel in panels]

    def full_name(self, end: int) -> Span | None:
        return self.readings[0].full_name(end)

    def findings(self, types: Collection[str]) -> Iterator[Finding]:
        readings = [r for r in self.readings if any(name in types for name in r.panel.types)]
        if self._opening:
            yield from self._in_filing(readings, types)
            return
        for group, scope in enumerate(self.paragraphs()):
            for reading in readings:
                reading.turn_to(scope)
                asked = set()
                for run in range(len(scope.runs)):
                    for name, confidence in reading.types(run).items():
                        kind = self._schema[name]
                        if name in types and name not in asked:
                            yield from _ask(reading, kind, run, confidence, group)
                            asked.update([name] if kind.family != "sentence" else [])

    def _in_filing(self, readings: list[Reading], types: Collection[str]) -> Iterator[Finding]:
        seen: dict[str, float] = {}
        beside: set[str] = set()
        sentences = self._sentences
        for reading in self.readings:
            reading.turn_to(self.opening())
            seen |= reading.types(0)
            beside |= {n for n in reading.types(0, "faint type") if self._schema[n].anchor}
        beside |= {other for name in seen for other in self._schema[name].asked_with}
        for reading in readings:
            hinted = (n for n in beside - set(seen) if n in types and n in reading.panel.types)
            wanted = {*seen, *(n for n in hinted if any(reading.worth_reading(sentences, [n])))}
            chosen = [n for n in reading.panel.types if n in types and n in wanted]
            for scope in self.stretches(reading, chosen) if chosen else ():
                reading.turn_to(scope)
                for name in chosen:
                    yield from _ask(reading, self._schema[name], 0, seen.get(name), 0)

    def paragraphs(self) -> Iterator[Scope]:
        """The scopes of a text that is no filing."""
        for scope in plain_scopes(self._sentences, self._prepared.copy.line_starts):
            self._encodings.clear()
            yield scope

    def opening(self) -> Scope:
        return Scope.of_filing(self._opening, [])

    def stretches(
        self, reading: Reading, types: Sequence[str], around: int = -1
    ) -> Iterator[Scope]:
        """A filing's sentences that may hold these types' roles, and the one `around` an offset."""
        rest = self._sentences[len(self._opening) :]
        body = {*reading.worth_reading(rest, types), *(s for s in rest if s[0] <= around < s[1])}
        for index, stretch in enumerate(list(pack(sorted(body), SCOPE_LIMIT)) or [[]]):
            if index:
                self._encodings.clear()
            yield Scope.of_filing(self._opening, stretch)


def _ask(
    reading: Reading, kind: EventType, run: int, seen: float | None, group: int
) -> Iterator[Finding]:
    """`seen` is None for a type that the opening only hints at: its anchors must be the surer."""
    if kind.family == "one":
        if seen is not None:
            yield Finding(kind, seen, None, reading.roles(kind, None), group)
        return
    failing = ""
    if kind.anchor and reading.scope.in_filing and (seen or 0) > _CERTAIN:
        # The title says that there is a record, so the likeliest counts get a second look.
        failing = "only anchor"
    elif not kind.anchor and not reading.scope.in_filing:
        # The sentence is of this type, so some word tells of it, though perhaps a rare one.
        failing = "only trigger"
    for anchor in reading.anchors(kind, run, "unseen anchor" if seen is None else "", failing):
        roles = reading.roles(kind, (anchor.start, anchor.end))
        yield Finding(kind, min(seen or 1.0, anchor.confidence), anchor, roles, group)
