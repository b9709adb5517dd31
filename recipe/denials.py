"""Labelled sentences turned into denials: the same words, and no event."""

import random
import re
from collections.abc import Iterable, Iterator

from recipe.cues import ROLES
from yaosu.document import Document
from yaosu.labels.example import TRIGGER, Example

_LONGEST = 70
_AFFIRMING = re.compile(
    "(?<![模虚])(?:拟|计划|已经|已|成功|正式)(?=[以向将与为对]|[收减增质签中出转投起])"
)
_NEGATIONS = "未 并未 从未 没有 并没有 不会 无意 不打算 尚未 未曾 否认 否认将 否认曾"
_RUMOURS = "有传闻称 网传 市场消息称 此前有报道称 外界传言"
_REPLIES = (
    "对此公司予以否认 公司回应称消息不实 该说法已被官方辟谣 公司澄清称并无此事 当事方称纯属谣言"
)
_RUMOURED = ("收购", "中标", "减持", "起诉", "转让", "出售", "增持")
_LEAD = re.compile(r"^.{0,24}(?:公告称?|表示|显示|披露|消息|据悉)[,:]")


def denials(examples: Iterable[Example], rng: random.Random, weight: float) -> Iterator[Example]:
    """From the short sentences that have one trigger, and so tell of nothing else."""
    for example in examples:
        text, triggers = example.document.text, {r.get(TRIGGER) for r in example.records}
        trigger = triggers.pop() if len(triggers) == 1 else None
        if not trigger or not trigger.span or len(text) > _LONGEST or text.count(trigger.text) > 1:
            continue
        clause = max(text.rfind(mark, 0, trigger.span[0]) for mark in ",;:") + 1
        if word := _AFFIRMING.search(text, clause, trigger.span[1]):
            rest = text[word.end() :].split(",")[0].rstrip("。")
            denied = f"{text[: word.start()]}{rng.choice(_NEGATIONS.split())}{rest}。"
        elif trigger.text in _RUMOURED and text.count(",") < 3 and rng.random() < 0.4:
            claim = _LEAD.sub("", text).rstrip("。")
            denied = f"{rng.choice(_RUMOURS.split())}{claim},{rng.choice(_REPLIES.split())}。"
        else:
            continue
        yield Example(Document(denied, source="denials"), (), ROLES, weight=weight)
