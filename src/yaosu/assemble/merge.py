"""One fact, one event: repeats merged, fragments dropped, covered types left out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from yaosu.assemble.arguments import Speller
from yaosu.assemble.counts import is_row, true_records
from yaosu.assemble.drafts import Draft
from yaosu.events import Scalar
from yaosu.schema import Kind

# A doubtful value is no reason to keep two tellings of a fact apart.
_SURE = 0.75
_SURE_WITHOUT_NAME = 0.9
_STOP = re.compile("[。!！]")


def merged(drafts: Iterable[Draft], speller: Speller) -> Iterator[Draft]:
    """Outside filings each trigger stays its own event, unless it only retells another."""
    alike: dict[tuple[str, int], list[Draft]] = defaultdict(list)
    for draft in drafts:
        alike[draft.kind.name, draft.group].append(draft)
    for same in alike.values():
        kind = same[0].kind
        if kind.family == "many":
            yield from true_records(_records(same, speller), speller)
        elif kind.family == "sentence" and speller.prepared.filing:
            yield from _facts(same)
        else:
            yield from _told_once(same, speller.document.text)


def _told_once(drafts: list[Draft], text: str) -> list[Draft]:
    """确定甲为中标人，并发出中标通知书 is one event: the surer trigger, the fuller roles."""
    kept: list[Draft] = []
    for draft in sorted(drafts, key=lambda d: -d.event.confidence):
        index = next((i for i, other in enumerate(kept) if _retells(draft, other, text)), None)
        if index is None:
            kept.append(draft)
        elif _words(draft) > _words(other := kept[index]):
            kept[index] = replace(
                other, event=replace(other.event, arguments=draft.event.arguments)
            )
    return kept


def _retells(draft: Draft, other: Draft, text: str) -> bool:
    """Within a sentence, one's values hold the other's."""
    these, those = _words(draft), _words(other)
    return (
        (these <= those or those <= these)
        and draft.event.status == other.event.status
        and not _STOP.search(text, *sorted((draft.position, other.position)))
    )


def _words(draft: Draft) -> set[tuple[str, str]]:
    return {(argument.role, argument.text) for argument in draft.event.arguments}


def is_fragment(draft: Draft, in_filing: bool) -> bool:
    """A trigger with no party, or a count that belongs to no one."""
    arguments = draft.event.arguments
    if draft.kind.family == "sentence":
        # Generic talk gives a lone sum or date: 各地有数千亿元投资规模的项目开工.
        if len(arguments) == 1 and draft.kind.role(arguments[0].role).kind != "name":
            return in_filing or draft.event.confidence < _SURE_WITHOUT_NAME
        return len({a.role for a in arguments}) < (2 if in_filing else 1)
    return len(arguments) < (1 if in_filing and draft.kind.family == "one" else 2)


def _records(drafts: list[Draft], speller: Speller) -> list[Draft]:
    """Prose adds to the record that it retells; two rows of a table are always two records."""
    by_count: dict[Scalar, list[Draft]] = defaultdict(list)
    for draft in sorted(
        _fullest_first(drafts), key=lambda d: not (d.from_table or is_row(d, speller))
    ):
        same = by_count[draft.count]
        if draft.from_table or not _absorbed(draft, same, ("name", "date")):
            same.append(draft)
    return [draft for same in by_count.values() for draft in same]


def _facts(drafts: list[Draft]) -> list[Draft]:
    facts: list[Draft] = []
    for draft in _fullest_first(drafts):
        if not _absorbed(draft, facts, ("name", "money", "shares")):
            facts.append(draft)
    return facts


def _fullest_first(drafts: list[Draft]) -> list[Draft]:
    def weight(draft: Draft) -> tuple[bool, float]:
        best = {a.role: a.confidence for a in draft.event.arguments}
        return draft.from_table, draft.event.confidence * sum(best.values())

    return sorted(drafts, key=weight, reverse=True)


def _absorbed(draft: Draft, kept: list[Draft], telling: tuple[Kind, ...]) -> bool:
    """Give `draft`'s further roles to the first of `kept` that no `telling` value sets apart."""
    roles = [role.name for role in draft.kind.roles if role.kind in telling]
    for index, other in enumerate(kept):
        # A plan for a count and its fulfilment are two facts.
        if draft.kind.period and draft.event.status != other.event.status:
            continue
        if not any(_differ(_sure(draft, role), _sure(other, role)) for role in roles):
            had = other.event.arguments
            more = [a for a in draft.event.arguments if all(a.role != b.role for b in had)]
            kept[index] = replace(other, event=replace(other.event, arguments=(*had, *more)))
            return True
    return False


def _sure(draft: Draft, role: str) -> set[Scalar]:
    arguments = draft.event.arguments
    return {a.value for a in arguments if a.role == role and a.confidence > _SURE} - {None}


def _differ(these: set[Scalar], those: set[Scalar]) -> bool:
    """Two names of which one holds the other are the same name."""

    def same(a: Scalar, b: Scalar) -> bool:
        return a == b or (isinstance(a, str) and isinstance(b, str) and (a in b or b in a))

    return bool(these and those) and not any(same(a, b) for a in these for b in those)


def uncovered(drafts: list[Draft], in_filing: bool) -> Iterator[Draft]:
    covering: dict[tuple[str, int], list[Draft]] = defaultdict(list)
    for draft in drafts:
        for name in draft.kind.covers:
            covering[name, draft.group].append(draft)
    for draft in drafts:
        others = covering.get((draft.kind.name, draft.group), ())
        if not any(_same_fact(draft, other, in_filing) for other in others):
            yield draft


def _values(draft: Draft, kind: Kind) -> set[Scalar]:
    arguments = draft.event.arguments
    return {a.value for a in arguments if draft.kind.role(a.role).kind == kind} - {None}


def _same_fact(covered: Draft, covering: Draft, in_filing: bool) -> bool:
    if covered.event.trigger and covered.event.trigger == covering.event.trigger:
        return True
    names, theirs = _values(covered, "name"), _values(covering, "name")
    if covering.kind.family == "many" and in_filing:
        return True
    if _values(covered, "shares") & _values(covering, "shares"):
        return True
    amounts: tuple[Kind, ...] = ("shares", "money")
    if any(_differ(_values(covered, kind), _values(covering, kind)) for kind in amounts):
        return False
    return (
        bool(names & theirs) if covering.kind.family == "many" else bool(names) and names <= theirs
    )
