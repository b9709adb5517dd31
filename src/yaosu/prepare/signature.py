"""The date under a filing's signature."""

import re
from collections.abc import Iterator

from yaosu.document import Span
from yaosu.prepare.clean import Copy
from yaosu.prepare.lines import starts_line
from yaosu.values import find_dates

_TAIL = 500
_BLOCK = 60
_CLOSING_WORDS = ("特此公告", "承董事会命", "承董事局命")
_BOARD = r"(?:董;?事;?[会局]|监事会|委员会|管理人|清算组)"
_BY_BOARD = re.compile(rf"(?:公司|银行|特此公告。?)[;|¶]?{_BOARD}(?:\([盖公]章\))?[;|¶]?$")
_BY_PEOPLE = re.compile(
    r"(?:独立董事(?:签[名字])?:|律师|签[字名署]|[盖公]章|承董事[会局]命)[^。]*$"
)
_BY_COMPANY = re.compile(
    rf"(?:公司|{_BOARD}|事务所|证券|香港,?|中国,\w{{2,3}},|日期:|特此公告。?)[;|¶]?$"
)
_SENTENCE_GOES_ON = re.compile(
    "[,晚上下起至的在以向对与将]|召开|发布|审议|公告|收到|作出|决议|披露|通过|出具"
)
# Text taken from a PDF may end in a page number or a footer.
_ALMOST_THE_END = re.compile(r"[^。,]{0,30}。?$")


def signature_date(copy: Copy) -> tuple[Span | None, bool]:
    """The date, and whether it is signed so plainly that the text must be a filing.

    It follows the closing words, where appendices may come after it, or else ends the text.
    """
    text = copy.text
    closing = max(text.rfind(words) for words in _CLOSING_WORDS)
    if closing >= 0:
        signed = list(_signed_dates(copy, closing))
        if signed:
            return max(signed, key=lambda found: found[1])[0], True
    for span, by_board in reversed(list(_signed_dates(copy, max(0, len(text) - _TAIL)))):
        if by_board or starts_line(copy, span[0]) or _ALMOST_THE_END.match(text, span[1]):
            return span, by_board
    return None, False


def _signed_dates(copy: Copy, start: int) -> Iterator[tuple[Span, bool]]:
    text = copy.text
    for a, b in find_dates(text[start : start + _TAIL]):
        a, b = start + a, start + b
        ends_line = b == len(text) or starts_line(copy, b)
        if b - a < 7 or (not ends_line and _SENTENCE_GOES_ON.match(text, b)):
            continue
        block = text[max(0, a - _BLOCK) : a]
        by_board = bool(_BY_BOARD.search(block))
        alone = starts_line(copy, a) and ends_line
        if by_board or alone or _BY_COMPANY.search(block) or _BY_PEOPLE.search(block):
            yield (a, b), by_board
