"""Sentences packed into the passages that the encoder reads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from yaosu.document import Span

Offsets = NDArray[np.int64]

PASSAGE_LIMIT = 254
OPENING_LENGTH = 120
_MARGIN = 24


@dataclass(frozen=True)
class Passage:
    """The encoder reads all of `offsets`; those outside `own` only give it context."""

    offsets: Offsets
    own: slice


def length(sentences: Iterable[Span]) -> int:
    return sum(end - start for start, end in sentences)


def opening_of(sentences: Sequence[Span]) -> list[Span]:
    """A filing's title and first sentences."""
    opening: list[Span] = []
    for sentence in next(pack(sentences, PASSAGE_LIMIT), []):
        if length(opening) < OPENING_LENGTH:
            opening.append(sentence)
    return opening


def pack(sentences: Iterable[Span], limit: int) -> Iterator[list[Span]]:
    """Runs of at most `limit` characters. A longer sentence stands alone."""
    run: list[Span] = []
    size = 0
    for start, end in sentences:
        if run and size + end - start > limit:
            yield run
            run, size = [], 0
        run.append((start, end))
        size += end - start
    if run:
        yield run


def passages(run: Sequence[Span]) -> Iterator[Passage]:
    """One passage, or several that overlap where the run is too long for one."""
    offsets = np.concatenate([np.arange(start, end, dtype=np.int64) for start, end in run])
    size = len(offsets)
    count = 1 if size <= PASSAGE_LIMIT else -(-size // (PASSAGE_LIMIT - 2 * _MARGIN))
    for index in range(count):
        start, end = size * index // count, size * (index + 1) // count
        first = max(0, start - _MARGIN)
        yield Passage(offsets[first : end + _MARGIN], slice(start - first, end - first))
