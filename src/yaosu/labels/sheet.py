"""A sheet with a row for each event: its text, its type, and a column for each role."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from yaosu.document import Document, Failure
from yaosu.labels.cells import fillers
from yaosu.labels.entry import Entry, role_named
from yaosu.labels.example import Label, Record
from yaosu.labels.rows import csv_rows, type_column, xlsx_rows
from yaosu.prepare.clean import Copy, clean, fold
from yaosu.schema import Schema

_ASIDE = ("notes", "备注", "序号")
# `yaosu.read` tells two columns of one name apart by a number.
_REPEAT = re.compile(r"_\d+$")


def sheet_entries(data: bytes, kind: str, source: str, schema: Schema) -> Iterator[Entry]:
    text = type = ""
    cleaned = lru_cache(maxsize=1)(clean)
    for where, row in csv_rows(data) if kind == "csv" else xlsx_rows(data):
        place = f"{source}, {where}"
        if isinstance(row, Failure):
            yield Entry(place, faults=(row.error.removeprefix(f"{where}: "),))
            continue
        cells = dict(row.meta)
        named = str(cells.pop(type_column(cells), "")).strip()
        # Cells merged down over several events are blank below their first row.
        text, type = (row.text, named) if row.text.strip() else (text, named or type)
        filled = [
            (stem if (stem := _REPEAT.sub("", name)) in cells else name, cell)
            for name, cell in cells.items()
            if str(cell).strip() and not fold(name).startswith("#") and fold(name) not in _ASIDE
        ]
        if not text or (filled and not type):
            yield Entry(place, faults=(f"the row has no {'type' if text else 'text'}",))
            continue
        labels, faults = _labels(filled, type, cleaned(text), schema)
        records = (Record(type, labels),) if filled else ()
        yield Entry(place, Document(text, row.id, place), records, faults, "sheet", "sheet")


def _labels(
    cells: list[tuple[str, object]], type: str, copy: Copy, schema: Schema
) -> tuple[tuple[Label, ...], tuple[str, ...]]:
    labels, faults = [], []
    for column, cell in cells:
        role = role_named(column, type, schema)
        try:
            labels += [Label(role, text) for text in fillers(cell, copy)]
        except ValueError as error:
            labels.append(Label(role, str(cell)))  # Its role is still to be checked.
            faults.append(f"{column} {error}")
    return tuple(dict.fromkeys(labels)), tuple(faults)


def one_for_each_text(entries: Iterable[Entry]) -> list[Entry]:
    """Rows that share a text, wherever they stand, become one entry at the first one's place."""
    groups: dict[object, list[Entry]] = {}
    for index, entry in enumerate(entries):
        shared = entry.document if entry.tool == "sheet" else None
        groups.setdefault(shared.text.strip() if shared else index, []).append(entry)
    return [
        replace(rows[0], records=tuple(dict.fromkeys(r for row in rows for r in row.records)))
        if len(rows) > 1
        else rows[0]
        for rows in groups.values()
    ]
