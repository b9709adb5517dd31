"""Web pages, and filings that a converter has turned from PDF into HTML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from yaosu.document import Document
from yaosu.read import limits
from yaosu.read.blocks import Block, Box, Grid, Paragraph, Run, compose
from yaosu.read.continued import OpenTable
from yaosu.read.wording import (
    HEADER,
    ITEM,
    LABEL,
    PAGE_NUMBER,
    SENTENCE_END,
    close_up,
    is_open_title,
    is_title_end,
    joint,
    tidy,
    unwrap,
)

_UNSEEN = {"head", "script", "style", "noscript", "template", "svg", "select", "iframe", "rt"}
_BREAKS = re.compile(
    "p|div|br|hr|h[1-6]|li|ul|ol|d[ltd]|t[rdh]|table|caption|pre|blockquote|center|address"
    "|section|article|header|footer|nav|aside|main|figure|figcaption|form"
)
_NESTING = re.compile(r"<(/?)(?:div|span|font|[biu]|[uod]l|section|center|blockquote)\b", re.I)
_SOURCE_BREAK = re.compile(r"[\r\n]+")
_FULL_LINE = 25
_IN_SENTENCE = re.compile(r"，|[、。（“《].*[^）》”]$|[为约的和及]$")
_SIGN_OFF = re.compile(
    r"(?=特此公告)|(?<=特此公告。)|(?<=董事会|限公司) ?(?=[\w○]{4}年\w{1,2}月\w{1,3}日$)"
)


def read_html(markup: str) -> Document:
    tree = _parse(markup)
    blocks = list(_blocks(tree.root)) if tree.root else []
    if converted := tree.css_first("div[type=pdf]"):
        title = tidy(converted.attributes.get("title") or "")
        return replace(
            compose(_mended(_signed_off(blocks))), meta={"title": title} if title else {}
        )
    return compose(blocks)


def _parse(markup: str) -> LexborHTMLParser:
    # By the HTML standard a new block looks through every open tag, so depth costs its square.
    limits.OPEN_TAGS.check(sum(-1 if tag[1] else 1 for tag in _NESTING.finditer(markup)))
    return LexborHTMLParser(markup)


def fragment_blocks(markup: str) -> Iterator[Block]:
    if root := _parse(markup).root:
        yield from _blocks(root)


def _blocks(root: LexborNode, *, tables: bool = True) -> Iterator[Block]:
    # An explicit stack, because old pages leave thousands of tags unclosed. None ends a line.
    stack: list[LexborNode | None] = [None, root]
    pieces: list[str] = []
    while stack:
        node = stack.pop()
        if node is None:
            lines = _SOURCE_BREAK.split("".join(pieces))
            if text := _one_line(lines):
                yield Paragraph.of(text)
            pieces = []
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif not node.is_element_node or node.tag in _UNSEEN:
            continue
        elif _BREAKS.fullmatch(node.tag or "") and pieces:
            stack += [node, None]
        elif node.tag == "pre":
            yield from map(Paragraph.of, filter(None, map(tidy, node.text().splitlines())))
        elif tables and node.tag == "table" and (grid := _grid(node)):
            for caption in _children(node, "caption"):
                yield from _blocks(caption, tables=False)
            yield grid
        else:
            # The converter keeps a section's heading nowhere but in this attribute.
            if node.tag == "div" and node.attributes.get("type") == "paragraph":
                yield from map(
                    Paragraph.of, filter(None, [tidy(node.attributes.get("title") or "")])
                )
            if _BREAKS.fullmatch(node.tag or ""):
                stack.append(None)
            stack += reversed(list(node.iter(include_text=True)))


def _one_line(lines: list[str]) -> str:
    """A line break in the source is no space between Chinese characters; a typed space is."""
    closed = (close_up(tidy(line), keep_gaps=True).replace(" ", "\0") for line in lines)
    return close_up(" ".join(filter(None, closed))).replace("\0", " ")


def _children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def _grid(table: LexborNode) -> Grid | None:
    """None for a table that only lays the page out."""
    parts = _children(table, "thead", "tbody") + _children(table, "tfoot")
    rows = [_children(row, "td", "th") for part in parts for row in _children(part, "tr")]
    if all(len(row) < 2 for row in rows) or any(c.css_first("table, h1") for r in rows for c in r):
        return None
    boxes: list[Box] = []
    taken: set[tuple[int, int]] = set()
    slots = 0
    for row, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while (row, column) in taken:
                column += 1
            height = min(_span(cell, "rowspan") or len(rows), len(rows) - row)
            width = min(_span(cell, "colspan") or 1, 1000)
            limits.TABLE_CELLS.check(slots := slots + height * width)
            taken.update((row + r, column + c) for r in range(1, height) for c in range(width))
            blocks = _blocks(cell, tables=False)
            text = unwrap([b.runs[0].text for b in blocks if isinstance(b, Paragraph)])
            boxes.append(Box(text, row, column, height, width))
            column += width
    return Grid(tuple(boxes)) if any(box.text for box in boxes) else None


def _span(cell: LexborNode, name: str) -> int:
    given = (cell.attributes.get(name) or "").strip()
    return int(given[:7]) if given.isdecimal() else 1


def _mended(blocks: Iterable[Block]) -> Iterator[Block]:
    """A converted PDF still has its page numbers, and its paragraphs and tables are cut there."""
    runs: list[Run] = []
    table: OpenTable | None = None
    for block in blocks:
        text = block.runs[0].text if isinstance(block, Paragraph) else ""
        if PAGE_NUMBER.fullmatch(text) or (
            table and isinstance(block, Grid) and table.extend(block)
        ):
            continue
        if runs and text and _is_cut(runs[-1].text, text):
            runs.append(Run(joint(runs[-1].text, text) + text))
            continue
        if table or runs:
            yield table.close() if table else Paragraph(tuple(runs))
        table = OpenTable(block) if isinstance(block, Grid) else None
        runs = [Run(text)] if text else []
    if table or runs:
        yield table.close() if table else Paragraph(tuple(runs))


def _is_cut(before: str, after: str) -> bool:
    if any(start.match(after) for start in (ITEM, LABEL, HEADER)) or SENTENCE_END.search(before):
        return False
    if HEADER.search(before) and "，" not in before:
        return False
    if is_open_title(before):
        return is_title_end(after)
    return (
        len(before) >= _FULL_LINE
        and not is_title_end(before)
        and bool(_IN_SENTENCE.search(before[-100:]))
    )


def _signed_off(blocks: list[Block]) -> Iterator[Block]:
    """The converter runs the closing words, the signature and the date together."""
    for block in blocks:
        if isinstance(block, Paragraph):
            lines = (line.strip() for line in _SIGN_OFF.split(block.runs[0].text))
            yield from map(Paragraph.of, filter(None, lines))
        else:
            yield block
