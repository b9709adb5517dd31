"""What the lines above a table say about it."""

import re
from dataclasses import dataclass

from yaosu.assemble.tables.grid import Block, Piece
from yaosu.prepare.clean import fold
from yaosu.schema import Role
from yaosu.values import find_unit

_REACH = 600
_LINE = re.compile(r"[^\n]+")
_UNIT_LINE = re.compile(r"\(?(?:\w{2})?单位[:为]")
_HEADING = re.compile(r"(?:\(?[一二三四五六七八九十\d]{1,2}[)、.])[^。,:]{2,40}[:。]?")
_CITED = re.compile(r"《[^《》]{0,80}》")


@dataclass(frozen=True)
class Caption:
    """`lines` are the sentence that leads to the table, then the heading of its section."""

    lines: tuple[Piece, ...] = ()
    unit: str = ""

    @property
    def words(self) -> list[str]:
        return [_CITED.sub("", line.bare) for line in self.lines]

    def unit_for(self, role: Role, header: str) -> str:
        """The header's own unit, or else the one above the table if it suits the role."""
        suits = role.kind == ("shares" if "股" in self.unit else "money")
        return "" if role.kind == "ratio" else find_unit(header) or (self.unit if suits else "")

    def under(self, block: Block) -> "Caption":
        """Lines across the top of the table are nearer than any above it."""
        units = [find_unit(b.bare) for b in block.banners if _UNIT_LINE.search(b.bare)]
        titles = [b for b in reversed(block.banners) if not _UNIT_LINE.match(b.bare)]
        return Caption((*titles, *self.lines), units[-1] if units else self.unit)


def read_caption(text: str, floor: int, start: int) -> Caption:
    """The caption of the table at `start`. The table before it ends at `floor`."""
    first = max(floor, start - _REACH)
    above = Piece(first, fold(text[first:start]))
    lines: list[Piece] = []
    unit = ""
    for found in reversed(list(_LINE.finditer(above.text))):
        line = above.cut(*found.span())
        if not lines and (named := _UNIT_LINE.search(line.bare)):
            unit = unit or find_unit(line.bare[named.start() :])
            if named.start() == 0:
                continue
        heading = _HEADING.fullmatch(line.bare)
        if line.text and (heading or not lines):
            lines.append(line.cut(line.text.rfind("。", 0, -1) + 1, len(line.text)))
        if heading:
            break
    return Caption(tuple(lines), unit)
