"""Whether a text is a filing, and what its header, title and signature say."""

import re
from dataclasses import dataclass

from yaosu.document import Span
from yaosu.prepare.clean import Copy
from yaosu.prepare.issuer import HEAD, find_author, find_issuer, find_signer
from yaosu.prepare.lines import line_starts, line_up_to
from yaosu.prepare.signature import signature_date

_SHARE = "(?:a股|证券|股票|股份|公司)"
_LABEL = rf"(?:{_SHARE}|[bh]股|转[债股]|债券|优先股)(?:代[码号]|简称)|(?:公告)?编[号码]|主办券商"
_FIELD = re.compile(_LABEL)
_CODE = re.compile(rf"{_SHARE}代[码号](?:\(a[^()]{{0,4}}\))?[:;|]{{0,3}}(\d{{6}}|\d{{1,5}}(?!\d))")
_SHORT_NAME = re.compile(
    rf"{_SHARE}简称[:;|]{{0,3}}((?!{_LABEL})[\w*](?:(?!{_LABEL}|临?20\d\d|(?<!s)\*)[\w* ]){{1,11}})"
)
_NUMBER = re.compile(
    r"(?:公告编[号码]|(?<!合同|项目|招标)编号)[:;|]{0,3}(?:公告)?"
    r"([(\[【<〈]?(?:[a-z]{1,6}|临时|\D)??[)\]】>〉]?-?"
    r"[(\[【]?\d{2,4}[)\]】]?[-a-z临定 _年第]{0,4}\d{1,4}号?)"
)
_BROKER = re.compile(
    r"主办券商:?(?:\w{2,6}?(?:证券|建投|宏源|君安|万国|公司|国际|保荐)(?:承销保荐)?)?"
)
_OWN_LINE_LABELS = ("公告编号", "股份代号", "证券代码", "股票代码")
_HONG_KONG = re.compile(
    r"对本\w{2,4}内容概不负责|致:香港交易及结算所|成立[之的]\w{0,4}公司\)\(股[份票]代[号码]"
)
_AFTER_HONG_KONG_CODE = re.compile(r"股份代号:\d{1,5}\)")
_ASSURANCE = re.compile(r"全体(?:成员|董事|监事|人员)保证")

_KIND = (
    r"(?:公告(?!编[号码])书?|(?:独立|法律|核查|认可|董事|专项|的)意见书?|报告书|的\w{0,2}函"
    r"|(?:的|情况|专项)说明)"
)
_TITLE = re.compile(rf"(?:[^。;:|¶,]|,(?=\d{{3}})){{2,120}}?{_KIND}(?![》暨及的])")
_TITLE_LINE = re.compile(
    r"[^。;:|¶,]{0,120}(?:公告|公布|通[告知]|报告(?:[全正]文)?|快报|预告"
    r"|章程|制度|规定|意见|说明|摘要|决议|回复|函|书)(?:\([^()]{1,12}\))?"
)
_ABOUT = re.compile(rf"(?<!《)关于[^。,《]{{2,100}}?{_KIND}(?![》,称显中。\"】])")
_LETTERHEAD = re.compile(r"[\w()]{2,30}?股份有限公司")
_REPORTED = re.compile(r"[。,《【]|发布|披露了|公布|发出|收到|原标题")
_NEWS = re.compile(r"发布?了?公告|公告(?:称|显示)|[日经网社]讯|消息|记者")


@dataclass(frozen=True)
class Filing:
    """Spans of `copy.text`. `issuer` is the listed company, even where a broker is `signer`."""

    stock_code: Span | None = None
    short_name: Span | None = None
    number: Span | None = None
    title: Span | None = None
    issuer: Span | None = None
    date: Span | None = None
    signer: Span | None = None


