"""Roles that the public sets leave out, marked by pattern around the share counts they do label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from recipe.cues import ROLES
from yaosu.document import Span
from yaosu.labels.example import Example, Label, Record
from yaosu.prepare.clean import Copy
from yaosu.prepare.prepared import prepare
from yaosu.schema import builtin_schema
from yaosu.train.align import Placed, Reach, place
from yaosu.values import find_dates

COUNT = r"(\d[\d,]*(?:\.\d+)?[万亿]?)"
_PERCENT = r"[^%。,\d]{0,14}?(\d{1,3}(?:\.\d+)?%)"
_RATIOS = {
    "占其所持股份比例": re.compile(r"占[^%。,]{0,16}(?:所持|持有|持股)[^%。,\d]{0,8}" + _PERCENT),
    "占公司总股本比例": re.compile(
        r"占[^%。,持]{0,12}(?:股本|股份总|总股份|已发行)(?:[^%。,\d]{0,4}[\d,.]+万?股)?" + _PERCENT
    ),
}
_NEXT_FACT = re.compile(r"[。;]|(?<!股本)(?<!总数)(?<!总额)(?<![\d,.])\d[\d,.]*万?股")
_METHOD = re.compile(r"集中竞价(?:交易)?|大宗交易|协议转让|竞价交易")
_PURPOSE = re.compile(r"(?:质押|股份|融资|资金|主要)(?:股份)?用于([^,。;]{2,30})[,。;]")
_PLEDGED_TO_DATE = re.compile(
    r"(?:(?:累计|合计|共计|总计|共|其中已?|仍|尚|剩余)(?:已|被|有|用于|办理|处于){0,2}质押(?!式)|处于质押(?:冻结)?状态|质押(?:的?股[份票数]|总)[数量]{0,2}(?:累计|合计|共计|总[计数]))"
    r"(?:(?!解除|本次|比例|占)[^。,;\d]|\(包括本次\)|\(含本次\)|及占比){0,26}"
    + COUNT
    + r"(?=股|,\d|,占|\()"
)
_HELD = re.compile(
    r"(?:持有|所持股份总数)(?:(?!质押)[^。,;\d]){0,20}" + COUNT + r"(?=股|,\d|,占|\()"
)


def label_at(copy: Copy, role: str, span: Span) -> Label:
    start, end = copy.to_original(*span)
    return Label(role, copy.original[start:end], (start, end))


def enriched(example: Example) -> Example:
    """With ratios, method, purpose and the holders' pledged positions, where a pattern is sure."""
    prepared = prepare(example.document.text)
    placed = place(example, prepared, builtin_schema(), Reach())
    records, labelled = [], dict(example.labelled)
    for record, one in zip(example.records, placed, strict=True):
        marks = dict(_marks(prepared.copy.text, one)) if one.anchor else {}
        marks = {role: span for role, span in marks.items() if not record.get(role)}
        labels = [label_at(prepared.copy, role, span) for role, span in marks.items() if span]
        known = (example.labelled[record.type] - record.unknown) | set(marks)
        records.append(Record(record.type, (*record.labels, *labels), ROLES[record.type] - known))
        labelled[record.type] = ROLES[record.type]
    holders = [
        span
        for one in placed
        for role, target in one.roles
        if role == "质押方"
        for span in target.spans + target.echoes
    ]
    if holders and "累计质押" not in labelled:
        positions = list(_positions(prepared.copy, holders))
        if positions or not re.search("累计|质押状态|截[至止]", prepared.copy.text):
            records += positions
            labelled["累计质押"] = ROLES["累计质押"]
    return replace(example, records=tuple(records), labelled=labelled)


def _marks(text: str, one: Placed) -> Iterator[tuple[str, Span | None]]:
    """A role with None is known to be absent; a role left out stays unknown."""
    assert one.anchor
    roles = ROLES[one.kind.name]
    start, end = one.anchor.spans[0]
    in_prose = text.startswith("股", end)
    for role in roles & set(_RATIOS):
        tellings = (_ratio(text, e, role) for _, e in one.anchor.spans + one.anchor.echoes)
        if (found := next(filter(None, tellings), None)) and found[0] - end in range(120):
            yield role, found
        elif in_prose and not found:
            yield role, None
    for role in roles & {"减持方式", "增持方式"}:
        floor = max(start - (70 if in_prose else 45), text.rfind("。", 0, start), 0)
        methods = list(_METHOD.finditer(text, floor, start))
        if len(methods) == 1 or (methods and not in_prose):
            yield role, methods[-1].span()
        elif not _METHOD.search(text) and "二级市场" not in text:
            yield role, None
    if "用途" in roles:
        if purpose := _PURPOSE.search(text, end, end + 260):
            yield "用途", purpose.span(1)
        elif not re.search("用于|用途|目的", text):
            yield "用途", None
        at = text.find("补充质押", max(0, start - 50), end + 70)
        if at >= 0 and "。" not in text[min(at, end) : max(at, start)]:
            yield "是否补充质押", (at, at + 4)
        elif not re.search("补充质押(?!等|、|或)", text):
            yield "是否补充质押", None


def _ratio(text: str, end: int, role: str) -> Span | None:
    stop = _NEXT_FACT.search(text, end, end + 110)
    found = _RATIOS[role].search(text, end, stop.start() if stop else end + 110)
    return found.span(1) if found else None


def _positions(copy: Copy, holders: list[Span]) -> Iterator[Record]:
    text, floor = copy.text, 0
    for found in _PLEDGED_TO_DATE.finditer(text):
        start, end = found.span(1)
        floor = max(floor, start - 170)
        spans: dict[str, Span | None] = {"累计质押股数": (start, end)}
        unknown = set()
        named = [span for span in holders if floor <= span[0] < start]
        if named and not re.search("一致行动|夫妇|[两二三]人", text[max(named)[0] : start]):
            spans["质押方"] = max(named)
        else:
            unknown.add("质押方")
        held = list(_HELD.finditer(text, floor, found.start()))
        spans["持股数量"] = held[-1].span(1) if held else None
        if not held and "持有" in text[floor : end + 60]:
            unknown.add("持股数量")
        spans |= {role: _ratio(text, end, role) for role in _RATIOS}
        if bare := re.compile(r",(\d{1,3}(?:\.\d+)?%)").match(text, end):
            spans["占公司总股本比例"] = bare.span(1)
        for a, b in find_dates(text[floor:start]):
            if text.endswith(("截至", "截止", "截止到"), 0, floor + a):
                spans["截止日期"] = floor + a, floor + b
        labels = tuple(label_at(copy, role, span) for role, span in spans.items() if span)
        yield Record("累计质押", labels, frozenset(unknown))
        floor = end
