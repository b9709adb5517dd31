"""Label files to examples."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from yaosu.errors import InputError
from yaosu.labels.checks import faults_in
from yaosu.labels.doccano import one_copy_each
from yaosu.labels.entry import Entry
from yaosu.labels.example import TRIGGER, Example, Labelled
from yaosu.labels.files import read_entries
from yaosu.labels.sheet import one_for_each_text
from yaosu.schema import Schema

_CCKS_CAP = 5
_SHOWN = 20

_log = logging.getLogger(__name__)


def load_examples(path: Path, schema: Schema) -> list[Example]:
    """Every fault in the file is reported at once, each with its line."""
    entries = one_copy_each(read_entries(path, schema))
    report_faults(faults_in(entries, schema))
    entries = one_for_each_text(entries)
    if not any(entry.document for entry in entries):
        raise InputError(f"{path} holds no labelled items")
    formats = {entry.format for entry in entries if entry.format}
    if len(formats) > 1:
        raise InputError(f"{path} mixes the formats {sorted(formats)}; give each its own file")
    _tell_of_unlabelled(path, entries)

    format = formats.pop() if formats else "yaosu"
    occurring: dict[str, frozenset[str]] = defaultdict(frozenset)
    for entry in entries:
        for record in entry.records:
            occurring[record.type] |= {label.role for label in record.labels} - {TRIGGER}
    default = dict(occurring) or every_role(schema)
    whole = {**occurring, **every_role(schema)}
    return [
        Example(
            entry.document,
            entry.records,
            _labelled(entry, default, whole),
            format,
            capped=format == "ccks" and len(entry.records) >= _CCKS_CAP,
            inline=entry.inline,
        )
        for entry in entries
        if entry.document
    ]


def every_role(schema: Schema) -> dict[str, frozenset[str]]:
    """What an example known to hold no event labels."""
    return {kind.name: frozenset(role.name for role in kind.roles) for kind in schema}


def report_faults(faults: list[str]) -> None:
    if faults:
        more = [f"… and {len(faults) - _SHOWN} more"] if len(faults) > _SHOWN else []
        raise InputError("\n".join(faults[:_SHOWN] + more))


def _labelled(entry: Entry, default: Labelled, whole: Labelled) -> Labelled:
    if entry.labelled is None:
        return default
    return {
        name: whole.get(name, frozenset()) if roles is None else roles
        for name, roles in entry.labelled.items()
    }


def _tell_of_unlabelled(path: Path, entries: Sequence[Entry]) -> None:
    if left := sum(entry.tool == "Label Studio" and not entry.document for entry in entries):
        _log.warning("%s: left out %d of %d tasks, skipped or not done", path, left, len(entries))
    if bare := sum(entry.tool == "doccano" and not entry.records for entry in entries):
        _log.warning(
            "%s: %d of %d texts have no spans and count as texts without events. "
            "If nobody has read them yet, export only the approved documents.",
            path,
            bare,
            len(entries),
        )
