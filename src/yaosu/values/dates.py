"""ISO dates, at the precision that the text has: 2018, 2018-05 or 2018-05-21."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from yaosu.values.date_spans import WrittenDate, is_range, loose_dates, written_dates
from yaosu.values.value import Value

_OPEN_ENDED = re.compile(
    "解除|解质|解押|解冻|办理|为止|[购赎]回|清偿|还清|长期|无固定|无期限|不定期|至今"
)
_NEVER = 9999  # the share registry's end year for a pledge without a term
_YEARS_AWAY = {"今": 0, "本": 0, "去": -1, "上": -1, "前": -2, "明": 1}
_DAYS_AWAY = {"今[日天]|本?公告(?:披露|发布|出具)?之?日$": 0, "昨[日天晚]": -1, "明[日天]": 1}
_AHEAD = re.compile("将|拟|计划|预计|定于")
_AND = re.compile("[、,和及与 ]?")
_LAST_YEAR_NAMED = re.compile(r".*((?:19|20)\d\d)年")
_PARTS_OF_YEAR = {
    "上半年": (1, 6),
    "下半年": (7, 12),
    "前[三3]季": (1, 9),
    "[一1]季|q1": (1, 3),
    "[二2]季|q2": (4, 6),
    "[三3]季|q3": (7, 9),
    "[四4]季|q4": (10, 12),
}
_MONTHS = re.compile(r"(?<![\d月])(\d{1,2})([-至到~]\d{1,2}月)")


@dataclass(frozen=True)
class _Day:
    year: int
    month: int | None
    day: int | None
    inferred: bool = False

    def iso(self) -> str | None:
        try:
            whole = date(self.year, self.month or 1, self.day or 1).isoformat()
        except ValueError:
            return None
        return whole[: 10 if self.day else 7 if self.month else 4]


def read_date(text: str, before: str, after: str, today: date | None) -> Value:
    text = _MONTHS.sub(r"\1月\2", text)
    if text[-1:].isdecimal() and after[:1] in ("年", "月", "日", "号"):
        text += after[0]
    days = _days(text, before, today)
    if not days:
        return _without_a_date(text, today)
    first, last = days[0], days[-1]
    if first and first.year == _NEVER:
        return Value(qualifier="open_ended")
    if not first or not first.iso():
        return Value()
    until = last.iso() if last and last != first and last.year != _NEVER else None
    if not until and re.search("[至到]", text) and _OPEN_ENDED.search(text):
        return Value(first.iso(), qualifier="open_ended")
    return Value(first.iso(), None, until, "year_inferred" if first.inferred else None)


def _days(text: str, before: str, today: date | None) -> list[_Day | None]:
    """The dates in `text`. They are read on from `before`, which may hold their year."""
    if before[-1:].isdecimal() and text[:1].isdecimal():
        before += "|"  # digits glued in front must not change the month: 0.51 + 2月3日
    line = before + text
    written = written_dates(line, 0, len(line))
    if not written or written[-1].end <= len(before):
        return _years(text, before, today)
    days: list[_Day | None] = []
    for at, one in enumerate(written):
        earlier = days[-1] if at and _follows(line, written[at - 1], one) else None
        later = next((w for w in written[at + 1 : at + 2] if is_range(line, one, w)), None)
        days.append(_resolve(one, earlier, later, line[: one.start], today))
    return [day for day, one in zip(days, written, strict=True) if one.end > len(before)]


def _follows(line: str, first: WrittenDate, second: WrittenDate) -> bool:
    return is_range(line, first, second) or bool(_AND.fullmatch(line, first.end, second.start))


def _years(text: str, before: str, today: date | None) -> list[_Day | None]:
    """A year, or a quarter or half of one, which is the range of its months."""
    written = loose_dates(text)
    months = next((m for part, m in _PARTS_OF_YEAR.items() if re.search(part, text)), None)
    if not months:
        return [_resolve(one, None, None, before, today) for one in written]
    year = written[0].year if written else None
    first = _resolve(WrittenDate(0, 0, year, months[0], None), None, None, before, today)
    return [first, first and _Day(first.year, months[1], None)]


def _resolve(
    one: WrittenDate, earlier: _Day | None, later: WrittenDate | None, lead: str, today: date | None
) -> _Day | None:
    year, month, day = one.year, one.month, one.day
    if isinstance(year, int):
        return _Day(year, month, day)
    if year in _YEARS_AWAY:
        return _Day(today.year + _YEARS_AWAY[year], month, day, inferred=True) if today else None
    if year:  # 同年, 当年 and 次年 count from a year in the text, not from the document's date
        named = _LAST_YEAR_NAMED.match(lead)
        return _Day(int(named[1]) + (year == "次"), month, day) if named else None
    if earlier:
        month = month or earlier.month
        turned = (month or 0) < (earlier.month or 0)
        return _Day(earlier.year + turned, month, day, earlier.inferred)
    if month and later and isinstance(later.year, int):
        return _Day(later.year - (month > (later.month or 12)), month, day)
    if month and today:
        return _Day(_nearest_year(month, today, bool(_AHEAD.search(lead))), month, day, True)
    return None


def _nearest_year(month: int, today: date, ahead: bool) -> int:
    """12月28日 in January is last year's. 1月5日 in December is next year's only in a plan."""
    if ahead:
        return today.year + (month < today.month - 6)
    return today.year - (month > today.month + 3)


def _without_a_date(text: str, today: date | None) -> Value:
    for word, away in _DAYS_AWAY.items():
        if today and re.search(word, text) and date.min < today < date.max:
            return Value((today + timedelta(away)).isoformat(), qualifier="year_inferred")
    return Value(qualifier="open_ended" if _OPEN_ENDED.search(text) else None)
