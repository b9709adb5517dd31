"""One part of a model reading one document: its raw scores, in either way of putting a question."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yaosu.document import Span
from yaosu.model.questions import Scope, bigrams, distances, query_of
from yaosu.model.runtime import Floats, Graph, Part
from yaosu.model.vocab import framed
from yaosu.prepare.passages import Offsets, Passage

Encodings = dict[tuple[Graph, bytes], list[Floats]]


class Pointers(NamedTuple):
    """A row for each place shown. `starts` and `ends` have a column for each of a part's slots."""

    starts: Floats
    ends: Floats
    links: Floats


class Scorer:
    """The shared way: a passage is encoded once, and a narrow reader takes each question.

    Parts that stand on one encoder pass the same `encodings`, and share its work.
    """

    def __init__(self, part: Part, text: str, encodings: Encodings) -> None:
        self.part, self._encodings = part, encodings
        self._ids = part.vocab.encode(text)

    def turn_to(self, scope: Scope) -> None:
        outputs = [self._read(passage) for passage in scope.passages]
        self.states, self._cues = (np.concatenate(o) for o in zip(*outputs, strict=True))
        self._scope = scope

    def _heads(self, passage: Passage) -> list[Floats]:
        def once(graph: Graph, given: Callable[[], NDArray[Any]]) -> list[Floats]:
            key = graph, passage.offsets.tobytes()
            if key not in self._encodings:
                self._encodings[key] = graph(given())
            return self._encodings[key]

        def encoded() -> Floats:
            return once(self.part.encoder, lambda: framed(self._ids[passage.offsets])[None])[0]

        return [output[0] for output in once(self.part.heads, encoded)]

    def _read(self, passage: Passage) -> list[Floats]:
        return [output[1:-1][passage.own] for output in self._heads(passage)]

    def types(self, run: int) -> Floats:
        """A logit for each of the part's types."""
        logits: Floats = self._cues[self._scope.bounds[run] : self._scope.bounds[run + 1]].max(0)
        return logits

    def promise(self, sentences: Sequence[Span], types: Sequence[str]) -> Floats:
        """For each sentence, the logit that it holds a role of one of these types."""
        columns = [self.part.info.types.index(name) for name in types]
        logits: Floats = self.part.filter(*bigrams(self._ids, sentences))[0][:, columns].max(1)
        return logits

    def ask(self, name: str, view: Offsets, anchor: Span | None) -> Pointers:
        kind = np.array([self.part.info.types.index(name)], dtype=np.int64)
        distance = distances(self._scope.offsets[view], anchor)
        outputs = self.part.reader(self.states[view][None], kind, distance[None])
        return Pointers(*(output[0] for output in outputs))


class JoinedScorer(Scorer):
    """The papers' way: types from [CLS], and each question encoded with the passage anew."""

    def _read(self, passage: Passage) -> list[Floats]:
        opening = np.zeros_like(passage.offsets[passage.own])
        return [output[opening] for output in self._heads(passage)]

    def ask(self, name: str, view: Offsets, anchor: Span | None) -> Pointers:
        query = query_of(self.part.vocab, self._ids, name, anchor)
        states = []
        for passage, places in self._scope.shown(view):
            pair = framed(np.concatenate([query, self._ids[passage.offsets]]))
            states.append(self.part.encoder(pair[None])[0][:, 1 + len(query) + places])
        return Pointers(*(output[0] for output in self.part.reader(np.concatenate(states, axis=1))))


def scorer(part: Part, text: str, encodings: Encodings) -> Scorer:
    return (JoinedScorer if part.info.joined else Scorer)(part, text, encodings)
