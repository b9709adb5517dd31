"""The order in which a document is asked its questions: types, then anchors, then roles."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from yaosu.model.decode import Mention
from yaosu.model.questions import SCOPE_LIMIT, Scope, plain_scopes
from yaosu.model.reading import Encodings, Reading, Roles
from yaosu.model.runtime import Part
from yaosu.prepare.passages import opening_of, pack
from yaosu.prepare.prepared import Prepared
from yaosu.prepare.sentences import Span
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
    def __init__(self, parts: Sequence[Part], schema: Schema, prepared: Prepared) -> None:
        self._schema, self._prepared = schema, prepared
        self._encodings: Encodings = {}
        self._readings = [Reading(part, prepared.copy.text, self._encodings) for part in parts]

    def full_name(self, end: int) -> Span | None:
        return self._readings[0].full_name(end)

    def findings(self, sentences: list[Span], types: Collection[str]) -> Iterator[Finding]:
        readings = [r for r in self._readings if any(name in types for name in r.part.info.owns)]
        if not sentences:
            return
        if self._prepared.filing:
            yield from self._in_filing(readings, sentences, types)
            return
        for group, scope in enumerate(plain_scopes(sentences, self._prepared.copy.line_starts)):
            self._encodings.clear()
            for reading in readings:
                reading.turn_to(scope)
                asked = set()
                for run in range(len(scope.runs)):
                    for name, confidence in reading.types(run).items():
                        kind = self._schema[name]
                        if name in types and name not in asked:
                            yield from _ask(reading, kind, run, confidence, group)
                            asked.update([name] if kind.family != "sentence" else [])

    def _in_filing(
        self, readings: list[Reading], sentences: list[Span], types: Collection[str]
    ) -> Iterator[Finding]:
        opening = opening_of(sentences)
        seen: dict[str, float] = {}
        beside: set[str] = set()
        for reading in self._readings:
            reading.turn_to(Scope.of_filing(opening, []))
            seen |= reading.types(0)
            beside |= {n for n in reading.types(0, "faint type") if self._schema[n].anchor}
        beside |= {other for name in seen for other in self._schema[name].asked_with}
        for reading in readings:
            chosen = [
                n for n in reading.part.info.owns if n in types and (n in seen or n in beside)
            ]
            if chosen:
                body = reading.worth_reading(sentences[len(opening) :], chosen)
                for index, stretch in enumerate(list(pack(body, SCOPE_LIMIT)) or [[]]):
                    if index:
                        self._encodings.clear()
                    reading.turn_to(Scope.of_filing(opening, stretch))
                    for name in chosen:
                        yield from _ask(reading, self._schema[name], 0, seen.get(name), 0)


def _ask(
    reading: Reading, kind: EventType, run: int, seen: float | None, group: int
) -> Iterator[Finding]:
    """`seen` is None for a type that the opening only hints at: its anchors must be the surer."""
    if kind.family == "one":
        if seen is not None:
            yield Finding(kind, seen, None, reading.roles(kind, None), group)
        return
    usual = "unseen anchor" if seen is None else "anchor" if kind.anchor else "trigger"
    anchors = reading.anchors(kind, run, usual)
    if not anchors and kind.anchor and reading.scope.in_filing and (seen or 0) > _CERTAIN:
        # The title says that there is a record, so the likeliest counts get a second look.
        anchors = reading.anchors(kind, run, "only anchor")
    for anchor in anchors:
        roles = reading.roles(kind, (anchor.start, anchor.end))
        yield Finding(kind, min(seen or 1.0, anchor.confidence), anchor, roles, group)
