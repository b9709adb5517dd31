"""What the readers know of a filing's wording: where a line starts, and how wrapped text joins."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, repeat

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
    r"[一二三四五六七八九十]{1,3}[、．.]"
    r"|[(（](?:[一二三四五六七八九十]{1,3}|\d{1,2}|[a-z]|[ivx]{2,4})[)）]"
    r"|\d{1,2}(?:[、)）]|[.．](?!\d))|第[一二三四五六七八九十]{1,3}[章节節条條] "
    r"|[①-⑳●•◆■\uf06c\uf0b7]|特此公告"
)
LABEL = re.compile(r"[\u4e00-\u9fff]{1,12}(?:[(（][\u4e00-\u9fff]{1,6}[)）])? ?[:：]")
SENTENCE_END = re.compile(r"[。！？；：!?;:][”’）)」]?$")

_TITLE_START = re.compile(r"[关關][于於]")
_TITLE_END = re.compile(
    r"(?:公告|通知|[说說]明|声明|意[见見]|[报報]告|[书書函]|[决決][议議])(?:[(（].{1,8}[)）])?$"
)
_LETTER_SPACED = re.compile(r"[\u4e00-\u9fff](?: [\u4e00-\u9fff]){2,}(?![\u4e00-\u9fff])")
_IN_NUMBER = re.compile(r"(?<=\d\.) (?=\d)|(?<=\d) (?=[%.,])")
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
    """One line, single spaces, 董事会 for `董 事 会`, and characters for look-alike radicals."""
    line = _SPACE.sub(" ", _INVISIBLE.sub("", text)).strip().translate(_RADICALS)
    return _LETTER_SPACED.sub(lambda word: word[0].replace(" ", ""), line)


def is_open_title(text: str) -> bool:
    """Whether `text` is the start of a title such as 关于…的公告, without its end."""
    prose = len(text) > 150 or "，" in text or SENTENCE_END.search(text) or ITEM.match(text)
    return not prose and bool(_TITLE_START.search(text)) and not is_title_end(text)


def is_title_end(text: str) -> bool:
    return bool(_TITLE_END.search(text[-20:]))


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
    if is_value(before) and is_value(after) and not is_value(before + after):
        return " "
    if not before or not after or is_wide(before[-1]) or is_wide(after[0]):
        return ""
    tail = before[-40:][len(before[-40:].rstrip(_FIGURES)) :]
    head = after[: len(after) - len(after.lstrip(_FIGURES))]
    if tail and head:
        apart = is_value(tail) and is_value(head) and not (full and is_value(tail + head))
        return " " if apart else ""
    return "" if before[-1] in "-/(" or after[0] in ")%" else " "


def unwrap(lines: Iterable[str], full: Iterable[bool] = ()) -> str:
    """A cell's lines in one piece. `full` says of each whether it reached the cell's side."""
    pieces: list[str] = []
    for line, was_full in zip(lines, chain([False], full, repeat(False)), strict=False):
        if line := _IN_NUMBER.sub("", close_up(tidy(line))):
            before = "".join(pieces[-8:]).rpartition(" ")[2]
            pieces.append(joint(before, line, full=was_full) + line)
    return "".join(pieces)
