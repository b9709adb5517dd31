"""Unlabelled sentences that may hold an event, for models to label."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from recipe.news import SENTENCE, all_news
from yaosu.batch.crew import read_apart
from yaosu.batch.items import pieces_of
from yaosu.document import Document
from yaosu.read import Columns

_MOST_OF_A_TYPE = 520


def sentences_with(
    triggers: Sequence[tuple[str, str]], data: Path, others: Iterable[str]
) -> list[str]:
    """For each type, sentences with one of its usual triggers: from `others` and the news, and
    where those are too few, from the contract notices."""
    words: dict[str, list[str]] = defaultdict(list)
    for (name, word), count in Counter(triggers).items():
        words[name] += [word] * (count > 1)
    news = [text for _, text in all_news(data)]
    notices = read_apart(pieces_of([data / "fddc/contracts"], Columns()))
    pool = sentences_of([*others, *news])
    pool += sentences_of(notice.text for notice in notices if isinstance(notice, Document))
    chosen = []
    for own in words.values():
        cue = re.compile("|".join(own))
        chosen += [sentence for sentence in pool if cue.search(sentence)][:_MOST_OF_A_TYPE]
    return list(dict.fromkeys(chosen))


def sentences_of(texts: Iterable[str]) -> list[str]:
    """Distinct, in a shuffled order, without headings and table rows."""
    found = dict.fromkeys(s.strip() for text in texts for s in SENTENCE.findall(text))
    whole = [s for s in found if 15 <= len(s) <= 200 and "\t" not in s]
    return random.Random(0).sample(whole, len(whole))
