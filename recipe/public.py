"""The three public label sets, cleaned of their known traps."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import methodcaller
from pathlib import Path

from recipe.cues import PLEDGE_TYPES, ROLES, denying, without_cue
from recipe.equity_marks import enriched
from recipe.fillers import Fillers
from recipe.swaps import rewritten
from yaosu.labels.example import Example
from yaosu.labels.load import load_examples
from yaosu.prepare.prepared import prepare
from yaosu.schema import builtin_schema

RELEASE = re.compile("解除|解押|解质|购回")
EXTENSION = re.compile("展期|延期")
_PLEDGED_AGAIN = re.compile("[及暨和与并、后再].*质押")
# Draws an epoch: the common types are capped, the rare ones repeated.
_CCKS_WEIGHTS = {
    "破产清算": 0.3,
    "重大对外赔付": 1.5,
    "高层死亡": 0.4,
    "重大安全事故": 0.6,
    "重大资产损失": 0.7,
    "股东减持": 1.3,
    "股东增持": 1.3,
    "股权冻结": 1.2,
}
_CHFINANN_WEIGHTS = {"股东减持": 0.12, "股东增持": 0.12, "股份回购": 0.3, "股权冻结": 0.3}


def title_of(text: str) -> str:
    prepared = prepare(text)
    return prepared.title or prepared.copy.text[:80]


def by_title(example: Example) -> Example:
    """A filing is about what its title says: a pledge notice that mentions a loan's guarantee, or
    a bankruptcy notice that cites a ruling, reports no event of those types."""
    absent = without_cue(title_of(example.document.text)) - set(PLEDGE_TYPES)
    absent |= without_cue(example.document.text)
    present = {record.type for record in example.records}
    if present & set(PLEDGE_TYPES):
        absent |= {"质押", "股份回购"}
    else:
        absent |= set(PLEDGE_TYPES) if "质押" not in example.document.text[:400] else set()
    if present & {"股东减持", "股东增持", "股份回购"}:
        absent |= {"减持", "投资", "股份股权转让"}
    if "破产清算" in present:
        absent |= {"判决", "起诉"}
    return denying(example, absent)


def fewfc(data: Path) -> Iterator[Example]:
    for half in ("base", "trans"):
        for example in load_examples(data / f"fewfc/full/train_{half}.jsonl", builtin_schema()):
            yield denying(example, without_cue(example.document.text))


def ccks(data: Path, change: Callable[[Example], Example] = lambda e: e) -> Iterator[Example]:
    for example in map(change, load_examples(data / "ccks2020/train.jsonl", builtin_schema())):
        kind, title = example.records[0].type, title_of(example.document.text)
        if kind == "股权质押" and (RELEASE.search(title) or EXTENSION.search(title)):
            continue
        if kind == "股权质押":
            example = denying(example, {"股权解除质押", "质押展期"})
        yield replace(by_title(enriched(example)), weight=_CCKS_WEIGHTS.get(kind, 1.0))


def chfinann(data: Path) -> Iterator[Example]:
    for example in load_examples(data / "chfinann/train.json", builtin_schema()):
        kind = example.records[0].type
        settled = _newly_reported(example) if kind in PLEDGE_TYPES else example
        if settled:
            yield replace(by_title(enriched(settled)), weight=_CHFINANN_WEIGHTS.get(kind, 0.4))


def _newly_reported(example: Example) -> Example | None:
    """ChFinAnn labels pledges told as history and misses some new ones; the title settles which."""
    title = title_of(example.document.text)
    released = RELEASE.search(title)
    if EXTENSION.search(title):
        return None
    reported = {"股权解除质押"} if released else {"股权质押"}
    if released and (
        _PLEDGED_AGAIN.search(title, released.end()) or re.search("质押[及暨和与、]", title)
    ):
        reported.add("股权质押")
    records = tuple(record for record in example.records if record.type in reported)
    missed = reported - {record.type for record in records}
    if not records:
        return None
    if len(reported) > 1:
        # With one count released and pledged again, the two records' labels are often mixed.
        doubtful = frozenset({"原质押开始日期"})
        records = tuple(
            replace(
                r, labels=tuple(x for x in r.labels if x.role not in doubtful), unknown=doubtful
            )
            for r in records
        )
    labelled = {name: roles for name, roles in example.labelled.items() if name not in missed}
    return replace(example, records=records, labelled=labelled | {"质押展期": ROLES["质押展期"]})


def with_english_names(data: Path, fillers: Fillers) -> Iterator[Example]:
    """Every tenth CCKS document again with an English company or holder; the set has few."""
    for example in load_examples(data / "ccks2020/train.jsonl", builtin_schema())[::10]:
        roles = [r.name for r in builtin_schema()[example.records[0].type].roles if r.fallback]
        name = example.records[0].get(roles[0])
        if name and example.records[0].type != "股权质押":
            change = methodcaller("replace", name.text, fillers.make("english"))
            yield replace(rewritten(example, change), weight=0.3)
