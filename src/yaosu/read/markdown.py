"""Markdown stays as typed, so that `*ST` keeps its star. Only its tables are rewritten."""

import re
from collections.abc import Iterator

from yaosu.document import Document
from yaosu.read import limits
from yaosu.read.blocks import Block, Box, Grid, Paragraph, compose
from yaosu.read.wording import unwrap

_BAR = re.compile(r"(?<!\\)\|")
_DASHES = re.compile(r":?-+:?")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


def read_markdown(text: str) -> Document:
    limits.CHARACTERS.check(len(text))
    return compose(_blocks(text.split("\n")))


def _blocks(lines: list[str]) -> Iterator[Block]:
    at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if "|" in line and end < len(lines) and _is_divider(lines[end]):
            while end < len(lines) and "|" in lines[end]:
                end += 1
            limits.TABLE_CELLS.check((end - at) * line.count("|"))
            rows = map(_cells, [line, *lines[at + 2 : end]])
            yield Grid(tuple(Box(c, r, i) for r, row in enumerate(rows) for i, c in enumerate(row)))
        elif line.startswith(("<table", "<html")) and "</table>" in line:
            # PDF-to-Markdown converters write a table with merged cells as one line of HTML.
            from yaosu.read.html import fragment_blocks

            yield from fragment_blocks(line)
        else:
            yield Paragraph.of(line)
        at = end


def _is_divider(line: str) -> bool:
    return "|" in line and "-" in line and all(map(_DASHES.fullmatch, _cells(line)))


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [unwrap(_BREAK.split(c.replace("\\|", "|").replace("**", ""))) for c in cells]
