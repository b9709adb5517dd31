"""The model's copy cut into sentences, less a filing's boilerplate."""

import re
from collections.abc import Iterable, Iterator

from yaosu.prepare.clean import ROW, Copy

Span = tuple[int, int]

CLAUSE_LIMIT = 160

_STOP = re.compile(r'[。!?]+["\')]*')
# A question mark in a filing, or between two letters of a name, is a character lost in copying.
_FULL_STOP = re.compile(r'。+["\')]*')
_CLAUSE_END = re.compile(rf"[;{ROW}]|(?<!\d),|,(?!\d)")
_BOILERPLATE = re.compile(
    r"本?(?:公司|行)[及其、的董事会监全体成员和高级管理人与相关股东]{2,28}保证[^。]{0,40}?"
    r"(?:真实|虚假)(?:[^。]{0,160}(?:遗漏|[带律]责任))。*"
    r"|香港(?:交易及结算所|联合交易所)[^。]{0,50}概不负责[^。]{0,120}责任。"
    r"|(?:证券|股票)代码:\d{6}|公告编号:临?\d{4}-\d{1,4}"
)


def plain_sentences(copy: Copy, skipped: Iterable[Span]) -> list[Span]:
    """A line break ends a sentence here: headlines have no full stop."""
    stops = [stop.end() for stop in _STOP.finditer(copy.text) if stop[0] != "?"]
    return list(_between(stops + copy.line_starts, skipped, len(copy.text)))


def filing_sentences(copy: Copy, skipped: Iterable[Span]) -> list[Span]:
    """Line breaks are ignored, as copies of filings wrap anywhere. Long sentences are parted."""
    stops = [stop.end() for stop in _FULL_STOP.finditer(copy.text)]
    dropped = [*skipped, *(found.span() for found in _BOILERPLATE.finditer(copy.text))]
    sentences = _between(stops, dropped, len(copy.text))
    return [clause for sentence in sentences for clause in _clauses(copy.text, *sentence)]


def _between(stops: list[int], dropped: Iterable[Span], length: int) -> Iterator[Span]:
    at = 0
    for start, end in sorted([*((stop, stop) for stop in stops), *dropped, (length, length)]):
        if start > at:
            yield at, start
        at = max(at, end)


def _clauses(text: str, start: int, end: int) -> Iterator[Span]:
    if end - start > CLAUSE_LIMIT:
        last = start
        for mark in [*(found.end() for found in _CLAUSE_END.finditer(text, start, end)), end]:
            if mark - start > CLAUSE_LIMIT and last > start:
                yield start, last
                start = last
            last = mark
    yield start, end
