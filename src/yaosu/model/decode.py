"""Start and end scores to spans."""

import re
from dataclasses import dataclass

import numpy as np

from yaosu.model.runtime import Floats
from yaosu.prepare.passages import Offsets
from yaosu.schema import Kind

# How far a span of each kind may reach. Past that, its start has met some later span's end.
_NUMBER = re.compile(
    r"[^\d|¶]{0,20}(?:\d[\d,.]{0,24}[^\d |¶]{0,6})?(?:(?<=[-~至到])\d[\d,.]{0,24}[^\d |¶]{0,6})?"
)
_REACH: dict[Kind, re.Pattern[str]] = {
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


@dataclass(frozen=True)
class Mention:
    """A span of the model's copy. `place` is its first row in the reader's output."""

    start: int
    end: int
    confidence: float
    place: int


def probability(logit: float) -> float:
    return float(0.5 + 0.5 * np.tanh(logit / 2))


def find_spans(
    starts: Floats, ends: Floats, text: str, offsets: Offsets, kind: Kind, threshold: float
) -> list[Mention]:
    """Spans whose start and end logits average above `threshold`, in order, never overlapping.

    A start takes the best end before the next span begins, so one missed end cannot stretch a
    span across its neighbour.
    """
    candidates = []
    for first in np.flatnonzero(starts > threshold - _FAINT).tolist():
        reach = _REACH.get(kind, _ANY).match(text, offsets[first])
        if not reach or not reach[0]:
            continue
        near = offsets[first : first + len(reach[0])]
        after = first + int(np.count_nonzero(near - near[0] == np.arange(len(near))))
        if len(sure := np.flatnonzero(ends[first:after] > 0)):
            past = first + int(sure[0]) + 1
            if len(following := np.flatnonzero(starts[past:after] > 0)):
                after = past + int(following[0])
        last = first + int(ends[first:after].argmax())
        score = (
            float(min(starts[first] + ends[last], 2 * (min(starts[first], ends[last]) + _FAINT)))
            / 2
        )
        if score > threshold:
            candidates.append((float(starts[first] + ends[last]), score, first, last))
    taken = np.zeros(len(offsets), dtype=bool)
    mentions = []
    for _, score, first, last in sorted(candidates, reverse=True):
        if not taken[first : last + 1].any():
            taken[first : last + 1] = True
            span = int(offsets[first]), int(offsets[last]) + 1
            mentions.append(Mention(*_repaired(text, *span, kind), probability(score), first))
    return sorted(mentions, key=lambda mention: mention.start)


def _repaired(text: str, start: int, end: int, kind: Kind) -> tuple[int, int]:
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
