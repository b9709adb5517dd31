"""The model's findings as first drafts of events, by the rule of each family."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from yaosu.assemble.arguments import Speller
from yaosu.assemble.parting import part
from yaosu.assemble.status import status_at, status_of_title
from yaosu.events import Argument, Event, Scalar
from yaosu.model.cascade import Finding
from yaosu.model.decode import Mention
from yaosu.schema import EventType

_EACH = re.compile("分别|依次|各自")
_EACH_REACH = 60


@dataclass(frozen=True)
class Draft:
    """An event with what merging needs to know: see `Finding.group`."""

    kind: EventType
    event: Event
    group: int = 0
    from_table: bool = False

    @property
    def count(self) -> Scalar:
        anchor = self.event.get(self.kind.anchor)
        return None if anchor is None else anchor.text if anchor.value is None else anchor.value

    @property
    def holder(self) -> Scalar:
        found = (self.event.get(r.name) for r in self.kind.roles if r.fallback == "others")
        return next((argument.value for argument in found if argument), None)

    @property
    def position(self) -> int:
        anchor = self.event.trigger or self.event.get(self.kind.anchor)
        return anchor.start if anchor else min((a.start for a in self.event.arguments), default=0)


def draft(findings: Iterable[Finding], speller: Speller) -> Iterator[Draft]:
    unanchored: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.anchor is None:
            unanchored[finding.kind.name, finding.group].append(finding)
        else:
            for event in _anchored(finding, finding.anchor, speller):
                yield Draft(finding.kind, event, finding.group)
    title = speller.prepared.title
    for (name, group), same in unanchored.items():
        arguments = _vote(argument for finding in same for argument in _arguments(finding, speller))
        confidence = round(max(finding.confidence for finding in same), 3)
        yield Draft(
            same[0].kind, Event(name, arguments, None, status_of_title(title), confidence), group
        )


def _arguments(finding: Finding, speller: Speller) -> list[Argument]:
    return [
        speller.argument(finding.kind.role(role), (m.start, m.end), m.confidence)
        for role, m in finding.roles.mentions
    ]


def _anchored(finding: Finding, anchor: Mention, speller: Speller) -> Iterator[Event]:
    kind, span, text = finding.kind, (anchor.start, anchor.end), speller.copy.text
    arguments = _arguments(finding, speller)
    status, confidence = status_at(text, span), round(finding.confidence, 3)
    if kind.anchor:
        count = speller.argument(kind.role(kind.anchor), span, anchor.confidence)
        best = {a.role: a for a in sorted(arguments, key=lambda a: a.confidence)}
        yield Event(kind.name, (count, *best.values()), None, status, confidence)
        return
    each = _EACH.search(text, max(0, anchor.start - _EACH_REACH), anchor.end + _EACH_REACH)
    for indexes in part(finding.roles, text, bool(each)):
        own = tuple(arguments[index] for index in indexes)
        yield Event(kind.name, own, speller.trigger(span), status, confidence)


def _vote(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """Per role, the value whose surest mention is best; further mentions break near ties."""
    ballots: dict[str, dict[object, list[Argument]]] = defaultdict(lambda: defaultdict(list))
    for argument in sorted(arguments, key=lambda a: -a.confidence):
        ballots[argument.role][argument.value or argument.text].append(argument)

    def support(mentions: list[Argument]) -> float:
        return sum(mention.confidence * 0.1**rank for rank, mention in enumerate(mentions))

    return tuple(max(values.values(), key=support)[0] for values in ballots.values())
