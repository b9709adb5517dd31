"""A block's rows, made whole: blanks filled from above, totals and sections marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from yaosu.assemble.tables.grid import Block, Piece, Row, is_banner
from yaosu.schema import EventType

_TOTAL = re.compile(r"[合小总共]计|^总数$|^累计$")
_PART = re.compile(r"其中")
_DITTO = ("同上", "〃")


@dataclass(frozen=True)
class Line:
    """`section` is the last line that ran across the table above this row."""

    cells: Row
    total: bool
    section: Piece | None


def holder_role(kind: EventType) -> str:
    """A type's first name says whose record it is."""
    return next((role.name for role in kind.roles if role.kind == "name"), "")


def whole_rows(block: Block, kind: EventType, columns: dict[str, int]) -> Iterator[Line]:
    holder = columns.get(holder_role(kind))
    kinds = {at: kind.role(name).kind for name, at in columns.items()}
    # A purpose or a method may well hold the word 合计.
    marks = [at for at in range(len(block.headers)) if at < 3 or kinds.get(at) != "text"]
    above: Row | None = None
    section = None
    for row in block.rows:
        if is_banner(row):
            section = row[0]
            continue
        labels = [row[at].bare for at in marks if not any(map(str.isdecimal, row[at].text))]
        if any(map(_PART.match, labels)):
            continue
        if any(map(_TOTAL.search, labels)):
            yield Line(row, True, section)
            continue
        cells = list(row)
        if above:
            # Where the holder is written out again, a blank beside it is a real blank.
            goes_on = holder is None or not row[holder].text or row[holder] == above[holder]
            for at, cell in enumerate(row):
                carried = goes_on and kinds.get(at) in ("name", "date", "text")
                if cell.bare in _DITTO or (carried and not cell.text):
                    cells[at] = above[at]
        above = tuple(cells)
        yield Line(above, False, section)


def positions(lines: list[Line], holder: int | None) -> Iterator[Line]:
    """One row for each holder: the only one, or else the total under the holder's rows."""
    groups: list[list[Line]] = []
    for line in lines:
        name = line.cells[holder].bare if holder is not None else ""
        if groups and (line.total or holder is None or name == groups[-1][0].cells[holder].bare):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        parts, totals = [g for g in group if not g.total], [g for g in group if g.total]
        if len(parts) == 1:
            yield parts[0]
        # After several holders, a lone last total is that of them all.
        elif parts and totals and (group is not groups[-1] or len(totals) > 1 or len(groups) == 1):
            cells = list(totals[0].cells)
            if holder is not None:
                cells[holder] = parts[0].cells[holder]
            yield Line(tuple(cells), True, None)
