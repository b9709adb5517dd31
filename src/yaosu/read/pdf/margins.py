"""Page headers, footers and numbers, which would otherwise land in the middle of a sentence."""

import re
from collections import Counter
from dataclasses import dataclass

from yaosu.read.pdf.grid import Placed
from yaosu.read.pdf.page import Line
from yaosu.read.wording import HEADER, PAGE_NUMBER, SENTENCE_END

_MARGIN = 0.13
_DEPTH = 3
_COUNTER = re.compile(r"^\d{1,4} | \d{1,4}$|第\d{1,4}[页頁]|\d{1,4} ?/ ?\d{1,4}$")


@dataclass(frozen=True)
class Page:
    """Lines and tables from top to bottom."""

    top: float
    bottom: float
    items: list[Line | Placed]


def strip_margins(pages: list[Page]) -> list[list[Line | Placed]]:
    """The first page keeps its header, which names the stock and the announcement."""
    seen = Counter(key for page in pages for key in {_key(line) for line in _outer(page)})
    kept = []
    for page in pages:
        dropped = []
        for from_top, lines in ((True, page.items), (False, page.items[::-1])):
            for line in lines[:_DEPTH]:
                if not isinstance(line, Line):
                    break
                numbered = PAGE_NUMBER.fullmatch(line.text) and _depth(line, page) < 1.5 * _MARGIN
                running = _depth(line, page) < _MARGIN and (
                    (
                        seen[_key(line)] > max(1, len(pages) // 4)
                        and not SENTENCE_END.search(line.text)
                    )
                    or (from_top and HEADER.match(line.text) and seen[_key(line)] > 1)
                    or (from_top and _is_said_in(line, pages[0]))
                )
                if not (numbered or running):
                    break
                if numbered or page is not pages[0] or not from_top or _is_said_in(line, page):
                    dropped.append(line)
        kept.append([item for item in page.items if not any(item is line for line in dropped)])
    return kept


def _depth(line: Line, page: Page) -> float:
    return min(line.middle - page.top, page.bottom - line.middle) / max(1, page.bottom - page.top)


def _outer(page: Page) -> list[Line]:
    ends = [*page.items[:_DEPTH], *page.items[-_DEPTH:]]
    return [line for line in ends if isinstance(line, Line) and _depth(line, page) < _MARGIN]


def _key(line: Line) -> str:
    return _COUNTER.sub("", line.text).replace(" ", "")


def _is_said_in(line: Line, first: Page) -> bool:
    """Whether a header only repeats a part of the first page's own, such as the number."""
    others = (o for o in first.items[: 2 * _DEPTH] if isinstance(o, Line) and o is not line)
    return bool(HEADER.match(line.text)) and any(
        _key(line) in _key(other) and (_key(line) != _key(other) or other.page < line.page)
        for other in others
    )
