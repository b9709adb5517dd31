"""The published measures, each over one document's records of one type."""

from collections.abc import Iterator, Sequence
from typing import Literal

from yaosu.evaluate.counts import Counts
from yaosu.labels.example import Label, Record

Outcome = Literal["right", "missed", "extra"]
Judged = Iterator[tuple[Outcome, Label]]


def contest_credit(gold: Sequence[Record], predicted: Sequence[Record]) -> Counts:
    """CCKS 2020 task 3: a gold event earns the share of its mentions that its best match has."""
    pool, credit = list(predicted), 0.0
    for event in gold:
        if pool and event.labels:
            hits = [_hits(event, candidate) for candidate in pool]
            f1 = [h / (len(event.labels) + len(c.labels)) for h, c in zip(hits, pool, strict=True)]
            best = f1.index(max(f1))
            credit += hits[best] / len(event.labels)
            del pool[best]
    return Counts(credit, len(predicted), len(gold))


def _hits(gold: Record, predicted: Record) -> int:
    remaining = list(predicted.labels)
    for label in gold.labels:
        first = next((other for other in remaining if other.role == label.role), None)
        if first and first.text == label.text:
            remaining.remove(first)
    return len(predicted.labels) - len(remaining)


def judge_spans(gold: Sequence[Record], predicted: Sequence[Record]) -> Judged:
    """`trigger_f1` and `argument_f1`: sets of (role, offsets), whichever event they are in."""
    return _compared(
        *([label for r in records for label in r.labels] for records in (gold, predicted))
    )


def judge_records(gold: Sequence[Record], predicted: Sequence[Record]) -> Judged:
    """CCKS 2020 task 4.2: the fullest gold record first takes the prediction most like it."""
    pool = [[Label(x.role, x.text) for x in record.labels] for record in predicted]
    for record in sorted(gold, key=lambda r: -len(r.labels)):
        pairs = [Label(label.role, label.text) for label in record.labels]
        shared = [len(set(pairs) & set(candidate)) for candidate in pool]
        yield from _compared(pairs, pool.pop(shared.index(max(shared))) if pool else [])
    for left in pool:
        yield from _compared([], left)


def _compared(gold: list[Label], predicted: list[Label]) -> Judged:
    theirs, ours = ({(x.role, x.span or x.text): x for x in side} for side in (gold, predicted))
    for key, label in (ours | theirs).items():
        yield "extra" if key not in theirs else "right" if key in ours else "missed", label
