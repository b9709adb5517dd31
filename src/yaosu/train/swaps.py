"""Examples again with other names, numbers and dates, so that a role is learned from its place."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from yaosu.labels.example import TRIGGER, Example, Label, Record
from yaosu.schema import Schema

_SWAPPED_FILLERS = 0.7


class Swapper:
    """Draws on the fillers that `examples` give to the same slot."""

    def __init__(self, examples: Iterable[Example], schema: Schema, seed: int) -> None:
        self._schema, self._rng = schema, random.Random(seed)
        self._fillers: dict[tuple[str, str], list[str]] = defaultdict(list)
        for example in examples:
            for slot, label in self._slots(example):
                self._fillers[slot].append(label.text)

    def varied(self, examples: Sequence[Example], epochs: int, share: float) -> Iterator[Example]:
        """The same draws an epoch as `examples`, with `share` of them swapped, each in its way."""
        for example in examples:
            if not _is_swappable(example):
                yield example
                continue
            yield replace(example, weight=example.weight * (1 - share))
            for _ in range(int(example.weight * share * epochs + self._rng.random())):
                yield replace(self.swapped(example), weight=1 / epochs)

    def swapped(self, example: Example) -> Example:
        labels = [label for record in example.records for label in record.labels]
        changes = {
            label.text: self._rng.choice(self._fillers[slot])
            for slot, label in self._slots(example)
            if self._rng.random() < _SWAPPED_FILLERS
            and not any(_clash(label, other) for other in labels)
        }
        return _rewritten(example, changes)

    def _slots(self, example: Example) -> Iterator[tuple[tuple[str, str], Label]]:
        for record in example.records:
            for label in record.labels:
                if label.role != TRIGGER and len(label.text) > 1:
                    role = self._schema[record.type].role(label.role)
                    if role.kind not in ("text", "flag"):
                        yield (role.kind, role.slot), label


def _is_swappable(example: Example) -> bool:
    """A label without offsets may be spelled otherwise in the text, and tables have their own."""
    labels = [label for record in example.records for label in record.labels]
    return bool(labels) and all(label.span for label in labels) and not example.document.tables


def _clash(label: Label, other: Label) -> bool:
    """A short name and its full form must go on matching."""
    return label.text != other.text and (label.text in other.text or other.text in label.text)


def _rewritten(example: Example, changes: Mapping[str, str]) -> Example:
    """`example` with every occurrence changed; as it was if a change would cut into a label."""
    if not changes:
        return example
    pattern = re.compile("|".join(map(re.escape, changes)))
    found = list(pattern.finditer(example.document.text))
    text = pattern.sub(lambda old: changes[old[0]], example.document.text)

    def moved(label: Label) -> Label:
        start, end = (
            at + sum(len(changes[old[0]]) - len(old[0]) for old in found if old.end() <= at)
            for at in label.span or ()
        )
        return Label(label.role, changes.get(label.text, label.text), (start, end))

    records = tuple(Record(r.type, tuple(map(moved, r.labels)), r.unknown) for r in example.records)
    if any(x.span and text[slice(*x.span)] != x.text for r in records for x in r.labels):
        return example
    return replace(example, document=replace(example.document, text=text), records=records)
