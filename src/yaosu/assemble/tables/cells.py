"""One cell as an argument: the part of it that is the value, and what that means."""

import re
from dataclasses import dataclass
from datetime import date

from yaosu.assemble.tables.grid import Piece
from yaosu.document import Document
from yaosu.events import Argument
from yaosu.schema import Role
from yaosu.values import Value, find_dates, find_period, read_value

_NOTHING = re.compile(r"[\W_]*|无|不适用|n/?a")
_ASIDE = re.compile(r"\([^()]*\)|注\d?|其中.*", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:\s?,\s?\d+)*(?:\s?\.\s?\d+)?(?:\s?[万亿])?(?:\s?[股%元])?")
_TO = re.compile(r"[-~至到]|不[低少]于")
_AFTER_NAME = re.compile(r"(?:先生|女士)?\s?(?:\(?注\s?\d?\)?|\((?:以下|下)?简称[^()]*\)|\*)?$")
_STRAY_SPACE = re.compile(r"(?<![!-~])\s+|\s+(?![!-~])")
_FROM_THEN = re.compile(r"\s?(?:起|[至到])")
_UNTIL_THEN = re.compile(r"[至到]\s?$")


def says_nothing(cell: Piece) -> bool:
    return bool(_NOTHING.fullmatch(cell.bare))


def figures(cell: Piece) -> list[Piece]:
    """A cell's numbers: several where rows share a cell. A range is one, and asides are none."""
    text = _ASIDE.sub(lambda aside: " " * len(aside[0]), cell.text)
    spans = [found.span() for found in _NUMBER.finditer(text)]
    if len(spans) == 2 and _TO.search(text, 0, spans[1][0]):
        spans = [(spans[0][0], spans[1][1])]
    return [cell.cut(*span) for span in spans]


def dates(cell: Piece) -> list[Piece]:
    return [cell.cut(*span) for span in find_dates(cell.text)]


def period_end(cell: Piece, last: bool, one_day: bool) -> Piece | None:
    """The first or last day that a cell names. With `one_day`, a lone date is both."""
    spans = list(find_dates(cell.text))
    if not spans:
        return cell if last else None
    period = find_period(cell.text, *spans[-1 if last else 0])
    start, end = period[last] if period else spans[-1 if last else 0]
    if not period and len(spans) == 1 and not one_day:
        if last and _FROM_THEN.match(cell.text, end):
            return cell.cut(end + cell.text.startswith("起", end), len(cell.text))
        if not last and _UNTIL_THEN.search(cell.text, 0, start):
            return None
    return cell.cut(start, end)


@dataclass(frozen=True)
class CellReader:
    document: Document
    today: date | None

    def argument(self, role: Role, part: Piece, cell: Piece, unit: str = "") -> Argument:
        """`part` is the stretch of `cell` that holds the value."""
        if role.kind == "name" and (tail := _AFTER_NAME.search(part.text)) and tail.start():
            part = part.cut(0, tail.start())
        text = self.document.text[part.start : part.end]
        if role.kind in ("name", "text"):
            value = Value(_STRAY_SPACE.sub("", text))
        else:
            before, after = cell.text[: part.start - cell.start], cell.text[part.end - cell.start :]
            value = read_value(
                role.kind, part.text, before=before, after=after, unit=unit, today=self.today
            )
        page = self.document.page_at(part.start)
        return Argument(role.name, text, part.start, part.end, page, **vars(value))
