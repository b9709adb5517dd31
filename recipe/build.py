"""Rebuild the bundled model: python -m recipe.build DATA WORK. Run it again to resume."""

import random
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from recipe import contracts, news, pledge_filings, public
from recipe.encoder import PRETRAINED, thin_encoder
from recipe.fillers import Fillers
from recipe.invented import invented
from yaosu.evaluate.run import load_gold
from yaosu.labels.example import Example
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.schema import builtin_schema
from yaosu.train.card import model_card
from yaosu.train.finish import check, claim, publish
from yaosu.train.learn import learn, new_part
from yaosu.train.loop import Settings
from yaosu.train.negatives import negatives
from yaosu.train.store import load_trainable, save

NAME = "yaosu-zh"
SCHEMA = builtin_schema()
GENERAL = Settings(epochs=4)
FINAL = Settings(epochs=3, encoder_rate=1.2e-4, reader_rate=1.2e-3, seed=1)
DEV = ("fewfc/full/dev_base.jsonl", "fewfc/full/dev_trans.jsonl", "ccks2020/dev.jsonl")


def general_examples(data: Path) -> list[Example]:
    sources = public.fewfc, public.ccks, public.chfinann, news.news_negatives
    return [example for source in sources for example in source(data)]


def final_examples(data: Path, general: list[Example]) -> list[Example]:
    rng = random.Random(0)
    fillers = Fillers(general, rng)
    return [
        *(replace(example, weight=example.weight * _emphasis(example)) for example in general),
        *invented(fillers, rng, FINAL.epochs),
        *_times(1.5, pledge_filings.pledge_filings(data)),
        *pledge_filings.other_filings(data),
        *contracts.contract_notices(data),
        *public.with_english_names(data, fillers),
        *news.news_without_companies(data),
        *negatives(SCHEMA, list(SCHEMA.types), draws=80),
    ]


def _emphasis(example: Example) -> float:
    """The second stage spends less on what the first has learned well."""
    family = SCHEMA[example.records[0].type].family if example.records else "none"
    return {"sentence": 0.8, "one": 0.6, "many": 1.0, "none": 0.7}[family]


def _times(factor: float, examples: Iterable[Example]) -> list[Example]:
    return [replace(example, weight=example.weight * factor) for example in examples]


def build(data: Path, work: Path) -> None:
    """Each stage leaves a float model in `work`, and is skipped if that is there."""
    thin, general, final = (work / stage for stage in ("thin", "general", "final"))
    examples = general_examples(data)
    if not (thin.exists() or general.exists()):
        part = new_part(*thin_encoder(data), SCHEMA, list(SCHEMA.types), seed=0)
        save(thin, "thin", SCHEMA, [part], int8=False)
    stages = [(thin, general, examples, GENERAL)]
    stages.append((general, final, examples := final_examples(data, examples), FINAL))
    for start, end, own, settings in stages:
        if not end.exists():
            parts = load_trainable(open_folder(start))
            learn(parts[0], own, SCHEMA, settings, end.with_suffix(".pt"))
            save(end, end.name, SCHEMA, parts, int8=False)
    parts = load_trainable(open_folder(final))
    dev = [example for name in DEV for example in load_gold(data / name, SCHEMA)]
    notes = Path(__file__).with_name("card.md").read_text("utf-8")
    card = model_card(NAME, PRETRAINED, examples, check(SCHEMA, parts, dev), notes)
    claim(BUNDLED)
    publish(BUNDLED, NAME, SCHEMA, parts, card)


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
