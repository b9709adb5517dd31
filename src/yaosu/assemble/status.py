"""Whether an event is done, planned or cancelled. No data set labels it, so it is a rule."""

import re

from yaosu.document import Span
from yaosu.events import Status

_REACH = 120
_SENTENCE_END = re.compile(r"[。;!?¶]")
_MARK = re.compile(
    r"(?P<cancelled>终止|取消|撤回|放弃|不再)"
    r"|(?P<planned>(?<![模虚草比])拟(?!定的)|打算|筹划|预披露|有意|预中标|意向"
    r"|计划(?=[自在于从以向对用将]|通过|未来|合计|继续|[减增]持(?![期的])|[收回]购|投资|转让|出[售资]|斥资|质押)"
    r"|(?<![已并])将(?=[于在自]\d|[于在自]未来|通过|以|[减增]持|收购|投资|向|为|斥资))"
    r"|(?P<done>已经?|实际|完成|累计(?![^,]{0,10}不[超低少高])|截[至止]|收到)"
)
_CALLED_OFF = re.compile(r"[^,。;]{0,16}?(?:已|被|宣告|事项|计划|交易)(?:终止|取消|告吹|失败)")
_STILL_TO_COME = re.compile(r"(?:计划|意向|候选人?)(?![^,。;]{0,8}(?:完[成毕]|届满|期[间内]|进展))")


def status_at(text: str, anchor: Span) -> Status:
    """The last telling word before the anchor in its sentence decides, unless one follows it."""
    start, end = anchor
    if _CALLED_OFF.match(text, end):
        return "cancelled"
    floor = max(0, start - _REACH)
    floor = max((stop.end() for stop in _SENTENCE_END.finditer(text, floor, start)), default=floor)
    for mark in reversed([m for m in _MARK.finditer(text, floor, end + 2) if m.start() < start]):
        if mark["cancelled"] and "," not in text[mark.end() : start]:
            return "cancelled"
        if mark["planned"]:
            return "planned"
        if mark["done"]:
            return "done"
    return "planned" if _STILL_TO_COME.match(text, end) else "done"


def status_of_title(title: str) -> Status:
    """For a type without an anchor. 终止 in such a title ends a procedure, not the event."""
    return "planned" if "拟" in title else "done"
