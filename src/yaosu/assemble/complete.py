"""Roles that the document settles, though not where the model looked."""

from collections.abc import Iterator
from dataclasses import replace

from yaosu.assemble.arguments import Speller
from yaosu.assemble.drafts import Draft
from yaosu.events import Argument
from yaosu.schema import Role
from yaosu.values import find_period

# What a value is worth that comes from a rule about the document, not from its own sentence.
_BORROWED = 0.7


def with_period(draft: Draft, speller: Speller) -> Draft:
    """Both ends of a period from either one; a single day is both its first and its last."""
    event, names = draft.event, draft.kind.period
    found = [argument for name in names if (argument := event.get(name))]
    if not found or draft.from_table:
        return draft
    span = speller.span_of(found[-1])
    ends = find_period(speller.copy.text, *span)
    if not ends and len(found) == len(names):
        return draft
    filled = [
        speller.argument(draft.kind.role(name), end, found[-1].confidence)
        for name, end in zip(names, ends or (span, span), strict=True)
    ]
    # 截至 a date tells when the trades were over, not when they began.
    if not ends and speller.copy.text.endswith(("截至", "截止", "截止到"), 0, span[0]):
        filled = filled[1:]
    rest = [argument for argument in event.arguments if argument.role not in names]
    return replace(draft, event=replace(event, arguments=(*rest, *filled)))


def with_fallbacks(drafts: list[Draft], speller: Speller) -> Iterator[Draft]:
    """The signature's company and date, and the holder of the record above, as in a merged cell."""
    holders: dict[tuple[int, str], Argument] = {}
    in_order = sorted(drafts, key=lambda draft: draft.position)
    for draft in reversed(in_order):
        holders |= _named(draft)
    for draft in in_order:
        holders |= _named(draft)
        missing = [r for r in draft.kind.roles if r.fallback and not draft.event.get(r.name)]
        added = (
            _fallback(role, holders.get((draft.group, role.slot)), speller) for role in missing
        )
        arguments = (*draft.event.arguments, *filter(None, added))
        yield replace(draft, event=replace(draft.event, arguments=arguments))


def _named(draft: Draft) -> dict[tuple[int, str], Argument]:
    found = ((r.slot, draft.event.get(r.name)) for r in draft.kind.roles if r.fallback == "others")
    return {(draft.group, slot): argument for slot, argument in found if argument}


def _fallback(role: Role, above: Argument | None, speller: Speller) -> Argument | None:
    if role.fallback == "others":
        return above and replace(above, role=role.name, confidence=min(above.confidence, _BORROWED))
    filing = speller.prepared.filing
    span = filing and (filing.issuer if role.fallback == "issuer" else filing.date)
    return speller.argument(role, span, _BORROWED) if span else None
