"""Findings and table rows to a document's final events."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from yaosu.assemble.arguments import Speller
from yaosu.assemble.complete import with_fallbacks, with_period
from yaosu.assemble.drafts import Draft, draft
from yaosu.assemble.history import without_history
from yaosu.assemble.merge import is_fragment, merged, uncovered
from yaosu.assemble.positions import one_position_each, split_joint
from yaosu.events import Event
from yaosu.model.cascade import Finding
from yaosu.schema import EventType, Schema

# The network is surer than it is right. Dividing its log-odds by this fits the dev files.
_TEMPERATURE = 1.8


def assemble(
    findings: Iterable[Finding],
    rows: Iterable[Event],
    schema: Schema,
    types: Collection[str],
    speller: Speller,
) -> tuple[Event, ...]:
    in_filing = speller.prepared.filing is not None
    # Spelling a name may ask the model again, so all findings are drawn before it starts.
    drafts = [with_period(one, speller) for one in draft(list(findings), speller)]
    drafts += [_row(row, schema[row.type], speller) for row in rows]
    drafts = list(with_fallbacks(list(merged(drafts, speller)), speller))
    if in_filing:
        drafts = without_history(drafts, speller)
        drafts = list(split_joint(one_position_each(drafts)))
    drafts = [one for one in drafts if one.kind.name in types and not is_fragment(one, in_filing)]
    return tuple(map(_finished, sorted(uncovered(drafts, in_filing), key=lambda d: d.position)))


def _row(event: Event, kind: EventType, speller: Speller) -> Draft:
    arguments = tuple(
        speller.in_full(a) if kind.role(a.role).kind == "name" else a for a in event.arguments
    )
    return Draft(kind, replace(event, arguments=arguments), from_table=True)


def _finished(one: Draft) -> Event:
    """The model scores a role given its event, so a value is right only if both are."""
    order, sure = [role.name for role in one.kind.roles], one.event.confidence
    arguments = (
        replace(a, confidence=_tempered(sure if a.role == one.kind.anchor else a.confidence * sure))
        for a in sorted(one.event.arguments, key=lambda a: (order.index(a.role), a.start))
    )
    return replace(one.event, arguments=tuple(arguments), confidence=_tempered(sure))


def _tempered(share: float) -> float:
    yes, no = (math.pow(side, 1 / _TEMPERATURE) for side in (share, 1 - share))
    return round(yes / (yes + no), 3)
