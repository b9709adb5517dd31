"""Where dates and periods stand in a text, and the parts that each date names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from yaosu.document import Span
from yaosu.values.numerals import read_number

_ONES = "一二三四五六七八九"
_YEAR = rf"(?:19|20)\d\d|9999|(?:二 ?[〇零0oοо]|一九)(?: ?[〇零0oοо{_ONES}]){{2}}"
_MONTH = "1[0-2]|0?[1-9]"
_WRITTEN_MONTH = rf"{_MONTH}|十[一二]?|[{_ONES}元]"
# In a flattened table the next date follows at once: 2019/1/32019/5/6 is the 3rd.
_DAY = r"[1-9](?=(?:19|20)\d\d[-/.年])|3[01]|[12]\d|0?[1-9]"
_WRITTEN_DAY = rf"3[01]|[12]\d|0?[1-9]|[二三]?十[{_ONES}]?|廿[{_ONES}]?|[{_ONES}]"
_RELATIVE_YEAR = "(?:[今本去上明同当次]|(?<![此之目日年])前)(?=年)"
_SPELLINGS = [
    rf"(?:({_YEAR}|{_RELATIVE_YEAR}|(?<![\d.])[0-2]\d) ?年{{1,2}} ?)?({_WRITTEN_MONTH}) ?月"
    rf"(?: ?(?:({_WRITTEN_DAY}) ?[日号]|({_DAY})(?![\d.,%万亿股元个名人家月]))|份)?",
    rf"((?:19|20)\d\d|9999) ?[-/.] ?({_MONTH}) ?[-/.] ?({_DAY})(?:日)?()",
    r"(?<![\d,.])(20[0-4]\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(?![\d股元万号]|[,.]\d)()",
]
_DATE = re.compile("|".join(_SPELLINGS))
# Too little to be a date anywhere, but enough at the end of a range: 至23日, 2018.1.3-1.5.
_SHORT_END = re.compile(
    rf"()()({_WRITTEN_DAY}) ?[日号]|()({_MONTH})[/.-]({_DAY})(?![\d%]|[.,]\d)",
)
_YEAR_ALONE = re.compile(rf"({_YEAR}|{_RELATIVE_YEAR})(?: ?年|$|(?=q[1-4]|[-至到和]))")
_YEAR_AND_MONTH = re.compile(rf"((?:19|20)\d\d)[-/.]({_MONTH})()(?![\d/.-])")
_HOUR = r"(?:[上下]午|晚间?)?(?:\d{1,2}[时点](?:\d{1,2}分)?)?"
_TO = re.compile(rf"{_HOUR}(?:\(含\w{{0,2}}\))?(?:起|开始)?,? ?(?:-*[至到]-*|-+|~) ?")
# A date is at most this long, with the words that join it to the next.
_REACH = 40


@dataclass(frozen=True)
class WrittenDate:
    """`year` is a number, a word such as 去 (of 去年), or None where it is left out."""

    start: int
    end: int
    year: int | str | None
    month: int | None
    day: int | None


def find_dates(text: str) -> Iterator[Span]:
    """The spans of the dates that name at least a month."""
    return (found.span() for found in _DATE.finditer(text))


def find_period(text: str, start: int, end: int) -> tuple[Span, Span] | None:
    """The two ends of the range of dates that `text[start:end]` is an end of, or spans."""
    dates = written_dates(text, max(0, start - _REACH), end + _REACH)
    for first, last in pairwise(dates):
        if first.start < end and start < last.end and is_range(text, first, last):
            return (first.start, first.end), (last.start, last.end)
    return None


def is_range(text: str, first: WrittenDate, last: WrittenDate) -> bool:
    return bool(_TO.fullmatch(text, first.end, last.start))


def written_dates(text: str, start: int, end: int) -> list[WrittenDate]:
    """The dates that name a month, and the short ends of ranges."""
    dates = []
    while found := _DATE.search(text, start, end):
        dates.append(_parts(found))
        to = _TO.match(text, found.end(), end)
        if to and not _DATE.match(text, to.end(), end):
            short = _SHORT_END.match(text, to.end(), end)
            dates += [_parts(short)] if short else []
        start = dates[-1].end
    return dates


def loose_dates(text: str) -> list[WrittenDate]:
    """What counts as a date only in a span known to be one: 2018.5, 2018年, 2018, 去年."""
    if months := [_parts(found) for found in _YEAR_AND_MONTH.finditer(text)]:
        return months
    return [WrittenDate(*y.span(), _year(y[1]), None, None) for y in _YEAR_ALONE.finditer(text)]


def _parts(found: re.Match[str]) -> WrittenDate:
    # Each spelling has its groups in the order year, month, day.
    assert found.lastindex
    size = 4 if found.re is _DATE else 3
    first = (found.lastindex - 1) // size * size
    year, month, *days = found.groups("")[first : first + size]
    return WrittenDate(*found.span(), _year(year), _small(month), _small("".join(days)))


def _year(text: str) -> int | str | None:
    if len(text) == 2:
        return 2000 + int(text)
    return text if len(text) == 1 else _small(text)


def _small(text: str) -> int | None:
    number = read_number(text.replace("廿", "二十").replace("元", "一"))
    return int(number) if number else None
