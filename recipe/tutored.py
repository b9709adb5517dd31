"""The sentences on which the student learns from its teacher."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from recipe import contracts, news, public
from recipe.cues import denying, without_cue
from recipe.pledge_filings import unlabelled_pdfs
from recipe.unlabelled import sentences_of
from yaosu.document import Document
from yaosu.events import Event, Result
from yaosu.extractor import Extractor
from yaosu.labels.example import Example
from yaosu.prepare.clean import clean
from yaosu.schema import builtin_schema
from yaosu.train.variants import Varier

SCHEMA = builtin_schema()
TYPES = [kind.name for kind in SCHEMA if kind.family == "sentence"]
_CLAUSE = re.compile("[^,;]+[,;]?")
_FROM_FILINGS = 1400
_SPLICED = 5500
_SURE = 0.56


def tutored(data: Path, scout: Extractor, rng: random.Random, weight: float) -> list[Example]:
    """`scout` is a fast model that picks the unlabelled sentences worth a teacher's time."""
    labelled = list(public.fewfc(data))
    varier = Varier(labelled, SCHEMA, seed=2)
    swapped = [varier.swapped(example) for example in labelled]
    filings = [
        *(notice.text for notice, _ in contracts.notices(data, held_out=False)),
        *(example.document.text for example in public.ccks(data)),
        *(document.text[:6000] for document in unlabelled_pdfs(data, "szse", "hkex")),
    ]
    texts = [
        *_telling(sentences_of(news.free_texts(data)), scout),
        *islice(_telling(sentences_of(clean(t).text for t in filings), scout), _FROM_FILINGS),
        *islice(_spliced([varier.swapped(example) for example in labelled], rng), _SPLICED),
    ]
    unlabelled = [denying(Example(Document(text), (), {}), _absent(text)) for text in texts]
    return [replace(e, tutored=True, weight=weight) for e in (*labelled, *swapped, *unlabelled)]


def _absent(text: str) -> set[str]:
    return without_cue(text) - set(TYPES)


def _telling(sentences: Iterable[str], scout: Extractor) -> Iterator[str]:
    """The teacher has met few sentences without events, and is not asked to judge those."""
    cued = (text for text in sentences if not without_cue(text).issuperset(TYPES))
    for result in scout.extract_many(cued, types=TYPES):
        if isinstance(result, Result) and any(map(_is_clear, result.events)):
            yield result.text


def _is_clear(event: Event) -> bool:
    kinds = [SCHEMA[event.type].role(argument.role).kind for argument in event.arguments]
    return event.confidence > _SURE and "name" in kinds and len(kinds) > 1


def _spliced(examples: Sequence[Example], rng: random.Random) -> Iterator[str]:
    """The first clauses of one sentence and the last of another of its type. The teacher has not
    learned these by heart, so its scores show how it generalises."""
    by_type = defaultdict(list)
    for example in examples:
        for name in dict.fromkeys(record.type for record in example.records):
            by_type[name].append(_CLAUSE.findall(example.document.text))
    kinds = list(by_type.values())
    while True:
        first, second = rng.sample(rng.choices(kinds, list(map(len, kinds)))[0], 2)
        head, tail = first[: rng.randrange(len(first))], second[rng.randrange(len(second)) :]
        text = "".join(head + tail)
        if len(text) <= 160 and not without_cue(text).issuperset(TYPES):
            yield text
