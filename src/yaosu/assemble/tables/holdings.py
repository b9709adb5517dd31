"""The holding after a run of trades, from the table of holdings that goes with them."""

from collections.abc import Iterable
from dataclasses import replace

from yaosu.assemble.tables.caption import Caption
from yaosu.assemble.tables.cells import CellReader, figures
from yaosu.assemble.tables.columns import map_columns
from yaosu.assemble.tables.grid import Block
from yaosu.assemble.tables.rows import holder_role, whole_rows
from yaosu.events import Argument, Event, Scalar
from yaosu.schema import EventType
from yaosu.values import find_unit


def add_holdings(
    events: list[Event],
    kind: EventType,
    blocks: Iterable[tuple[Block, Caption]],
    reader: CellReader,
) -> None:
    """Give each holder's last trade the share counts that `blocks` have for that holder."""
    holder = holder_role(kind)
    trades = [at for at, e in enumerate(events) if e.type == kind.name and e.status == "done"]
    last: dict[Scalar, int] = {}
    for at in sorted(trades, key=lambda at: _last_day(events[at], kind)):
        named = events[at].get(holder)
        last[named.value if named else None] = at
    for block, caption in blocks if last else ():
        found = _holdings(block, caption, kind, reader)
        for name, arguments in found.items():
            # One table may have the short name where the other has the full one.
            sole = next(iter(last.values())) if len(last) == len(found) == 1 else None
            if (trade := last.get(name, sole)) is not None:
                event = events[trade]
                new = [argument for argument in arguments if not event.get(argument.role)]
                events[trade] = replace(event, arguments=(*event.arguments, *new))


def _last_day(event: Event, kind: EventType) -> str:
    day = event.get(kind.period[-1]) if kind.period else None
    return str(day.value or "") if day else ""


def _holdings(
    block: Block, caption: Caption, kind: EventType, reader: CellReader
) -> dict[Scalar, list[Argument]]:
    columns = map_columns(kind, block.headers)
    roles = [r for r in kind.roles if r.kind == "shares" and r.name in columns]
    holder = holder_role(kind)
    if holder not in columns:
        return {}
    lines = list(whole_rows(block, kind, columns))
    found: dict[Scalar, list[Argument]] = {}
    # A holder's total comes before its rows for each class of share.
    for line in sorted(lines, key=lambda line: not line.total):
        cell = line.cells[columns[holder]]
        if cell.text and (line.total or not any("限售" in c.text for c in line.cells)):
            name = reader.argument(kind.role(holder), cell, cell).value
            counts = [(role, line.cells[columns[role.name]]) for role in roles]
            arguments = [
                reader.argument(role, part, count, unit)
                for role, count in counts
                for part in figures(count)[:1]
                for unit in [find_unit(block.headers[columns[role.name]]) or caption.unit]
            ]
            found.setdefault(name, arguments)
    return found
