"""The schema that a set of labels needs: known types checked, new ones worked out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from yaosu.labels.checks import unknown_roles
from yaosu.labels.example import TRIGGER, Example, Record
from yaosu.labels.load import report_faults
from yaosu.prepare.clean import fold
from yaosu.schema import EventType, Kind, Role, Schema
from yaosu.values import find_dates

_MOST = 0.7
_YEAR = re.compile(r"(?:19|20)\d\d年度?")
# A table gives these as bare numbers, with the unit in its header.
_UNITS_LEFT_OUT = ("shares", "money", "price", "ratio")
_SIGNS: dict[Kind, str] = {
    "ratio": r"%|百分[之点]",
    "price": r"元/股",
    "money": r"[\d万亿][美港欧日]?[元币]|\d[万亿]$",
    "shares": r"[\d万亿]股",
    "count": r"^\d[\d,.]*\D?$",
    "name": r"(?:公司|集团|股份|银行|法院)$",
}


def schema_for(examples: Sequence[Example], known: Schema) -> Schema:
    """`known`, with a type added for each new name in the labels."""
    new: dict[str, list[Record]] = defaultdict(list)
    faults = []
    for example in examples:
        faults += [f"{example.document.source}: {f}" for f in unknown_roles(example.records, known)]
        for record in example.records:
            if record.type not in known:
                new[record.type].append(record)
    report_faults(faults)
    return Schema(
        {**known.types, **{name: _type(name, records, known) for name, records in new.items()}}
    )


def _type(name: str, records: list[Record], known: Schema) -> EventType:
    texts: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for label in record.labels:
            texts[label.role].append(fold(label.text))
    triggered = texts.pop(TRIGGER, None)
    roles: list[Role] = []
    for role, written in texts.items():
        made = _role(role, written, known)
        # No two roles may share a slot, and a role without a code has its name for one.
        taken = {r.slot for r in roles} | (texts.keys() - {role})
        roles.append(replace(made, code="") if made.slot in taken else made)
    return EventType(name, tuple(roles), "sentence" if triggered else "one")


def _role(name: str, texts: list[str], known: Schema) -> Role:
    """A role that a known type has, by name or code, starts from what was learned for it."""
    kind = _kind(texts)
    same = [role for other in known for role in other.roles if name in (role.name, role.code)]
    like = next((role for role in same if role.kind == kind), next(iter(same), None))
    if like and (kind == "text" or (kind == "count" and like.kind in _UNITS_LEFT_OUT)):
        kind = like.kind
    return Role(name, kind, code=like.code if like else "")


def _kind(texts: list[str]) -> Kind:
    dates = (_YEAR.fullmatch(text) or (0, len(text)) in find_dates(text) for text in texts)
    if sum(map(bool, dates)) >= _MOST * len(texts):
        return "date"
    for kind, sign in _SIGNS.items():
        if sum(bool(re.search(sign, text)) for text in texts) >= _MOST * len(texts):
            return kind
    return "text"
