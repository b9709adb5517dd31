"""Filings with other names, sums and years. Their labels are strings, and change with the text."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from recipe.fillers import Fillers
from yaosu.labels.example import Example, Label
from yaosu.schema import builtin_schema

_YEAR = re.compile(r"20[012]\d(?=年|[-/.]\d\d?[-/.]\d)")
_RARE = 4
_LONG_NUMBER = re.compile(r"\d[\d,.]{4,}")


def rewritten(example: Example, change: Callable[[str], str]) -> Example:
    records = tuple(
        replace(record, labels=tuple(replace(x, text=change(x.text)) for x in record.labels))
        for record in example.records
    )
    document = replace(example.document, text=change(example.document.text))
    return replace(example, document=document, records=records)


class Swapper:
    def __init__(self, examples: Iterable[Example], fillers: Fillers, rng: random.Random) -> None:
        self._fillers, self._rng = fillers, rng
        names = {label.text for e in examples for label in labels_of_kind(e, "name")}
        self._commonness = Counter(pair for name in names for pair in _pairs(name))

    def swapped(self, example: Example) -> Example:
        changes = dict(self._changes(example))
        found = re.compile("|".join([*map(re.escape, changes), _YEAR.pattern]))
        years = self._rng.randrange(9)
        return rewritten(
            example,
            lambda text: found.sub(lambda m: changes.get(m[0]) or str(int(m[0]) + years), text),
        )

    def _changes(self, example: Example) -> Iterator[tuple[str, str]]:
        """A firm's brand is the rare pair of characters that its short names have too."""
        text = example.document.text
        for name in sorted({label.text for label in labels_of_kind(example, "name")}):
            rare = [pair for pair in _pairs(name) if self._commonness[pair] <= _RARE]
            brand = max(rare, key=text.count, default=name)
            if len(name) in (2, 3):
                yield name, self._fillers.make("person")
            elif text.count(brand) > text.count(name) and not name.endswith("法院"):
                yield brand, self._fillers.make("brand")[:2]
        for label in labels_of_kind(example, "money"):
            for number in _LONG_NUMBER.findall(label.text):
                yield number, re.sub("[1-9]", lambda _: self._rng.choice("123456789"), number)


def labels_of_kind(example: Example, kind: str) -> Iterator[Label]:
    for record in example.records:
        roles = {role.name for role in builtin_schema()[record.type].roles if role.kind == kind}
        yield from (label for label in record.labels if label.role in roles)


def _pairs(name: str) -> list[str]:
    return re.findall("(?=([\u4e00-\u9fff]{2}))", name)
