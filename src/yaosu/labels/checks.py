"""What the schema, and the rest of a file, show to be wrong with a label."""

from collections.abc import Iterable, Iterator, Sequence

from yaosu.labels.entry import Entry, head_of
from yaosu.labels.example import TRIGGER, Record
from yaosu.schema import Schema


def faults_in(entries: Sequence[Entry], schema: Schema) -> list[str]:
    """A data set may have roles that a model lacks and still be scored; `schema_for` refuses them.

    They are named here too once a file fails anyway, so that one run shows all there is to mend.
    """
    failing = any(entry.faults for entry in entries)
    triggered = {r.type for entry in entries for r in entry.records if r.get(TRIGGER)}
    firsts: dict[tuple[str, str], Record] = {}
    faults = []
    for entry in entries:
        found = list(entry.faults)
        if entry.tool or failing:
            found += unknown_roles(entry.records, schema)
        for record in entry.records if entry.tool and not entry.faults else ():
            if record.type in schema or record.type in triggered:
                found += _wrong_head(record, schema)
            elif entry.document and record != firsts.setdefault(
                (entry.document.text, record.type), record
            ):
                found.append(
                    f"{record.type} has several events in this text and no trigger to tell them "
                    "apart; give each a trigger, or declare an anchor with --schema"
                )
        faults += [f"{entry.place}: {fault}" for fault in dict.fromkeys(found)]
    return faults


def unknown_roles(records: Iterable[Record], schema: Schema) -> Iterator[str]:
    for type, role in dict.fromkeys((r.type, label.role) for r in records for label in r.labels):
        if type in schema and role != TRIGGER:
            roles = [role.name for role in schema[type].roles]
            if role not in roles:
                yield (
                    f"{type} has no role {role!r}. "
                    f"Use one of {', '.join(roles)}, or declare it with --schema."
                )


def _wrong_head(record: Record, schema: Schema) -> Iterator[str]:
    """Training finds an event's roles from its one trigger or anchor, and would pass it over."""
    family = schema[record.type].family if record.type in schema else "sentence"
    if family != "sentence" and record.get(TRIGGER):
        yield f"{record.type} has no triggers; leave it out"
    head = head_of(record.type, schema)
    given = sum(label.role == head for label in record.labels)
    if family != "one" and given != 1:
        yield f"each {record.type} event needs one {head}, and this has {given or 'none'}"
