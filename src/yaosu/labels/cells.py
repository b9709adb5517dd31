"""A sheet's cell, found in its text, also after Excel has made a number or a date of it."""

import re
from decimal import Decimal

from yaosu.prepare.clean import Copy, clean
from yaosu.values.date_spans import written_dates

_Span = tuple[int, int]

_ADVICE = "copy it as the text has it, into a cell formatted as text"
_SEVERAL = re.compile("[；;、\n]")
_NUMBER = re.compile(r"(-?)((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)(%?)")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?e[-+]\d\d")
_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?: 0?0:00(?::00)?)?")


def fillers(cell: object, copy: Copy) -> list[str]:
    """What the cell names, as the text spells it. ValueError says why there is nothing."""
    # Excel keeps 15 digits: 12.35% may come back as 0.12350000000000001.
    written = f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
    retyped = not isinstance(cell, str)
    if whole := _find(written, copy, retyped):
        return [whole]
    parts = {part: _find(part, copy, retyped) for part in _SEVERAL.split(written) if part.strip()}
    if not parts or not all(parts.values()):
        missing = next((part.strip() for part, found in parts.items() if not found), written)
        raise ValueError(f"{missing!r} is not in the text; {_ADVICE}")
    return list(dict.fromkeys(parts.values()))


def _find(written: str, copy: Copy, retyped: bool) -> str:
    wanted = clean(written).text
    if _EXPONENT.fullmatch(wanted):
        wanted = f"{Decimal(wanted):f}"
    if number := _NUMBER.fullmatch(wanted):
        span = _number(number, copy.text, retyped)
    else:
        span = _literal(wanted, copy.text) or _date(wanted, copy.text)
    return copy.original[slice(*copy.to_original(*span))] if span else ""


def _literal(wanted: str, text: str) -> _Span | None:
    """5万元 is not in 25万元."""
    before = r"(?<!\d)(?<!\d\.)" if wanted[:1].isdigit() else ""
    after = r"(?!\d)" if wanted[-1:].isdigit() else ""
    found = re.search(before + re.escape(wanted) + after, text)
    return found.span() if found and wanted else None


def _value(number: re.Match[str]) -> Decimal:
    return Decimal(number[2].replace(",", "")) / (100 if number[3] else 1)


def _number(wanted: re.Match[str], text: str, retyped: bool) -> _Span | None:
    """A dash before a number is its sign only if the cell has one: it may close a range."""
    signed, value = bool(wanted[1]), _value(wanted)
    same: dict[str, _Span] = {}
    for found in _NUMBER.finditer(text):
        start = found.start(1 if signed else 2)
        if found[1] or not signed:
            if _value(found) == value and (found[3] or not wanted[3]):
                same.setdefault(text[start : found.end()], (start, found.end()))
            elif not retyped and text[start : found.end(2)] == wanted[0]:
                same.setdefault(wanted[0], (start, found.end(2)))
    if len({spelling.endswith("%") for spelling in same}) > 1 and (
        retyped or wanted[0] not in same
    ):
        raise ValueError(f"{wanted[0]} could be {' or '.join(same)}; {_ADVICE}")
    return same.get(wanted[0]) or next(iter(same.values()), None)


def _date(wanted: str, text: str) -> _Span | None:
    """Excel adds this year to 3月5日, and the first day to 2024年3月."""
    if not (parts := _DATE.fullmatch(wanted)):
        return None
    year, month, day = map(int, parts.groups())
    spans: dict[tuple[int | None, int | None], _Span] = {}
    for date in written_dates(text, 0, len(text)):
        if date.month == month:
            stated = date.year if isinstance(date.year, int) else None
            spans.setdefault((stated, date.day), (date.start, date.end))
    whole_month = spans.get((year, None)) if day == 1 else None
    return spans.get((year, day)) or spans.get((None, day)) or whole_month
