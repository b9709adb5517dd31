"""Tables with known headers become events without the model. docs/tables.md gives the rules."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from yaosu.assemble.tables.caption import Caption, read_caption
from yaosu.assemble.tables.cells import CellReader
from yaosu.assemble.tables.grid import Block, layouts
from yaosu.assemble.tables.holdings import add_holdings
from yaosu.assemble.tables.judge import candidates, holds_no_event, is_old
from yaosu.assemble.tables.records import Records, UnreadableRow
from yaosu.document import Document, Table
from yaosu.events import Event
from yaosu.schema import EventType, Schema

__all__ = ["TableReading", "read_tables"]


@dataclass(frozen=True)
class TableReading:
    """A table that is understood. It has no events if it reports nothing new."""

    table: Table
    events: tuple[Event, ...]


def read_tables(
    document: Document, schema: Schema, types: Collection[str], today: date | None
) -> list[TableReading]:
    """The tables that are understood, with their events of `types`. The rest are the model's."""
    # Every type takes part in judging, or a release would pass for a pledge when not asked for.
    known = [kind for kind in schema if kind.family == "many"]
    reader = CellReader(document, today)
    sizes: list[tuple[Table, int]] = []
    events: list[Event] = []
    idle: list[tuple[Block, Caption]] = []
    floor = 0
    for table in document.tables:
        caption = read_caption(document.text, floor, table.start)
        floor = table.end
        for blocks in layouts(document.text, table):
            parts = [(block, caption.under(block)) for block in blocks]
            read = [_read_block(*part, known, reader) for part in parts]
            if read and None not in read:
                found = [event for some in read for event in some or () if event.type in types]
                events += sorted(found, key=lambda event: _position(event, schema))
                sizes.append((table, len(found)))
                idle += [part for part in parts if holds_no_event(part[0], known)]
                break
    for kind in known:
        if kind.period:
            add_holdings(events, kind, idle, reader)
    remaining = iter(events)
    return [TableReading(table, tuple(islice(remaining, size))) for table, size in sizes]


def _read_block(
    block: Block, caption: Caption, known: Sequence[EventType], reader: CellReader
) -> list[Event] | None:
    found = candidates(block, caption, known)
    if not found:
        return [] if holds_no_event(block, known) else None
    if is_old(block, caption, found[0]):
        return []
    if not any(row[candidate.anchor].text for candidate in found for row in block.rows):
        return None  # the counts have slipped into another column
    try:
        return list(Records(block, caption, found, reader).events())
    except UnreadableRow:
        return None


def _position(event: Event, schema: Schema) -> int:
    anchor = event.get(schema[event.type].anchor)
    return anchor.start if anchor else 0
