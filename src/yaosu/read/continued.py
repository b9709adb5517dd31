"""Tables that go on over a page break."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from yaosu.read.blocks import Box, Grid
from yaosu.read.wording import is_value, joint

_SAME_EDGE = 4.0
_HEADER_ROWS = 4
_TOTAL = re.compile(r"[合小总總共][计計]")
_COMPANY_END = re.compile(r"(?:股?份|有?限|责?任|公?司|[分支]?行){1,5}")


class OpenTable:
    """A table that the next page may add to. Only its first and last rows are looked at again."""

    def __init__(self, grid: Grid) -> None:
        self.edges, self.width, self.height = grid.edges, grid.width, grid.height
        self.boxes = list(grid.boxes)
        self.header = _first_rows(grid.boxes)
        self.last = self._last_row(range(len(self.boxes)))

    def close(self) -> Grid:
        return Grid(tuple(self.boxes))

    def extend(self, grid: Grid, nearby: str = "") -> bool:
        """Add `grid`, if it is the rest of this table. `nearby` text shows how names are spelt."""
        boxes = self._in_own_columns(grid)
        if boxes is None:
            return False
        pairs = zip(self.header, _first_rows(boxes), strict=False)
        repeated = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        boxes = [replace(b, row=b.row - repeated) for b in boxes if b.row >= repeated]
        above = {(self.boxes[i].column, self.boxes[i].columns): i for i in self.last}
        first = [box for box in boxes if box.row == 0]
        facing = [(above[b.column, b.columns], b) for b in first if (b.column, b.columns) in above]
        texts = [(self.boxes[index].text, box.text) for index, box in facing]
        split = len(facing) == len(first) > 0 and _is_split_row(texts, self.height == 1)
        if not split and not repeated and _is_new_header(texts):
            return False

        top, absorbed = self.height - split, set()
        blanks = sum(bool(above) and not below for above, below in texts)
        is_total = any(_TOTAL.search(box.text) for box in first[:2])
        for index, box in facing:
            old = self.boxes[index]
            # A cell merged over several rows has its text on one of the pages, or cut in two.
            tall = old.rows > 1 or box.rows > 1
            blank = not (old.text and box.text) and (
                tall or (blanks > 1 and not is_value(old.text))
            )
            if split or (not is_total and (blank or _is_cut(old.text, box.text, nearby))):
                self.boxes[index] = replace(
                    old,
                    text=old.text + joint(old.text, box.text) + box.text,
                    rows=top + box.rows - old.row,
                    page=old.page if old.text else box.page,
                )
                absorbed.add(box)
        known = len(self.boxes)
        self.boxes += [replace(box, row=top + box.row) for box in boxes if box not in absorbed]
        self.height = max([self.height, *(top + box.row + box.rows for box in boxes)])
        self.last = self._last_row([*self.last, *range(known, len(self.boxes))])
        return True

    def _last_row(self, indices: Sequence[int]) -> list[int]:
        return [i for i in indices if self.boxes[i].row + self.boxes[i].rows == self.height]

    def _in_own_columns(self, grid: Grid) -> list[Box] | None:
        if grid.width == self.width and (not self.edges or _may_follow(self.header, grid)):
            return list(grid.boxes)
        if not self.edges:
            return None
        # Facing pages have different margins, so edges are measured from the table's left side.
        shift = self.edges[0] - grid.edges[0]
        places = []
        for edge in grid.edges:
            distance, place = min((abs(own - edge - shift), i) for i, own in enumerate(self.edges))
            if distance > _SAME_EDGE:
                return None
            places.append(place)
        if places[-1] != len(self.edges) - 1 or len(set(places)) < len(places):
            return None
        return [
            replace(
                b, column=places[b.column], columns=places[b.column + b.columns] - places[b.column]
            )
            for b in grid.boxes
        ]


def _may_follow(header: list[list[str]], grid: Grid) -> bool:
    """Columns may be sized anew on each page, but then no other header may stand over them."""
    return _first_rows(grid.boxes)[:1] in ([], header[:1])


def _is_cut(above: str, below: str, nearby: str) -> bool:
    if not above or not below or above == below:
        return False
    if is_value(above + below):
        return not (is_value(above) and is_value(below))
    if is_value(above) or is_value(below):
        return False
    return (len(above + below) > 3 and above + below in nearby) or (
        bool(_COMPANY_END.fullmatch(below)) and not above.endswith(("司", "行"))
    )


def _first_rows(boxes: Sequence[Box]) -> list[list[str]]:
    """The rows that could be a header: those before the first number or date."""
    rows = [[b.text for b in boxes if b.row == row and b.text] for row in range(_HEADER_ROWS)]
    return list(takewhile(lambda row: row and not any(map(is_value, row)), rows))


def _is_split_row(texts: list[tuple[str, str]], in_header: bool) -> bool:
    """Whether the cells above and below the break, given in pairs, are halves of one row."""
    both = [(above, below) for above, below in texts if above and below]
    if any(is_value(a) and is_value(b) and not is_value(a + b) for a, b in both):
        return False
    if any(is_value(a + b) and not (is_value(a) and is_value(b)) for a, b in both):
        return True
    if any(is_value(below) or is_value(above) for above, below in both):
        return False
    if len(texts) == 2:
        return not texts[0][1]  # Label and value: a new label starts a new row.
    return len(both) < len(texts) or (
        in_header and not any(c.isdigit() for _, b in both for c in b)
    )


def _is_new_header(texts: list[tuple[str, str]]) -> bool:
    """Words under a row of numbers, in every column, start another table."""
    under_values = [below for above, below in texts if is_value(above)]
    words = all(len(below) > 1 and not any(map(str.isdigit, below)) for below in under_values)
    return len(under_values) > 1 and words and all(below for _, below in texts)
