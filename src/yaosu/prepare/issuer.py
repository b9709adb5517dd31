"""The company names in a filing's heading and signature, and which of them is the issuer."""

import re
from collections.abc import Iterator

from yaosu.document import Span
from yaosu.prepare.clean import Copy
from yaosu.prepare.lines import line_starts, line_up_to

HEAD = 700
_LONGEST = 40

_SUFFIX = re.compile(
    r"(?<!成立[之的])(?<!成立[之的]股份)有限(?:责任)?公司|股份公司|(?:律师|会计师)事务所"
)
_LETTERS = re.compile(r"(?:[^\W\d_]|[()·-])*$")
_LEAD = re.compile(
    r".*(?:公告|特此|关于|董事会|报告书?|意见书|受理|接受|[增减]持|裁定|宣告|逝世|辞世|limited|ltd|承担\w{0,12}责任)|[-()号]+"
)
_EXCHANGE = ("交易及结算所有限公司", "联合交易所有限公司")
_ADVISER = re.compile(r"证券|事务所|保荐|顾问|评估|金融股份")
_IN_ENGLISH = re.compile(r'[a-z][a-z &.,]{2,60}(?:limited|ltd\.?)(?=\("本公司")')
_DEFINED = re.compile(
    r"\((?:(?:以下|下)?简?称[为:]{0,2})?(?:\"[^\"()]{2,10}\"[、,或]{0,2})?\"?本?公司[\"、,或)]"
)


def find_signer(copy: Copy, date: Span) -> Span | None:
    names = list(_names(copy, max(0, date[0] - 60), date[0]))
    return names[-1] if names and "。" not in copy.text[names[-1][1] : date[0]] else None


def find_author(copy: Copy, signer: Span | None, field_ends: list[int]) -> Span | None:
    """The name over the title. Without line breaks, the signature tells where it starts."""
    text = copy.text
    for start, end in _names(copy, 0, HEAD):
        start = max([start, *(at for at in field_ends if at < end - 4)])
        lead = line_up_to(copy, start)
        if "关于" in lead.rpartition("公告")[2] or ("。" in lead and "概不负责" not in lead):
            return None
        if signer:
            signed = text[slice(*signer)]
            shared = max(n for n in range(len(signed) + 1) if signed.endswith(text[end - n : end]))
            shared = min(shared, end - start)
            # Only where the signature holds nearly all of the name: it may have a misprint.
            start = end - shared if shared >= max(8, len(signed) - 1) else start
        return start, end
    return None


def find_issuer(copy: Copy, name: Span | None, short_name: str) -> Span | None:
    """`name` wrote or signed the filing. A broker or a law firm names its client in the title."""
    text = copy.text
    written = text[slice(*name)] if name else ""
    core = short_name.lstrip("*st")[:2]
    if name and (not _ADVISER.search(written) or (core and core in written)):
        return name
    others = [span for span in _names(copy, 0, HEAD) if text[slice(*span)] != written]
    defined = [span for span in others if _DEFINED.match(text, span[1])]
    clients = [span for span in others if "证券关于" in text[:HEAD] or name]
    clients = [span for span in clients if "关于" in text[max(0, span[0] - 6) : span[0]]]
    if english := _IN_ENGLISH.search(text, 0, HEAD):
        start, end = english.span()
        defined.append((max([start, *line_starts(copy, start, end - 8)]), end))
    return next(iter(defined + clients), None if "事务所" in written else name)


def _names(copy: Copy, start: int, end: int) -> Iterator[Span]:
    """Each company name, as far back as its letters and its line go."""
    text = copy.text
    for suffix in _SUFFIX.finditer(text, start, end):
        last = suffix.end()
        if text.endswith(_EXCHANGE, 0, last):
            continue
        first = max(0, last - _LONGEST)
        first = max([first, *line_starts(copy, first, last - 6)])
        letters = _LETTERS.search(text, first, last)
        first = letters.start() if letters else first
        lead = _LEAD.match(text, first, last)
        first = lead.end() if lead else first
        if suffix.start() - first >= 2:
            yield first, last
