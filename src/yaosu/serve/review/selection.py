"""A stretch of text that the reviewer selected, as a trigger or an argument with its value."""

from dataclasses import replace
from functools import cached_property

from yaosu.assemble.arguments import Speller
from yaosu.assemble.meta import describe
from yaosu.assemble.tables.caption import read_caption
from yaosu.assemble.tables.cells import CellReader
from yaosu.assemble.tables.grid import Piece, layouts
from yaosu.document import Span
from yaosu.errors import InputError
from yaosu.events import Argument, Trigger
from yaosu.prepare.prepared import prepare
from yaosu.schema import Role
from yaosu.serve.review.work import Work

_LONGEST = 1_000


class Selections:
    """It prepares the text on first use: accepting or deleting an event has no need of that."""

    def __init__(self, work: Work) -> None:
        self._document, self._found = work.document, work.found

    @cached_property
    def _readers(self) -> tuple[Speller, CellReader]:
        prepared = prepare(self._document.text)
        _, today = describe(self._document, prepared)
        speller = Speller(self._document, prepared, today, full_name=lambda _: None)
        return speller, CellReader(self._document, today)

    def trigger(self, start: int, end: int) -> Trigger:
        return self._readers[0].trigger(self._span(start, end))

    def argument(self, role: Role, start: int, end: int) -> Argument:
        speller, cells = self._readers
        argument = speller.argument(role, self._span(start, end), 1.0)
        if role.kind == "name":
            return replace(argument, value=self._full_name(argument))
        if role.kind in ("shares", "money", "price") and (place := self._in_table(role, argument)):
            cell, unit = place
            part = cell.cut(argument.start - cell.start, argument.end - cell.start)
            return cells.argument(role, part, cell, unit)
        return argument

    def _span(self, start: int, end: int) -> Span:
        """In the model's copy, less the spaces and cell borders that a drag picks up."""
        words = self._document.text[start:end]
        if not 0 <= start < end <= len(self._document.text) or len(words) > _LONGEST:
            raise InputError(f"select 1 to {_LONGEST:,} characters of the text, not {start}–{end}")
        start += len(words) - len(words.lstrip())
        first, last = self._readers[0].copy.from_original(start, start + len(words.strip()))
        if first >= last:
            raise InputError("the selection holds only spaces or markup")
        return first, last

    def _full_name(self, name: Argument) -> str | None:
        """The model has already said what this short name stands for, if it met it."""
        met = (a.value for e in self._found.events for a in e.arguments if a.text == name.text)
        names = (value for value in (name.value, *met) if isinstance(value, str))
        return max(names, key=len, default=None)

    def _in_table(self, role: Role, amount: Argument) -> tuple[Piece, str] | None:
        """The cell, and the unit that its header or the caption gives, such as 万股."""
        text, floor = self._document.text, 0
        for table in self._document.tables:
            if table.start <= amount.start < table.end:
                caption = read_caption(text, floor, table.start)
                places = [
                    (cell, caption.under(block).unit_for(role, header))
                    for blocks in layouts(text, table)
                    for block in blocks
                    for row in block.rows
                    for cell, header in zip(row, block.headers, strict=False)
                    if cell.start <= amount.start and amount.end <= cell.end
                ]
                return max(places, key=lambda place: bool(place[1]), default=None)
            floor = table.end
        return None
