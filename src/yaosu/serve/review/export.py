"""The review's work as a workbook, and as data for `yaosu train`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from yaosu.errors import UsageError
from yaosu.events import Result
from yaosu.serve.review.listing import Filters, passing
from yaosu.serve.review.store import Store
from yaosu.write.lines import to_json
from yaosu.write.target import emit


def write_table(store: Store, filters: Filters, out: BinaryIO) -> None:
    """The events that pass the filters, reviewed or not; a column says which."""
    from yaosu.write import xlsx

    with store.database.transaction() as db:
        chosen = passing(db, filters)
    schema = store.schema()

    def results() -> Iterator[Result]:
        for number, positions in chosen.items():
            work = store.get(number)
            entries = tuple(entry for at, entry in enumerate(work.entries) if at in positions)
            result = replace(work, entries=entries).corrected(schema)
            yield replace(result, meta={**result.meta, "reviewed": work.labelled is not None})

    xlsx.write(results(), schema, out)


def write_labels(store: Store, out: BinaryIO) -> None:
    """Every reviewed document, whole: training reads a missing event as an absent one."""
    with store.database.transaction() as db:
        numbers = passing(db, Filters(state="reviewed"))
    if not numbers:
        raise UsageError("no document is marked as reviewed yet, so there is nothing to train on")
    schema = store.schema()
    for work in map(store.get, numbers):
        if work.labelled is not None:
            line = work.corrected(schema).to_dict() | {"labelled": work.labelled}
            emit(out, to_json(line) + "\n")
