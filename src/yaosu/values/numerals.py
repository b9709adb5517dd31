"""One number, in digits, in written numerals or in both: 3,000万, 伍仟万, 1亿2000万, 三点五亿."""

import re
from decimal import Decimal

# Filings type zero as any letter that looks round: Latin, Greek and Cyrillic o.
_DIGITS = str.maketrans(
    "〇零oοо一二两三四五六七八九壹贰叁肆伍陆柒捌玖拾佰仟点",
    "000001223456789123456789十百千.",
    ", ",
)
_POWERS = {"十": 1, "百": 2, "千": 3, "万": 4, "亿": 8, "兆": 12}
_TOKEN = re.compile(r"\d+(?:\.\d+)?|.")
_GROUPED = re.compile(r"\d{1,3}(?: ?, ?\d{3})+(?:\. ?\d+)?|\d+(?:\. ?\d+)?")
_IN_DIGITS = re.compile(r"\d+(?:(?: ?[,.] ?| )\d+)*")
_TWO_WRITTEN_DIGITS = re.compile("[一二两三四五六七八九]{2}[十百千万亿]")
_SHORTENED = re.compile("[百千万亿][一二两三四五六七八九]$")
_LARGEST = Decimal(10) ** 20

WRITTEN = "〇零一二两三四五六七八九壹贰叁肆伍陆柒捌玖"
SCALES = "十百千万亿兆拾佰仟"


def read_number(text: str) -> Decimal | None:
    """None for a misprint (1,23,4) and for a loose figure (两三千万)."""
    if not all(_GROUPED.fullmatch(digits) for digits in _IN_DIGITS.findall(text)):
        return None
    if "点" not in text and _TWO_WRITTEN_DIGITS.search(text):
        return None
    # Each part is a sum so far, with the power of the last scale that it took.
    parts: list[tuple[Decimal, int]] = []
    for token in _TOKEN.findall(text.translate(_DIGITS)):
        if token[0].isdecimal():
            parts.append((Decimal(token), 0))
            continue
        if token not in _POWERS:
            return None
        lower = []
        while parts and parts[-1][1] < _POWERS[token]:
            lower.append(parts.pop()[0])
        # A scale may stand without its one: 十五, 一千零十, 超亿元.
        times = sum(lower, Decimal(0))
        if not times and (not lower or token == "十"):
            times = Decimal(1)
        parts.append((times * 10 ** _POWERS[token], _POWERS[token]))
    if len(parts) > 1 and _SHORTENED.search(text):  # 一万五 is 15,000
        parts[-1] = (parts[-1][0] * 10 ** (parts[-2][1] - 1), 0)
    total = sum((part for part, _ in parts), Decimal(0))
    return total if parts and total < _LARGEST else None
