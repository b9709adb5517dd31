"""Exact numbers and ISO dates from the way that Chinese financial text writes them.

Every text given to this package must be folded first (`yaosu.prepare.clean.fold`).
"""

import re
from datetime import date

from yaosu.schema import Kind
from yaosu.values.amounts import read_amount
from yaosu.values.date_spans import find_dates, find_period
from yaosu.values.dates import read_date
from yaosu.values.units import find_unit
from yaosu.values.value import Value

__all__ = ["Value", "find_dates", "find_period", "find_unit", "read_value"]

# A span longer than this is a passage, not a value.
_LONGEST = 200
_CONTEXT = 24
# A space between digits stays: it may part two numbers.
_SPACE = re.compile(r"(?<!\d)\s|\s(?!\d)")
_NOT_SAID = re.compile(r"\W*$|不适用|n/?a|是否")
_NO = re.compile(r"否|不|非|无|未|no?$|×")


def read_value(
    kind: Kind,
    text: str,
    *,
    before: str = "",
    after: str = "",
    unit: str = "",
    today: date | None = None,
) -> Value:
    """The value of a span. Names and free text have none here: they need the original's script.

    `before` and `after` are the characters around the span, `unit` is a table header's unit, for
    a text without one, and `today` is the document's date, for a date without a year.
    """
    if kind in ("name", "text") or len(text) > _LONGEST:
        return Value()
    text, before, after = (_SPACE.sub("", s) for s in (text, before[-_CONTEXT:], after[:_CONTEXT]))
    if kind == "flag":
        return Value() if _NOT_SAID.match(text.replace("√", "是")) else Value(not _NO.match(text))
    if kind == "date":
        return read_date(text, before, after, today)
    return read_amount(kind, text, before, after, unit)
