"""One part of a model reading one document: the three questions, each usable alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from yaosu.model.decode import Mention, find_spans, probability
from yaosu.model.questions import FULL_NAME, SCOPE_LIMIT, Scope, bigrams, distances, link_scores
from yaosu.model.runtime import Floats, Graph, Part
from yaosu.model.vocab import framed
from yaosu.prepare.passages import Offsets, Passage, pack
from yaosu.prepare.sentences import Span
from yaosu.prepare.short_names import lead_up
from yaosu.schema import EventType, Kind

# Logits, chosen on the dev files. A higher "anchor" scores better on CCKS, whose labels leave out
# rows, but loses true trades.
THRESHOLDS = {
    "type": 0.0,
    "faint type": -4.0,
    "filter": -3.0,
    "trigger": 0.0,
    "anchor": 0.5,
    "only anchor": -0.7,
    "unseen anchor": 1.5,
    "role": -0.3,
    "record role": -0.5,
    "name": -2.0,
}

Encodings = dict[tuple[Graph, bytes], Floats]


@dataclass(frozen=True)
class Roles:
    """`links[i, j]` is the logit that mentions i and j belong to the same event."""

    mentions: list[tuple[str, Mention]]
    links: Floats


class Reading:
    """Parts that stand on one encoder pass the same `encodings`, and share its work."""

    def __init__(self, part: Part, text: str, encodings: Encodings) -> None:
        self.part, self._text, self._encodings = part, text, encodings
        self._ids = part.vocab.encode(text)

    def _encode(self, passage: Passage) -> list[Floats]:
        key = self.part.encoder, passage.offsets.tobytes()
        if key not in self._encodings:
            self._encodings[key] = self.part.encoder(framed(self._ids[passage.offsets])[None])[0]
        return self.part.heads(self._encodings[key][:, 1:-1][:, passage.own])

    def turn_to(self, scope: Scope) -> None:
        outputs = [self._encode(passage) for run in scope.runs for passage in run]
        self._states, self._cues = (
            np.concatenate(o, axis=1)[0] for o in zip(*outputs, strict=True)
        )
        self.scope = scope

    def types(self, run: int, threshold: str = "type") -> dict[str, float]:
        """Which of its types does the part see in this run, and how surely?"""
        logits = self._cues[self.scope.bounds[run] : self.scope.bounds[run + 1]].max(0)
        info = self.part.info
        seen = np.flatnonzero(logits > THRESHOLDS[threshold])
        return {info.types[i]: probability(logits[i]) for i in seen if info.types[i] in info.owns}

    def worth_reading(self, sentences: Sequence[Span], types: Sequence[str]) -> Iterator[Span]:
        """The sentences that may hold a role of these types."""
        columns = [self.part.info.types.index(name) for name in types]
        for run in pack(sentences, SCOPE_LIMIT):
            logits = self.part.filter(*bigrams(self._ids, run))[0]
            yield from compress(run, logits[:, columns].max(1) > THRESHOLDS["filter"])

    def _ask(self, name: str, view: Offsets, anchor: Span | None) -> list[Floats]:
        kind = np.array([self.part.info.types.index(name)], dtype=np.int64)
        distance = distances(self.scope.offsets[view], anchor)
        return [out[0] for out in self.part.reader(self._states[view][None], kind, distance[None])]

    def anchors(self, kind: EventType, run: int, threshold: str) -> list[Mention]:
        view = self.scope.view(kind, run)
        starts, ends, _ = self._ask(kind.name, view, None)
        value: Kind = kind.role(kind.anchor).kind if kind.anchor else "text"
        offsets = self.scope.offsets[view]
        return find_spans(
            starts[:, 0],
            ends[:, 0],
            self._text,
            offsets,
            value,
            THRESHOLDS[threshold],
        )

    def roles(self, kind: EventType, anchor: Span | None) -> Roles:
        view = self.scope.view(kind, self.scope.run_at(anchor[0]) if anchor else 0, anchor)
        starts, ends, links = self._ask(kind.name, view, anchor)
        offsets, mentions = self.scope.offsets[view], []
        threshold = THRESHOLDS["record role" if kind.anchor else "role"]
        for role in kind.roles:
            if role.name != kind.anchor:
                slot = self.part.info.slots.index(role.slot)
                found = find_spans(
                    starts[:, slot],
                    ends[:, slot],
                    self._text,
                    offsets,
                    role.kind,
                    threshold,
                )
                mentions += [(role.name, mention) for mention in found]
        return Roles(mentions, link_scores(links[[mention.place for _, mention in mentions]]))

    def full_name(self, end: int) -> Span | None:
        """The name that ends at `end`, where a short name's definition opens."""
        first, last = lead_up(self._text, end)
        self.turn_to(Scope.of([[(first, last)]], in_filing=False))
        starts = self._ask(FULL_NAME, self.scope.view(None, 0), (end, end + 1))[0][: end - first, 0]
        return (first + int(starts.argmax()), end) if starts.max() > THRESHOLDS["name"] else None
