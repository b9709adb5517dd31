"""Share counts, money, prices, ratios and head counts, with their units, ranges and bounds."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from yaosu.events import Qualifier
from yaosu.schema import Kind
from yaosu.values.numerals import SCALES, WRITTEN, read_number
from yaosu.values.units import CURRENCIES, CURRENCY, UNIT, UNITS
from yaosu.values.value import Value

_FIGURE = re.compile(
    rf"(?:\d+(?:(?: ?[,.] ?| )\d+)*|[{WRITTEN}{SCALES}]|点(?=[{WRITTEN}])|[余多](?=[{SCALES}]))+"
)
_UNIT = re.compile(rf" ?(?P<more>[余多])?(?P<unit>{UNIT})?\(?(?P<currency>{CURRENCY})?")
_CHANGE = re.compile(rf"元零?(?:([{WRITTEN}\d])角)?零?(?:([{WRITTEN}\d])分)?")
_LEFT_OUT_SCALE = re.compile(rf"[余多]?[{SCALES}]+(?=[余多]|{UNIT}|\W|$)")
_ENDING_SCALE = re.compile(r"[百千]?[万亿]+$")
_CURRENCY_BEFORE = re.compile(rf"(?<![\d万亿])({CURRENCY})(?:不?超过?|约|为)?$")
_RANGE = re.compile(rf"(?:{UNIT})?(?:\(含\w{{0,2}}\))? ?(?:至|到|-+|~) ?(?:{CURRENCY})?")
_FRACTION = re.compile(rf"([{WRITTEN}{SCALES}]+)分之([\d.点{WRITTEN}{SCALES}]+)")
_WORD_RATIOS = {"全部": "100%", "一半": "50%", "半数": "50%"}
_SEVERAL = re.compile(f"(?<=数)[{SCALES}]")
_NOT_A_FIGURE = re.compile("年|月|日(?![元圆])|个(?!百分点)|期|致|审|次|笔|季")

_AT_MOST = "[不未]得?(?:超过?|高于|多于|大于)|至多|最多|上限|不[到足]"
_AT_LEAST = "不得?(?:低于|少于|小于)|至少|下限|超过"
# What may stand between a bound and its figure: 不超过公司总股本的2%, 约合人民币64亿元.
_BETWEEN = (
    rf"(?:\(含\)|{CURRENCY}|[为合达: ]|占?\w{{0,9}}(?:股本|总数|股份|公司)(?:比例)?[的为]?)*$"
)
_BOUNDS: dict[Qualifier, tuple[re.Pattern[str], re.Pattern[str]]] = {
    "at_most": (
        re.compile(rf"(?:{_AT_MOST}|(?<!不)(?<!不得)[低少]于){_BETWEEN}"),
        re.compile("以[下内]"),
    ),
    "at_least": (
        re.compile(rf"(?:{_AT_LEAST}){_BETWEEN}|(?:[超逾]|[高多]于)(?:{CURRENCY})?$"),
        re.compile("[以之]上"),
    ),
    "about": (
        re.compile(rf"(?<![合签违履要预解契纽])约{_BETWEEN}|(?:近|估计|几乎)(?:{CURRENCY})?$"),
        re.compile("左右|上下"),
    ),
}
_DEFAULT_UNITS = {"shares": "股", "money": "元", "price": "元", "ratio": "%"}


@dataclass(frozen=True)
class _Figure:
    """A number at `start:end`; `stop` is where its unit ends."""

    start: int
    end: int
    stop: int
    number: Decimal | None
    scale: str
    unit: str
    more: bool


def read_amount(kind: Kind, text: str, before: str, after: str, header_unit: str) -> Value:
    if kind == "ratio":
        text = _as_per_cent(text)
    if left_out := _LEFT_OUT_SCALE.match(after):
        text, after = text + left_out[0], after[left_out.end() :]
    line = text + after
    figures = [_figure(found, line, before) for found in _FIGURE.finditer(text)]
    figures = [f for f in figures if _fits(kind, f, line, before)]
    if any(f.unit for f in figures) and not _RANGE.match(line, figures[0].end):
        figures = [f for f in figures if f.unit]
    if not figures:
        return Value()
    first, second = figures[0], figures[1] if len(figures) > 1 else None
    bound = _bound(first, line, before)
    if second and not (
        _RANGE.fullmatch(line, first.end, second.start)
        or {bound, _bound(second, line, before)} == {"at_least", "at_most"}
    ):
        second = None
    first = _with_shared_unit(first, second or _rest_of_range(first, line))
    numbers = [_in_base_units(f, header_unit) for f in (first, second) if f]
    exact = sorted(number for number in numbers if number is not None)
    if len(exact) < len(numbers):
        return Value()
    unit = first.unit or _unit_of(header_unit) or _DEFAULT_UNITS.get(kind)
    unit = "%" if unit == "‰" else unit
    if second:
        return Value(_plain(exact[0]), unit, _plain(exact[1]), bound if bound == "about" else None)
    return Value(_plain(exact[0]), unit, None, bound)


def _as_per_cent(text: str) -> str:
    """百分之五, 千分之三, 三成 and 全部 in digits. 三分之一 has no exact form and is dropped."""

    def divided(found: re.Match[str]) -> str:
        whole, part = read_number(found[1]), read_number(found[2])
        return f"{part * 100 / whole:f}%" if whole and part and part * 10**8 % whole == 0 else ""

    if not re.search(r"\d", text):
        text = re.sub("|".join(_WORD_RATIOS), lambda word: _WORD_RATIOS[word[0]], text)
    return _FRACTION.sub(divided, re.sub(rf"([{WRITTEN}\d])成", r"十分之\1", text))


def _figure(found: re.Match[str], line: str, before: str) -> _Figure:
    written = re.sub("[余多]", "", found[0])
    number = read_number(written)
    if line.endswith(("几", "."), 0, found.start()) or _SEVERAL.match(line, found.start()):
        number = None
    if number is not None and (change := _CHANGE.match(line, found.end())):
        jiao, fen = (read_number(digit or "0") or Decimal(0) for digit in change.groups())
        number += jiao / 10 + fen / 100
    tail = _UNIT.match(line, found.end())
    assert tail  # every part of the pattern is optional
    unit = UNITS.get(tail["unit"], "")
    if unit in ("", "元"):
        # 元 is any currency's unit: 港币500万元 and 500万元港币 are not yuan.
        named = _CURRENCY_BEFORE.search(before + line[: found.start()])
        unit = CURRENCIES.get(tail["currency"] or (named[1] if named else ""), unit)
    scale = _ENDING_SCALE.search(written)
    stop = max(found.end(), *(tail.end(group) for group in tail.groupdict()))
    more = bool(tail["more"]) or written != found[0]
    return _Figure(*found.span(), stop, number, scale[0] if scale else "", unit, more)


def _fits(kind: Kind, figure: _Figure, line: str, before: str) -> bool:
    if _NOT_A_FIGURE.match(line, figure.end) or line.startswith("几", figure.end):
        return False
    # 超亿元 has a number; a bare 万股 has none.
    if line[figure.start] in "万亿兆" and not _bound(figure, line, before):
        return False
    if not figure.unit or kind == "count":
        return True
    if kind == "ratio" or figure.unit in "%‰":
        return kind == "ratio" and figure.unit in "%‰"
    # A stake in an unlisted company is counted in money: 500万元出资额.
    return kind == "shares" or figure.unit in CURRENCIES


def _bound(figure: _Figure, line: str, before: str) -> Qualifier | None:
    lead = (before + line[: figure.start])[-24:]
    for qualifier, (in_front, behind) in _BOUNDS.items():
        if in_front.search(lead) or behind.match(line, figure.stop):
            return qualifier
    return "at_least" if figure.more else None


def _rest_of_range(first: _Figure, line: str) -> _Figure | None:
    dash = _RANGE.match(line, first.end)
    found = dash and _FIGURE.match(line, dash.end())
    return _figure(found, line, "") if found else None


def _with_shared_unit(low: _Figure, high: _Figure | None) -> _Figure:
    """5000-10000万元 starts at 5000万元, but 5000-1.2万元 at 5000元."""
    if not high or low.stop > low.end:
        return low
    scale = read_number(high.scale)
    if low.number and high.number and scale and not low.scale and low.number * scale <= high.number:
        low = replace(low, number=low.number * scale, scale=high.scale)
    return replace(low, unit=low.unit or high.unit)


def _in_base_units(figure: _Figure, header_unit: str) -> Decimal | None:
    if figure.number is None:
        return None
    if figure.unit == "‰":
        return figure.number / 10
    scale = re.search(f"[{SCALES}]+", header_unit)
    if scale and not figure.scale and not figure.unit:
        return figure.number * (read_number(scale[0]) or 1)
    return figure.number


def _unit_of(header_unit: str) -> str | None:
    units = [UNITS[unit] for unit in re.findall(UNIT, header_unit)]
    return units[0] if units else None


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)
