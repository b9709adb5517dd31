"""Labelled sentences with a denial: of their event, which then is none, or of something else."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from recipe.cues import ROLES, without_cue
from recipe.swaps import labels_of_kind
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
_OTHER_MATTERS = (
    "财务造假 存在违规行为 资金链紧张 有借壳的打算 存在关联关系 将更换管理层 产品有质量问题 "
    "隐瞒重大信息 操纵股价 欠薪 将退出市场 此举与业绩下滑有关 经营陷入困境 泄露用户数据 将要涨价"
)
_DENYING = (
    "{who}否认{what} 但否认{what} 并否认{what} 同时否认{what} 不过{who}否认了{what}的说法 "
    "{who}澄清称并未{what} {who}还就{what}的传闻辟谣 {who}回应称{what}的消息不实 "
    "{who}否认存在{what}的情况 并否认将{what} 但未说明是否{what} 不会导致{what}"
)
_CLAUSE = re.compile(r"(?<=[，,])[一-鿿]{4,9}(?=[，,。])")
# A suit or a ruling stands whatever the other side says of it.
_CONTESTED = ("起诉", "判决")
_CONTESTING = "{who}否认指控 {who}对此予以否认 被告否认上述说法 {who}回应称并无此事 对方予以否认"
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


def asides(
    examples: Iterable[Example], news: Iterable[str], rng: random.Random, weight: float
) -> Iterator[Example]:
    """Short sentences that go on to deny something else, and keep their events. Without these, a
    model learns that 否认 anywhere cancels everything. `news` gives more things to deny."""
    clauses = [c for text in news for c in _CLAUSE.findall(text) if without_cue(c) >= set(ROLES)]
    matters = [_OTHER_MATTERS.split(), *filter(None, [clauses])]
    for example in examples:
        text = example.document.text.rstrip("。,;")
        names = [label.text for label in labels_of_kind(example, "name")]
        if names and len(text) <= _LONGEST:
            contested = example.records[0].type in _CONTESTED and rng.random() < 0.6
            aside = rng.choice((_CONTESTING if contested else _DENYING).split()).format(
                who=rng.choice([rng.choice(names), "公司", "该公司", "其负责人"]),
                what=rng.choice(rng.choice(matters)),
            )
            yield replace(example, document=Document(f"{text},{aside}。"), weight=weight)
