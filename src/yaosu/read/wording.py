"""What the readers know of a filing's wording: where a line starts, and how wrapped text joins."""

import re
import unicodedata

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff“”‘’"
_HEADER_LABEL = (
    r"(?:[证證][券]|股票|股份|公司|债券|公告|[ABH]股)(?:代[码碼號]|[简簡][称稱]|[编編][号號])"
)

HEADER = re.compile(rf"(?:{_HEADER_LABEL}|[编編][号號]|主办券商) ?[:：]")
PAGE_NUMBER = re.compile(
    r"[-–—－~ ]{0,3}(?:第|[Pp]age)? ?\d{1,4} ?[页頁]?"
    r"(?: ?(?:[/／]|[，,]? ?共|of) ?共? ?\d{1,4} ?[页頁]?)?[-–—－~ ]{0,3}"
)
ITEM = re.compile(
    r"[一二三四五六七八九十]{1,3}[、．.]|[(（](?:[一二三四五六七八九十]{1,3}|\d{1,2}|[a-z]|[ivx]{2,4})[)）]"
    r"|\d{1,2}(?:[、)）]|[.．](?!\d))|第[一二三四五六七八九十]{1,3}[章节節条條] |[①-⑳●•◆■\uf06c\uf0b7]|特此公告"
)
LABEL = re.compile(r"[\u4e00-\u9fff]{1,8}[:：]")
SENTENCE_END = re.compile(r"[。！？；：!?;:][”’）)」]?$")

_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\ufeff\ufffe\uffff]")
_BESIDE_WIDE = re.compile(rf"(?<=[{_WIDE}]) | (?=[{_WIDE}])")
_BETWEEN_WIDE = re.compile(rf"[{_WIDE}] [{_WIDE}]")
_IS_WIDE = re.compile(rf"[{_WIDE}]")

_NUMBER = r"[-+]?(?:0|[1-9]\d{0,2}(?:[,，]\d{3})+|[1-9]\d*)(?:\.\d+)?"
_DATE = r"(?:19|20)\d\d(?:[-/.]\d\d?[-/.]\d\d?|年\d\d?月\d\d?日)"
_VALUE = re.compile(rf"{_DATE}|{_NUMBER}(?:[%％]|[万萬亿億]?[股元]?)")
_FIGURES = "0123456789,.%/-"

# Fonts map some characters to the radicals that look the same. NFKC covers the Kangxi block
# only, so the common ones of the supplement are listed.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_RADICALS |= {
    ord(radical): char
    for radical, char in zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻯⻰⻳⼾",
        "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿竜龙龟户",
        strict=True,
    )
}


def tidy(text: str) -> str:
    """One line with single spaces, and characters in place of their look-alike radicals."""
    return _SPACE.sub(" ", _INVISIBLE.sub("", text)).strip().translate(_RADICALS)


def close_up(text: str, *, keep_gaps: bool = False) -> str:
    """Drop the spaces beside Chinese characters: `2018 年 5 月` is `2018年5月`.

    A header's fields stay apart, and with `keep_gaps` so do two Chinese words.
    """

    def stand_in(space: re.Match[str]) -> str:
        gap = keep_gaps and _BETWEEN_WIDE.match(text, max(0, space.start() - 1))
        return " " if gap or HEADER.match(text, space.end()) else ""

    return _BESIDE_WIDE.sub(stand_in, text)


def is_wide(char: str) -> bool:
    return bool(_IS_WIDE.match(char))


def is_value(text: str) -> bool:
    """Whether a cell is one whole number or date."""
    return len(text) < 40 and bool(_VALUE.fullmatch(text))


def joint(before: str, after: str, *, full: bool = True) -> str:
    """What stands between two lines of a paragraph or cell: a space or nothing.

    `4,500,` and `000` are one number, but `1,000` and `2,000` are two. `1000` and `2000` are
    one only if the first line is `full`.
    """
    if not before or not after or is_wide(before[-1]) or is_wide(after[0]):
        return ""
    tail = before[-40:][len(before[-40:].rstrip(_FIGURES)) :]
    head = after[: len(after) - len(after.lstrip(_FIGURES))]
    if tail and head:
        apart = is_value(tail) and is_value(head) and not (full and is_value(tail + head))
        return " " if apart else ""
    return "" if before[-1] in "-/(" or after[0] in ")%" else " "


def unwrap(lines: list[str]) -> str:
    """The lines of a cell in one piece, where no geometry says which of them were full."""
    lines = [line for line in map(tidy, lines) if line]
    pairs = zip(["", *lines], lines, strict=False)
    return close_up("".join(joint(before, line, full=False) + line for before, line in pairs))
