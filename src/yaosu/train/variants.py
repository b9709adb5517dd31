"""Examples made anew from the labelled ones.

Other names, numbers and dates teach a role by its place. Two sentences run together teach which
trigger a value belongs to, which the labelled sentences, mostly of one event, hardly do.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from yaosu.labels.example import TRIGGER, Example, Label, Record
from yaosu.schema import Schema

_SWAPPED_FILLERS = 0.7
_LONGEST_PAIRED = 110
_STOPS = "。!！;；"


class Varier:
    """A filler is swapped for one that `examples` give to the same slot."""

    def __init__(self, examples: Iterable[Example], schema: Schema, seed: int) -> None:
        self._schema, self._rng = schema, random.Random(seed)
        self._fillers: dict[tuple[str, str], list[str]] = defaultdict(list)
        for example in examples:
            for slot, label in self._slots(example):
                self._fillers[slot].append(label.text)

    def varied(
        self, examples: Sequence[Example], epochs: int, share: float, paired: float
    ) -> Iterator[Example]:
        """As much text an epoch as `examples` have, with `share` of it varied, each time anew.

        Of the varied short sentences, `paired` are run together with another of their type.
        """
        waiting: dict[object, Example] = {}
        drawn = []
        for example in examples:
            can_vary = _can_vary(example)
            yield replace(example, weight=example.weight * (1 - share * can_vary))
            drawn += [example] * int(
                example.weight * share * can_vary * epochs + self._rng.random()
            )
        for example in self._rng.sample(drawn, len(drawn)):
            made = replace(self.swapped(example), weight=1 / epochs)
            if self._rng.random() < paired and _is_short_sentence(made):
                kind = made.records[0].type, frozenset(made.labelled.items())
                if kind not in waiting:
                    waiting[kind] = made
                    continue
                made = _paired(waiting.pop(kind), made, self._rng.choice(",;"))
            yield made
        yield from waiting.values()

    def swapped(self, example: Example) -> Example:
        labels = [label for record in example.records for label in record.labels]
        changes = {
            label.text: self._rng.choice(self._fillers[slot] or [label.text])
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


def _can_vary(example: Example) -> bool:
    """A label without offsets may be spelled otherwise in the text, and tables have their own."""
    labels = [label for record in example.records for label in record.labels]
    return bool(labels) and all(label.span for label in labels) and not example.document.tables


def _is_short_sentence(example: Example) -> bool:
    triggered = all(record.get(TRIGGER) for record in example.records)
    return triggered and len(example.document.text) <= _LONGEST_PAIRED


def _paired(first: Example, second: Example, mark: str) -> Example:
    reach = max(x.span[1] for record in first.records for x in record.labels if x.span)
    lead = first.document.text[:reach] + first.document.text[reach:].rstrip(_STOPS) + mark
    later = _moved(second.records, lambda at: at + len(lead), {})
    document = replace(first.document, text=lead + second.document.text)
    return replace(first, document=document, records=first.records + later)


def _moved(
    records: Iterable[Record], move: Callable[[int], int], changes: Mapping[str, str]
) -> tuple[Record, ...]:
    def moved(label: Label) -> Label:
        start, end = map(move, label.span or ())
        return Label(label.role, changes.get(label.text, label.text), (start, end))

    return tuple(replace(record, labels=tuple(map(moved, record.labels))) for record in records)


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

    def move(at: int) -> int:
        return at + sum(len(changes[old[0]]) - len(old[0]) for old in found if old.end() <= at)

    records = _moved(example.records, move, changes)
    if any(x.span and text[slice(*x.span)] != x.text for r in records for x in r.labels):
        return example
    return replace(example, document=replace(example.document, text=text), records=records)
