"""Negatives from the unlabelled news: each sentence denies the types that it has no cue for."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recipe.cues import FALSE_FRIENDS, ROLES, denying, without_cue
from yaosu.document import Document
from yaosu.labels.example import Example
from yaosu.prepare.clean import fold
from yaosu.schema import builtin_schema

SENTENCE = re.compile(r"[^。！？\n]+[。！？]?")
_PUBLIC_AFFAIRS = re.compile(
    "国务院|发改委|财政部|商务部|央行|统计局|政府|省委|市委|总统|总理|外交部|两国|各国|全[省市国]|要[加坚推]|鼓励|支持|推动|我们认为|建议关注"
)
_COMPANY = re.compile(r"公司|集团|股份|科技|银行|控股|证券|基金|资本|法院|检察|[a-z]{3}|\(\d{5}")


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def all_news(data: Path) -> Iterator[tuple[str | None, str]]:
    """Each item's text, and its id if it has one."""
    with (data / "news/company_news.csv").open(encoding="utf-8-sig", newline="") as file:
        yield from ((None, row["正文"]) for row in csv.DictReader(file))
    yield from ((item["id"], item["text"]) for item in read_lines(data / "news/newswire.jsonl"))


def free_texts(data: Path) -> Iterator[str]:
    """The news that no file in `labels` names, or shares a sentence with."""
    items = list(all_news(data))
    named = {line["id"] for line in read_lines(data / "labels/news.jsonl")}
    held = [text for name, text in items if name in named]
    for half in ("train", "test"):
        held += [line["content"] for line in read_lines(data / f"labels/earnings_{half}.jsonl")]
    marks = {s[-24:] for text in held for s in SENTENCE.findall(text) if len(s) > 12}
    for name, text in items:
        if name not in named and not any(mark in text for mark in marks):
            yield text


def _free_sentences(data: Path) -> list[str]:
    sentences = (s for text in free_texts(data) for s in SENTENCE.findall(text))
    return list(dict.fromkeys(s for s in sentences if 8 <= len(s) <= 160))


def news_negatives(data: Path) -> Iterator[Example]:
    for sentence in _free_sentences(data):
        absent, folded = without_cue(sentence), fold(sentence)
        hard = bool(FALSE_FRIENDS.search(folded))
        if (
            len(absent) < len(ROLES)
            and _PUBLIC_AFFAIRS.search(folded)
            and not _COMPANY.search(folded)
        ):
            absent, hard = set(ROLES), True
        if len(absent) == len(ROLES):
            example = Example(
                Document(sentence, source="news"), (), {}, weight=0.3 if hard else 0.06
            )
            yield denying(example, absent)


def news_without_companies(data: Path) -> Iterator[Example]:
    """A death, a fire or a bankruptcy in which no company figures is no announcement event."""
    announced = {kind.name for kind in builtin_schema() if kind.family != "sentence"}
    for sentence in _free_sentences(data):
        absent = without_cue(sentence)
        if announced - absent and not re.search(_COMPANY.pattern + "|股|董事|企业", fold(sentence)):
            yield denying(
                Example(Document(sentence, source="news"), (), {}, weight=0.5), absent | announced
            )
