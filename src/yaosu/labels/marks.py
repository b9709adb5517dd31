"""Spans labelled `type.role`, and relations between them, as records."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from yaosu.document import Span
from yaosu.labels.entry import head_of, role_named
from yaosu.labels.example import TRIGGER, Label, Record
from yaosu.schema import Schema

_DOT = re.compile("[.．。]")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Mark:
    """`span` counts code points. A span with two labels is two marks with one id."""

    id: Hashable
    name: str
    span: Span


@dataclass(frozen=True)
class Marked:
    """A text as an annotation tool exports it. Each link is the ids of a relation's two ends."""

    text: str
    marks: Sequence[Mark]
    links: Sequence[tuple[Hashable, Hashable]]
    faults: Sequence[str]


class Offsets:
    """A text's spans. JavaScript counts an emoji or a rare character, such as 𠮷, as two."""

    def __init__(self, text: str) -> None:
        self._size = len(text)
        self._halves = [m.start() + n for n, m in enumerate(_TWO_UNITS.finditer(text), 1)]

    def of_code_points(self, start: object, end: object) -> Span | None:
        if isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= self._size:
            return start, end
        return None

    def of_utf16(self, start: object, end: object) -> Span | None:
        return self.of_code_points(self._code_point(start), self._code_point(end))

    def _code_point(self, unit: object) -> int | None:
        if not isinstance(unit, int):
            return None
        before = bisect_left(self._halves, unit)
        return None if unit in self._halves[before : before + 1] else unit - before


def records_in(marked: Marked, schema: Schema) -> tuple[tuple[Record, ...], tuple[str, ...]]:
    """The text's events, and its faults."""
    faults = list(marked.faults)
    by_type: dict[str, list[tuple[Hashable, Label]]] = defaultdict(list)
    for mark in sorted(marked.marks, key=lambda mark: mark.span):
        type, *role = (part.strip() for part in _DOT.split(mark.name, maxsplit=1))
        # A drag of the mouse easily takes in a space.
        dragged = marked.text[slice(*mark.span)]
        text, start = dragged.strip(), mark.span[1] - len(dragged.lstrip())
        if not (type and any(role)):
            faults.append(f"the label {mark.name!r} is not of the form type.role or type.{TRIGGER}")
        elif not text:
            faults.append(f"{mark.name} at {list(mark.span)} marks only white space")
        else:
            label = Label(role_named(role[0], type, schema), text, (start, start + len(text)))
            by_type[type].append((mark.id, label))
    linked: dict[Hashable, set[Hashable]] = defaultdict(set)
    for one, other in marked.links:
        linked[one].add(other)
        linked[other].add(one)
    records = [
        Record(type, labels)
        for type, marks in by_type.items()
        for labels in _events(marks, head_of(type, schema), linked, faults)
    ]
    return tuple(records), tuple(faults)


def _events(
    marks: list[tuple[Hashable, Label]],
    head: str,
    linked: dict[Hashable, set[Hashable]],
    faults: list[str],
) -> Iterator[tuple[Label, ...]]:
    """One type's marks, parted into an event for each span in the role `head`."""
    events = {id: [label] for id, label in marks if label.role == head}
    if len(events) < 2:
        events = {None: [label for _, label in marks]}
    else:
        for id, label in marks:
            owners = linked[id] & events.keys()
            if label.role != head and not owners:
                faults.append(
                    f"{label.role} {label.text!r} could belong to any of {len(events)} events; "
                    f"draw a relation between it and its {head}"
                )
            for owner in owners if label.role != head else ():
                events[owner].append(label)
    for labels in events.values():
        yield tuple(sorted(dict.fromkeys(labels), key=lambda label: label.role != head))
