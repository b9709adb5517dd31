"""A document's text as HTML, with its tables as tables and its spans highlighted."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby

from yaosu.document import Table

_COLOURS = 8


def colour_of(number: int) -> str:
    return f"ys-c{number % _COLOURS}"


@dataclass(frozen=True, order=True)
class Mark:
    start: int
    end: int
    label: str
    colour: str


class Markup:
    """Elements cannot overlap, so the text is cut wherever a span starts or ends.

    Each piece is one <mark>, in the colour of its shortest span and named after all of them.
    The first piece of a span has the id `{prefix}-{start}`.
    """

    def __init__(self, text: str, spans: Iterable[Mark], prefix: str) -> None:
        self._text, self._prefix = text, prefix
        self._opening: defaultdict[int, list[Mark]] = defaultdict(list)
        cuts = {0, len(text)}
        for span in sorted(set(spans)):
            self._opening[span.start].append(span)
            cuts |= {span.start, span.end}
        self._cuts = sorted(cuts)
        self._over: list[list[Mark]] = []
        over: list[Mark] = []
        for cut in self._cuts:
            over = [span for span in over + self._opening.get(cut, []) if span.end > cut]
            self._over.append(sorted(over, key=lambda span: span.end - span.start))

    def body(self, tables: Iterable[Table]) -> Iterator[str]:
        done = 0
        for table in sorted(tables, key=lambda table: table.start):
            if table.cells:
                yield from self._paragraphs(done, table.start)
                yield f'<div class="ys-grid"><table>{"".join(self._rows(table))}</table></div>'
                done = table.end
        yield from self._paragraphs(done, len(self._text))

    def _paragraphs(self, start: int, end: int) -> Iterator[str]:
        for line in self._text[start:end].splitlines(keepends=True):
            if words := line.rstrip():
                yield f"<p>{''.join(self._pieces(start, start + len(words)))}</p>"
            start += len(line)

    def _rows(self, table: Table) -> Iterator[str]:
        """HTML places a cell in the next free column, so a hole needs an empty cell."""
        ordered = sorted(table.cells, key=lambda cell: (cell.row, cell.column))
        rows = {row: list(cells) for row, cells in groupby(ordered, lambda cell: cell.row)}
        free_from: dict[int, int] = {}
        for row in range(ordered[0].row, ordered[-1].row + 1):
            yield "<tr>"
            column = 0
            for cell in rows.get(row, ()):
                holes = sum(free_from.get(c, 0) <= row for c in range(column, cell.column))
                column = cell.column + cell.columns
                free_from |= dict.fromkeys(range(cell.column, column), row + cell.rows)
                size = (("rowspan", cell.rows), ("colspan", cell.columns))
                merged = "".join(f' {name}="{n:d}"' for name, n in size if n > 1)
                yield "<td></td>" * holes
                yield f"<td{merged}>{''.join(self._pieces(cell.start, cell.end))}</td>"
            yield "</tr>"

    def _pieces(self, start: int, end: int) -> Iterator[str]:
        at = bisect_right(self._cuts, start) - 1
        while start < min(end, len(self._text)):
            stop = min(end, self._cuts[at + 1])
            words = escape(self._text[start:stop])
            if over := self._over[at]:
                title = escape("\n".join(dict.fromkeys(span.label for span in over)))
                nested = len({(span.start, span.end) for span in over}) > 1
                classes = over[0].colour + " ys-nested" * nested
                id = f' id="{self._prefix}-{start}"' if start in self._opening else ""
                words = f'<mark{id} class="{classes}" title="{title}">{words}</mark>'
            yield words
            start, at = stop, at + 1
