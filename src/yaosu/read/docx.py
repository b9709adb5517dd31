"""Word files, as they read with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO
from xml.etree.ElementTree import Element, fromstring

from yaosu.document import Document
from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.archive import open_zip
from yaosu.read.blocks import Block, Box, Grid, Paragraph, compose
from yaosu.read.wording import HEADER, close_up, tidy, unwrap

# Deleted text, formatting (which has tab stops), and the second copy of each text box.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "rt", "Fallback"}
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(stream: IO[bytes]) -> Document:
    with open_zip(stream, limits.OFFICE_BYTES) as package:

        def part(name: str) -> list[Block]:
            limits.MARKUP_BYTES.check(package.getinfo(name).file_size)
            return list(_blocks(fromstring(package.read(name))))

        names = sorted(package.namelist())
        main = next((name for name in names if name.startswith("word/document")), None)
        if not main:
            raise InputError("not a Word file: it has no document part; check its extension")
        body = part(main)
        headers = [
            block for name in names if name.startswith("word/header") for block in part(name)
        ]
        notes = [
            b
            for name in names
            if name in ("word/footnotes.xml", "word/endnotes.xml")
            for b in part(name)
        ]
    opening = _texts(body[:3])
    stock = [t for t in _texts(headers) if HEADER.search(t) and not any(t in o for o in opening)]
    return compose([*map(Paragraph.of, stock[:1]), *body, *notes])


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _texts(blocks: list[Block]) -> list[str]:
    return [block.runs[0].text for block in blocks if isinstance(block, Paragraph)]


def _find(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, through content controls and other wrappers."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) not in _UNSEEN:
            yield from _find(child, *names)


def _blocks(parent: Element, *, tables: bool = True) -> Iterator[Block]:
    for element in _find(parent, "p", "tbl"):
        if _name(element) == "p":
            lines = map(tidy, "".join(_characters(element)).split("\n"))
            yield from (Paragraph.of(close_up(line, keep_gaps=True)) for line in lines if line)
        elif tables and (grid := _grid(element)).width > 1 and len(grid.boxes) > 1:
            yield grid
        else:
            yield from _blocks(element, tables=False)


def _characters(paragraph: Element) -> Iterator[str]:
    for element in _find(paragraph, "t", "p", *_MARKS):
        if _name(element) == "p":
            yield from ("\n", *_characters(element), "\n")
        else:
            yield _MARKS.get(_name(element)) or (element.text or "").replace("\n", " ")


def _setting(element: Element, path: str) -> str | None:
    """A property's value: None if the property is absent, and empty if it has no value."""
    found = element.find(path)
    return None if found is None else next(iter(found.attrib.values()), "")


def _grid(table: Element) -> Grid:
    boxes: list[Box] = []
    above: dict[int, int] = {}
    slots = 0
    rows = (row for row in _find(table, "tr") if row.find("{*}trPr/{*}del") is None)
    for row, cells in enumerate(rows):
        column = max(0, int(_setting(cells, "{*}trPr/{*}gridBefore") or 0))
        for cell in _find(cells, "tc"):
            width = max(1, int(_setting(cell, "{*}tcPr/{*}gridSpan") or 1))
            limits.TABLE_CELLS.check(max(slots := slots + width, column))
            text = unwrap(_texts(list(_blocks(cell, tables=False))))
            if _setting(cell, "{*}tcPr/{*}vMerge") in ("", "continue") and column in above:
                first = boxes[above[column]]
                boxes[above[column]] = replace(first, rows=row + 1 - first.row)
            else:
                above[column] = len(boxes)
                boxes.append(Box(text, row, column, 1, width))
            column += width
    return Grid(tuple(boxes))
