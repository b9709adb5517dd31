"""Labels placed in the model's copy of the text, whether they came with offsets or as strings."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from yaosu.document import Span
from yaosu.labels.example import TRIGGER, Example, Label, Record
from yaosu.prepare.clean import clean
from yaosu.prepare.prepared import Prepared
from yaosu.schema import EventType, Kind, Schema
from yaosu.values import find_dates, read_value

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?[万亿]?")
# In a flattened table, a count runs straight into the next cell's date or ratio.
_MORE_DIGITS = re.compile(r"(?!20[012]\d[年./-]|\d{1,3}\.\d+%)[,.]?\d")
_DIGITS_BEFORE = re.compile(r"\d[,.]?$")
_SENTENCE_COST = 40
_UNNAMED_COST = 200


@dataclass(frozen=True)
class Target:
    """The model is right if it finds one of `spans`, and not wrong if it finds one of `echoes`."""

    spans: tuple[Span, ...]
    echoes: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Placed:
    kind: EventType
    anchor: Target | None
    roles: list[tuple[str, Target]]
    known: frozenset[str]


@dataclass
class Reach:
    """How many labels the model can learn from, and those that it cannot."""

    placed: int = 0
    missed: list[tuple[str, str, Label]] = field(default_factory=list)

    def summary(self) -> str:
        total = max(1, self.placed + len(self.missed))
        roles = Counter(f"{kind} {label.role}" for _, kind, label in self.missed).most_common(3)
        worst = f" (most: {', '.join(f'{n} {role}' for role, n in roles)})" if roles else ""
        return f"{len(self.missed)} of {total} labels cannot be placed in their text{worst}"


def place(example: Example, prepared: Prepared, schema: Schema, reach: Reach) -> list[Placed]:
    taken: set[tuple[str, Span]] = set()
    placed = []
    for record in example.records:
        if record.type in example.labelled:
            known = example.labelled[record.type] - record.unknown
            one, missed = _place(record, schema[record.type], prepared, known, taken)
            placed.append(one)
            reach.placed += len(record.labels) - len(missed)
            reach.missed += [(example.document.source or "", record.type, m) for m in missed]
    return placed


def _place(
    record: Record,
    kind: EventType,
    prepared: Prepared,
    known: frozenset[str],
    taken: set[tuple[str, Span]],
) -> tuple[Placed, list[Label]]:
    text = prepared.copy.text
    # A sentence's labels are complete; a filing repeats itself, and the repeats are not marked.
    repeats = prepared.filing is not None or kind.family != "sentence"
    kinds = {role.name: role.kind for role in kind.roles}
    found: dict[Label, Target] = {}
    for label in record.labels:
        spans = []
        if repeats or not label.span:
            spans = _occurrences(label.text, kinds.get(label.role, "text"), prepared)
        if label.span:
            start, end = prepared.copy.from_original(*label.span)
            if start < end:
                found[label] = _choose((start, end), spans)
        elif spans:
            found[label] = Target(tuple(spans))
    missed = [label for label in record.labels if label not in found]

    anchor = None
    first = record.get(kind.anchor or TRIGGER)
    if first in found and kind.family != "one":
        options = found.pop(first)
        free = [span for span in options.spans if (kind.name, span) not in taken] or options.spans
        best = min(free, key=lambda span: _cost(text, span, kind, found.values()))
        taken.add((kind.name, best))
        anchor = _choose(best, options.spans + options.echoes)
        found = {
            label: _choose(_gap(text, best, target.spans)[1], target.spans + target.echoes)
            for label, target in found.items()
        }
    roles = [(label.role, target) for label, target in found.items() if label.role != TRIGGER]
    known -= {kind.anchor, *(label.role for label in missed)}
    return Placed(kind, anchor, roles, known), missed


def _choose(span: Span, others: Iterable[Span]) -> Target:
    return Target((span,), tuple(other for other in others if other != span))


def _cost(text: str, anchor: Span, kind: EventType, roles: Iterable[Target]) -> int:
    """A count told several times is anchored near its roles, in a sentence that names the deed.

    A count's role begins with that word, as 解除 begins 解除股数.
    """
    sentence = (
        text[text.rfind("。", 0, anchor[0]) + 1 : anchor[1]] + text[anchor[1] :].split("。", 1)[0]
    )
    unnamed = kind.anchor[:2] not in sentence
    return _UNNAMED_COST * unnamed + sum(_gap(text, anchor, role.spans)[0] for role in roles)


def _gap(text: str, anchor: Span, spans: Iterable[Span]) -> tuple[int, Span]:
    """The nearest of `spans`. One in the anchor's own sentence beats one just outside it."""

    def cost(span: Span) -> int:
        start, end = min(span[1], anchor[1]), max(span[0], anchor[0])
        return min(400, end - start) + _SENTENCE_COST * min(3, text.count("。", start, end))

    return min((cost(span), span) for span in spans)


def _occurrences(written: str, kind: Kind, prepared: Prepared) -> list[Span]:
    """Where the text gives this value, in the label's spelling or another."""
    text, wanted = prepared.copy.text, clean(written).text
    spellings = [wanted]
    if kind == "name":
        spellings += [s for s, end in prepared.short_names.items() if text.endswith(wanted, 0, end)]
        # "The company" stands for the issuer on every line, and marks nothing.
        spellings = [wanted] + [
            s for s in spellings[1:] if not s.endswith(("本公司", "上市公司")) and s != "公司"
        ]
    pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    spans = [found.span() for found in re.finditer(pattern, text)] if wanted else []
    if kind in ("name", "text", "flag"):
        return spans

    spans = [span for span in spans if not _inside_number(text, *span)] or spans
    value = read_value(kind, wanted).value
    if value is not None and kind in ("date", "shares"):
        others = find_dates(text) if kind == "date" else (n.span() for n in _NUMBER.finditer(text))
        spans += [
            (start, end)
            for start, end in others
            if not any(start < e and s < end for s, e in spans)
            and read_value(kind, text[start:end]).value == value
        ]
    return sorted(spans)


def _inside_number(text: str, start: int, end: int) -> bool:
    """Digits before a span may be another cell's in a flattened table, but never in prose."""
    if text[end - 1].isdigit() and _MORE_DIGITS.match(text, end):
        return True
    return bool(_DIGITS_BEFORE.search(text, max(0, start - 2), start)) and text.startswith(
        "股", end
    )
