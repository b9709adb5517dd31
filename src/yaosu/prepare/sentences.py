"""The model's copy cut into sentences, less a filing's boilerplate."""

import re
from collections.abc import Iterable, Iterator

from yaosu.document import Span
from yaosu.prepare.clean import ROW, Copy

# A longer sentence is parted at its commas: in a filing, so that the filter can skip some of it.
_FILING_LIMIT, _PLAIN_LIMIT = 160, 500
# Text with no punctuation at all is cut here, to keep time and memory in proportion to it.
_HARD_LIMIT = 2000

_STOP = re.compile(r'[。!?]+["\')]*')
# A question mark in a filing, or between two letters of a name, is a character lost in copying.
_FULL_STOP = re.compile(r'。+["\')]*')
_CLAUSE_END = re.compile(rf"[;{ROW}]|(?<!\d),|,(?!\d)")
_BOILERPLATE = re.compile(
    r"(?:本公司及)?本?(?:公司|行)[及其、的董事会监全体成员和高级管理人与相关股东]{2,28}保证[^。]{0,40}?"
    r"(?:真实|虚假)(?:[^。]{0,160}(?:遗漏|[带律]责任))。*"
    r"|香港(?:交易及结算所|联合交易所)[^。]{0,50}概不负责[^。]{0,120}责任。"
    r"|(?:证券|股票)代码:\d{6}|公告编号:临?\d{4}-\d{1,4}"
    # The NEEQ's form has a field for the holder's earlier pledges, which are not news.
    r"|曾经的?股[权份]\w{2}情况(?:(?![二三四五]、|备查文件|股东姓名|特此公告).){0,3000}"
)


def plain_sentences(copy: Copy, skipped: Iterable[Span]) -> list[Span]:
    """A line break ends a sentence here: headlines have no full stop."""
    stops = [stop.end() for stop in _STOP.finditer(copy.text) if stop[0] != "?"]
    sentences = _between(stops + copy.line_starts, skipped, len(copy.text))
    return [part for sentence in sentences for part in _parted(copy.text, *sentence, _PLAIN_LIMIT)]


def filing_sentences(copy: Copy, skipped: Iterable[Span]) -> list[Span]:
    """Line breaks are ignored, as copies of filings wrap anywhere."""
    stops = [stop.end() for stop in _FULL_STOP.finditer(copy.text)]
    dropped = [*skipped, *(found.span() for found in _BOILERPLATE.finditer(copy.text))]
    sentences = _between(stops, dropped, len(copy.text))
    return [part for sentence in sentences for part in _parted(copy.text, *sentence, _FILING_LIMIT)]


def _between(stops: list[int], dropped: Iterable[Span], length: int) -> Iterator[Span]:
    at = 0
    for start, end in sorted([*((stop, stop) for stop in stops), *dropped, (length, length)]):
        if start > at:
            yield at, start
        at = max(at, end)


def _parted(text: str, start: int, end: int, limit: int) -> Iterator[Span]:
    if end - start > limit:
        last = start
        for mark in [*(found.end() for found in _CLAUSE_END.finditer(text, start, end)), end]:
            if mark - start > limit and last > start:
                yield start, last
                start = last
            while mark - start > _HARD_LIMIT:
                yield start, start + _HARD_LIMIT
                start += _HARD_LIMIT
            last = mark
    yield start, end
