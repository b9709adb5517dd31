"""Earlier transactions that a filing retells as background. Only what it newly reports counts."""

import re
from datetime import date, timedelta

from yaosu.assemble.arguments import Speller
from yaosu.assemble.counts import is_row
from yaosu.assemble.drafts import Draft
from yaosu.events import Argument

# A filing that makes up for missed disclosures reports old transactions for the first time.
_LATE = re.compile("补发|补充(?:披露|公告)|更正")
_RECENT = timedelta(days=60)
_SAME_DEAL = timedelta(days=7)


def without_history(drafts: list[Draft], speller: Speller) -> list[Draft]:
    """Table rows stand, as do trades, which a filing may report for a whole half year."""
    title, today = speller.prepared.title, speller.today
    dated = [(draft, *when) for draft in drafts if (when := _when(draft))]
    past = [day for _, _, day in dated if today is None or day <= today]
    newest = None if _LATE.search(title) else max(past, default=None)
    # A release carries its pledge's count, and has a role for that pledge's first day.
    ended = {
        (draft.count, role.slot): day
        for draft, slot, day in sorted(dated, key=lambda one: one[2])
        for role in draft.kind.roles
        if role.kind == "date" and role.slot != slot
    }
    old = set()
    for draft, slot, day in dated:
        released = ended.get((draft.count, slot), day) - day > _SAME_DEAL
        in_prose = not (draft.from_table or is_row(draft, speller))
        if in_prose and (released or (newest and newest - day > _RECENT)):
            old.add(id(draft))
    return [draft for draft in drafts if id(draft) not in old]


def _when(draft: Draft) -> tuple[str, date] | None:
    """The slot and the day of a pledge-like record's first date role: the day it happened."""
    if not draft.kind.asked_with or draft.event.status != "done":
        return None
    role = next((role for role in draft.kind.roles if role.kind == "date"), None)
    day = role and _day(draft.event.get(role.name))
    return (role.slot, day) if role and day else None


def _day(argument: Argument | None) -> date | None:
    """A month alone counts as its 28th."""
    try:
        return date.fromisoformat(f"{argument and argument.value}-28"[:10])
    except ValueError:
        return None
