"""Start and end scores to spans, by the vote of one model or several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from yaosu.model.runtime import Floats
from yaosu.prepare.passages import Offsets
from yaosu.schema import Kind

# How far a span of each kind may reach. Past that, its start has met some later span's end.
_NUMBER = re.compile(
    r"[^\d|¶]{0,20}(?:\d[\d,.]{0,24}[^\d |¶]{0,6})?(?:(?<=[-~至到])\d[\d,.]{0,24}[^\d |¶]{0,6})?"
)
Sought = Kind | Literal["trigger", "phrase"]
_REACH: dict[Sought, re.Pattern[str]] = {
    "trigger": re.compile(r"[^|¶。,;:]{0,16}"),
    "phrase": re.compile(r"[^¶。]{0,120}"),
    "name": re.compile(r"(?:[^|¶。,;]|,(?=[ a-z])){0,80}"),
    "date": re.compile(r"[^|¶。]{0,32}"),
    "shares": _NUMBER,
    "price": _NUMBER,
}
_ANY = re.compile(r"[^¶]{0,120}")
_FREE_COUNT = re.compile(
    r"(?<![\d,./-])(?:\d{1,3}(?:,\d{3})+(?:\.00?)?(?![\d%]|\.\d)|\d{1,9}(?:\.00?)?(?=[ |¶股]))"
)
# Other digits after a count are the next row's number.
_REST_OF_COUNT = re.compile(r"[0.]*|\d{0,2}(?:,\d{3})+[0.]*")
_FAINT = 2.5
_AND = re.compile("[、和与及](?=..)")
_FAINT_EDGE = -4.0


@dataclass(frozen=True)
class Mention:
    """A span of the model's copy. `place` is its first row in the reader's output."""

    start: int
    end: int
    confidence: float
    place: int


class Ballot(NamedTuple):
    """One model's logits for one slot, and its share of the vote."""

    weight: float
    starts: Floats
    ends: Floats


def probability(logits: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def find_spans(
    ballots: Sequence[Ballot], text: str, offsets: Offsets, kind: Sought, threshold: float
) -> list[Mention]:
    """The spans that some model proposes and the weighted confidence of all carries.

    They come in order and never overlap. `threshold` is a logit.
    """
    proposed = {span for one in ballots for span in _proposals(one, text, offsets, kind, threshold)}
    candidates = []
    for first, last in proposed:
        votes = [(b.weight, float(b.starts[first]), float(b.ends[last])) for b in ballots]
        # A sure start cannot carry an end that the model rejects, nor the other way round.
        share = sum(w * probability(min((s + e) / 2, min(s, e) + _FAINT)) for w, s, e in votes)
        if share > probability(threshold):
            candidates.append((sum(w * (s + e) for w, s, e in votes), float(share), first, last))
    taken: set[int] = set()
    mentions = []
    for _, share, first, last in sorted(candidates, reverse=True):
        if taken.isdisjoint(places := range(first, last + 1)):
            taken.update(places)
            span = int(offsets[first]), int(offsets[last]) + 1
            mentions.append(Mention(*_repaired(text, *span, kind), share, first))
    return sorted(mentions, key=lambda mention: mention.start)


def _proposals(
    ballot: Ballot, text: str, offsets: Offsets, kind: Sought, threshold: float
) -> Iterator[tuple[int, int]]:
    """First and last places. A start takes the best end before the next span begins, so one missed
    end cannot stretch a span across its neighbour."""
    _, starts, ends = ballot
    for first in (starts > threshold - _FAINT).nonzero()[0].tolist():
        reach = _REACH.get(kind, _ANY).match(text, offsets[first])
        if not reach or not reach[0]:
            continue
        near = offsets[first : first + len(reach[0])]
        after = first + int(np.count_nonzero(near - near[0] == np.arange(len(near))))
        if len(sure := (ends[first:after] > 0).nonzero()[0]):
            past = first + int(sure[0]) + 1
            if len(following := (starts[past:after] > 0).nonzero()[0]):
                after = past + int(following[0])
        yield first, first + int(ends[first:after].argmax())


def listed(mention: Mention, ballots: Sequence[Ballot], text: str) -> Iterator[Mention]:
    """The names in a span that holds several: 甲公司、乙公司和丙公司."""
    shift, start = mention.place - mention.start, mention.start
    for mark in _AND.finditer(text, mention.start, mention.end):
        at = mark.start()
        edges = sum(b.weight * (b.ends[at + shift - 1] + b.starts[at + shift + 1]) for b in ballots)
        # 和 may be part of a name, so it takes some sign of an edge on either side.
        if at - start > 1 and (mark[0] == "、" or edges / 2 > _FAINT_EDGE):
            yield Mention(start, at, mention.confidence, start + shift)
            start = at + 1
    yield Mention(start, mention.end, mention.confidence, start + shift)


def _repaired(text: str, start: int, end: int, kind: Sought) -> tuple[int, int]:
    if end - start > 1 and text[end - 1] == " ":
        end -= 1
    if kind == "date" and text[end - 1].isdigit() and text.startswith("日", end):
        end += 1
    return _whole_count(text, start, end) if kind == "shares" else (start, end)


def _whole_count(text: str, start: int, end: int) -> tuple[int, int]:
    """Digits are parted only where cells run together, never inside a count that stands free."""
    for count in _FREE_COUNT.finditer(text, max(0, start - 16), end + 24):
        if count.start() <= start < end <= count.end() and _REST_OF_COUNT.fullmatch(
            text, end, count.end()
        ):
            return count.span()
    return start, end