def read_filing(copy: Copy) -> Filing | None:
    """None for a text with no header, title or signature of a filing."""
    date, signed = signature_date(copy)
    if not _opens_as_filing(copy, bool(date)) and not (
        signed and not _NEWS.search(copy.text[:100])
    ):
        return None
    code, short, number = (_field(copy, pattern) for pattern in (_CODE, _SHORT_NAME, _NUMBER))
    broker = _BROKER.search(copy.text, 0, HEAD)
    ends = [span[1] for span in (code, number, broker and broker.span()) if span]
    signer = find_signer(copy, date) if date else None
    author = find_author(copy, signer, ends)
    if short and author and short[0] <= author[0] < short[1]:
        # The short name runs into the full one. If nothing else tells, it has four letters.
        at = author[0] if author[0] > short[0] + 1 else min(short[0] + 4, short[1])
        short, author = (short[0], at), (at, author[1])
    title = _title(copy, author, [*ends, short[1]] if short else ends)
    issuer = find_issuer(copy, author or signer, copy.text[slice(*short)] if short else "")
    return Filing(code, short, number, title, issuer, date, signer)


def _opens_as_filing(copy: Copy, dated: bool) -> bool:
    head = copy.text[:HEAD]
    labels = [label for label in _FIELD.finditer(head) if _in_header(copy, label.start())]
    about = _ABOUT.search(head)
    return bool(
        len({label[0] for label in labels}) > 1
        or any(f[0] in _OWN_LINE_LABELS and line_up_to(copy, f.start()) in "(" for f in labels)
        or _HONG_KONG.search(head)
        or _opens_with_letterhead(copy)
        or (about and not _REPORTED.search(head, 0, about.start()))
        or (
            _ASSURANCE.search(head) and (dated or len(head) == HEAD) and not _NEWS.search(head[:60])
        )
    )


def _opens_with_letterhead(copy: Copy) -> bool:
    """A company's name, then a title that ends its line: 远山股份有限公司 / 2018年第一季度报告."""
    name = _LETTERHEAD.match(copy.text)
    ends = line_starts(copy, name.end() + 2, name.end() + 130)[:4] if name else []
    return any(name and _TITLE_LINE.fullmatch(copy.text, name.end(), end) for end in ends)


def _in_header(copy: Copy, at: int) -> bool:
    """A header stands before the first sentence, or on a line of its own; news has it in one."""
    lead = line_up_to(copy, at)
    return lead == "(" or not (lead.count("(") > lead.count(")") or re.search(r"。|\D,.{12}", lead))


def _field(copy: Copy, pattern: re.Pattern[str]) -> Span | None:
    for found in pattern.finditer(copy.text, 0, HEAD):
        # A number in a sentence is that of another filing, which the sentence cites.
        if pattern is not _NUMBER or _in_header(copy, found.start()):
            start, end = found.span(1)
            return start, min(line_starts(copy, start + 1, end), default=end)
    return None


def _title(copy: Copy, author: Span | None, field_ends: list[int]) -> Span | None:
    """What follows the author's name or the header, up to a word such as 公告."""
    text = copy.text
    for start in [*(author[1:] if author else ()), *sorted(field_ends, reverse=True), 0]:
        while text.startswith(tuple(";|¶*) "), start):
            start += 1
        if text.startswith(("(", "本公司", "香港交易"), start):
            continue
        ends = line_starts(copy, start + 2, start + 130)[:4]
        found = _TITLE.match(text, start)
        whole_lines = [end for end in ends if _TITLE_LINE.fullmatch(text, start, end)]
        for end in whole_lines[:1] + ([found.end()] if found else []):
            if not _ASSURANCE.search(text, start, end) and not _FIELD.search(text, start, end):
                return start, end
    if hong_kong := _AFTER_HONG_KONG_CODE.search(text, 0, HEAD):
        start = hong_kong.end()
        end = min(line_starts(copy, start + 2, start + 80), default=start)
        if end > start and not re.search("[。,]", text[start:end]):
            return start, end
    about = _ABOUT.search(text, 0, HEAD // 2)
    return about.span() if about else None
