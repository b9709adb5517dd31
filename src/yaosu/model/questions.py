"""What the reader is shown for a question. Training and extraction both put questions this way."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from yaosu.document import Span
from yaosu.model.vocab import SEP, Ids, Vocab
from yaosu.prepare.clean import fold
from yaosu.prepare.passages import PASSAGE_LIMIT, Offsets, Passage, pack, passages
from yaosu.schema import EventType

# Row 0 of a part's types asks where a full name begins; slot 0 points at anchors and such names.
FULL_NAME = "<full name>"
ANCHOR = "<anchor>"

SCOPE_LIMIT = 4096
BIGRAMS = 2**14
_LONGEST_QUERY = 64
_BEFORE, _AFTER = 320, 224
_STEPS = np.array([1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 28, 38, 50, 70, 100, 140, 200, 300])
DISTANCES = 2 * len(_STEPS) + 2


@dataclass(frozen=True)
class Scope:
    """Passages whose states the reader may see together: a filing, or a paragraph of other text.

    A place is an index into `offsets`. A run is a filing's opening or pack of sentences, and
    elsewhere one sentence; it holds the places from its bound to the next.
    """

    runs: list[list[Passage]]
    offsets: Offsets
    bounds: list[int]
    in_filing: bool

    @classmethod
    def of(cls, runs: Sequence[Sequence[Span]], in_filing: bool) -> "Scope":
        cut = [list(passages(run)) for run in runs]
        owned = [np.concatenate([p.offsets[p.own] for p in run]) for run in cut]
        bounds = np.cumsum([0, *map(len, owned)]).tolist()
        return cls(cut, np.concatenate(owned), bounds, in_filing)

    @classmethod
    def of_filing(cls, opening: Sequence[Span], body: Sequence[Span]) -> "Scope":
        return cls.of([opening, *pack(body, PASSAGE_LIMIT)], in_filing=True)

    @property
    def passages(self) -> list[Passage]:
        return [passage for run in self.runs for passage in run]

    def shown(self, view: Offsets) -> Iterator[tuple[Passage, Offsets]]:
        """The passages that a view touches, each with the view's places as indexes into it."""
        start = 0
        for passage in self.passages:
            end = start + passage.own.stop - passage.own.start
            if len(places := view[(start <= view) & (view < end)]):
                yield passage, places - start + passage.own.start
            start = end

    def run_at(self, offset: int) -> int:
        return bisect_right(self.bounds, int(np.searchsorted(self.offsets, offset))) - 1

    def view(self, kind: EventType | None, run: int, anchor: Span | None = None) -> Offsets:
        """The places shown for a question about `run`.

        Outside filings a sentence type sees its sentence alone. Other questions see the whole
        scope, or with an anchor what is near it and a filing's opening, which names the parties.
        """
        if kind is None or (kind.family == "sentence" and not self.in_filing):
            return np.arange(self.bounds[run], self.bounds[run + 1])
        if anchor is None:
            return np.arange(len(self.offsets))
        at = int(np.searchsorted(self.offsets, anchor[0]))
        near = np.arange(max(0, at - _BEFORE), min(len(self.offsets), at + _AFTER))
        return np.union1d(np.arange(self.bounds[1]), near) if self.in_filing else near


def plain_scopes(sentences: Sequence[Span], line_starts: Sequence[int]) -> Iterator[Scope]:
    for _, line in groupby(sentences, key=lambda span: bisect_right(line_starts, span[0])):
        for run in pack(line, SCOPE_LIMIT):
            yield Scope.of([[sentence] for sentence in run], in_filing=False)


def query_of(vocab: Vocab, ids: Ids, name: str, anchor: Span | None) -> Ids:
    """What a joined question puts in front of the passage: the type, then the anchor's words."""
    words = np.concatenate([vocab.encode(fold(name)), ids[slice(*anchor or (0, 0))]])
    return np.append(words[:_LONGEST_QUERY], SEP)


def distances(offsets: Offsets, anchor: Span | None) -> Ids:
    """0 without an anchor, 1 inside it, then ever wider steps to its left (even) and right."""
    if anchor is None:
        return np.zeros(len(offsets), dtype=np.int64)
    left = np.searchsorted(_STEPS, anchor[0] - offsets, side="right")
    right = np.searchsorted(_STEPS, offsets - anchor[1] + 1, side="right")
    return np.where(left > 0, 2 * left, 2 * right + 1)


def bigrams(ids: Ids, sentences: Sequence[Span]) -> tuple[Ids, Ids]:
    """The passage filter's input: hashed pairs of tokens, and where each sentence's pairs end."""
    joined = np.concatenate([ids[start:end] for start, end in sentences])
    ends = np.cumsum([0, *(end - start for start, end in sentences)], dtype=np.int64)
    return (joined * 7919 + np.roll(joined, 1) * 104_729) // 3 % BIGRAMS, ends


def link_scores(vectors: Any) -> Any:
    """For each pair of mentions, the logit that they belong to one event. Arrays or tensors."""
    half = vectors.shape[1] // 2
    scores = vectors[:, :half] @ vectors[:, half:].T
    return scores + scores.T
