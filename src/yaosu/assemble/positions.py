"""Running totals: one for each holder and day, and what they settle about a joint transaction."""

from collections.abc import Iterator
from dataclasses import replace

from yaosu.assemble.drafts import Draft
from yaosu.events import Argument


def one_position_each(drafts: list[Draft]) -> list[Draft]:
    """A holder has one total on one day. Of several read from prose, the surest stands."""

    def whose(draft: Draft) -> object:
        days = [a.value for a in draft.event.arguments if draft.kind.role(a.role).kind == "date"]
        single = draft.kind.running_total and not draft.from_table
        return (draft.kind.name, draft.group, draft.holder, *days) if single else id(draft)

    surest_last = sorted(drafts, key=lambda draft: draft.event.confidence)
    return list({whose(draft): draft for draft in surest_last}.values())


def split_joint(drafts: list[Draft]) -> Iterator[Draft]:
    """甲、乙质押650万股 is two pledges where the two holders' totals add up to exactly that."""
    positions = [d for d in drafts if d.kind.running_total and isinstance(d.count, int)]
    total = sum(d.count for d in positions if isinstance(d.count, int))
    joint = len({d.holder for d in positions}) == len(positions) > 1
    for draft in drafts:
        if joint and draft.count == total and not (draft.from_table or draft.kind.running_total):
            yield from (_share(draft, position) for position in positions)
        else:
            yield draft


def _share(joint: Draft, position: Draft) -> Draft:
    theirs = {position.kind.role(a.role).slot: a for a in position.event.arguments}
    arguments: list[Argument] = []
    for role in joint.kind.roles:
        if role.slot in theirs:
            arguments.append(replace(theirs[role.slot], role=role.name))
        elif role.kind != "ratio" and (shared := joint.event.get(role.name)):
            arguments.append(shared)
    return replace(joint, event=replace(joint.event, arguments=tuple(arguments)))
