"""A block's rows as events."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from yaosu.assemble.tables.caption import Caption
from yaosu.assemble.tables.cells import CellReader, dates, figures, period_end, says_nothing
from yaosu.assemble.tables.columns import WEAK, fit
from yaosu.assemble.tables.grid import Block, Piece
from yaosu.assemble.tables.judge import Candidate, says
from yaosu.assemble.tables.rows import Line, holder_role, positions, whole_rows
from yaosu.events import Argument, Event
from yaosu.schema import Role

_AS_OF = re.compile(r"截[至止]到?\s?(?:(本?公告(?:披露)?之?日)|(?=[\d二]))")
_SEVERAL_TOPICS = re.compile("[及和与暨,]")
_LONGEST_TYPE_CELL = 12


class UnreadableRow(Exception):
    """A row that may hold an event but cannot be read. The model gets the whole table."""


@dataclass(frozen=True)
class Records:
    block: Block
    caption: Caption
    candidates: list[Candidate]
    reader: CellReader

    def events(self) -> Iterator[Event]:
        for candidate in self.candidates:
            lines = list(whole_rows(self.block, candidate.type, candidate.columns))
            if candidate.type.running_total:
                lines = list(positions(lines, candidate.columns.get(holder_role(candidate.type))))
            else:
                lines = [line for line in lines if not line.total]
            # A count merged over several rows is one event.
            once = {line.cells[candidate.anchor]: line for line in reversed(lines)}
            for line in reversed(once.values()):
                if self._reports(candidate, line):
                    yield from self._row_events(candidate, line)

    def _reports(self, candidate: Candidate, line: Line) -> bool:
        """Of the types that share a count's column, one has the row; other columns may add more."""
        rivals = [c for c in self.candidates if c.anchor == candidate.anchor]
        named = self._named_in_row(rivals, line)
        if named or rivals[0] is not candidate:
            return named is candidate
        best = self.candidates[0]
        if candidate is best:
            tied = not best.strong and any(rival.score == best.score for rival in rivals[1:])
            if tied or not best.score:
                raise UnreadableRow
            return True
        # Beside a release, a plain 质押股数 is the old pledge, unless the caption says otherwise.
        alone = says_nothing(line.cells[best.anchor])
        return candidate.strong and (candidate.type.running_total or candidate.named or alone)

    def _named_in_row(self, rivals: list[Candidate], line: Line) -> Candidate | None:
        """The type that a column such as 业务类型, or the row's section, names."""
        used = {at for rival in rivals for at in rival.columns.values()}
        spare = [cell for at, cell in enumerate(line.cells) if at not in used]
        for cell in [*spare, *filter(None, [line.section])]:
            word = cell.bare
            if 1 < len(word) <= _LONGEST_TYPE_CELL:
                named = [c for c in rivals if says(c.type.table_words, [word])]
                named += [c for c in rivals if c.type.name[-2:] in word and word[0] not in "无未非"]
                if named and not rivals[0].type.running_total:
                    return named[0]
        return None

    def _row_events(self, candidate: Candidate, line: Line) -> Iterator[Event]:
        kind, cell = candidate.type, line.cells[candidate.anchor]
        count = len(figures(cell))
        if not count and not says_nothing(cell):
            raise UnreadableRow
        for nth in range(count):
            found = [self._argument(candidate, role, line, nth, count) for role in kind.roles]
            event = Event(kind.name, tuple(filter(None, found)), status=candidate.status)
            anchor = event.get(kind.anchor)
            if not anchor or anchor.value is None:
                raise UnreadableRow
            if anchor.value or kind.running_total:
                yield event

    def _argument(
        self, candidate: Candidate, role: Role, line: Line, nth: int, count: int
    ) -> Argument | None:
        """`count` events share this row's cells, and this is for the `nth` of them."""
        at = candidate.columns.get(role.name)
        if at is None or (line.total and role.kind == "date"):
            return self._without_column(candidate, role, line)
        cell, header = line.cells[at], self.block.headers[at]
        if says_nothing(cell):
            return None
        part: Piece | None = cell
        if role.kind == "date":
            stacked = dates(cell)
            part = stacked[nth] if len(stacked) == count > 1 else _date_part(candidate, role, cell)
        elif role.kind not in ("name", "text", "flag") and (stacked := figures(cell)):
            shared = len(stacked) == 1 and role.kind != "ratio"
            part = stacked[nth] if len(stacked) == count else stacked[0] if shared else None
        if not part or not part.text:
            return None
        argument = self.reader.argument(role, part, cell, self.caption.unit_for(role, header))
        if role.kind == "date" and fit(role, header)[0] == WEAK:
            # 质押到期日 in a table of releases is the day of release only if that day has come.
            today = self.reader.today
            if today and str(argument.value) <= today.isoformat():
                return argument
            if today and not candidate.strong:
                raise UnreadableRow  # only the caption spoke for the type, and the row does not
            return None
        return argument

    def _without_column(self, candidate: Candidate, role: Role, line: Line) -> Argument | None:
        """A running total's day may be in the caption, and a flag's word anywhere near."""
        if role.kind == "date" and candidate.type.running_total:
            for above in self.caption.lines:
                if as_of := _AS_OF.search(above.text):
                    rest = above.cut(as_of.end(), as_of.end() + 24)
                    days = [above.cut(*as_of.span(1))] if as_of[1] else dates(rest)
                    return self.reader.argument(role, days[0], days[0]) if days else None
        if role.kind == "flag":
            word = role.name.removeprefix("是否")
            headings = [h for h in self.caption.lines[:1] if not _SEVERAL_TOPICS.search(h.text)]
            for near in (*line.cells, *headings):
                if (at := near.text.find(word)) >= 0 and not near.text.endswith("非", 0, at):
                    return self.reader.argument(role, near.cut(at, at + len(word)), near)
        return None


def _date_part(candidate: Candidate, role: Role, cell: Piece) -> Piece | None:
    """Of a period in one cell, a type's first date role gets the start, a later one the end."""
    kind, columns = candidate.type, candidate.columns
    names = [r.name for r in kind.roles if r.kind == "date"]
    last = names.index(role.name) > 0
    shared = sum(columns.get(name) == columns[role.name] for name in names) > 1
    part = period_end(cell, last, one_day=role.name in kind.period)
    if shared and not last and not kind.period and part == period_end(cell, True, one_day=False):
        return None  # a lone date under 质押期限 is the end of the term
    return part or (None if shared or dates(cell) else cell)
