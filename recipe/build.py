"""Rebuild the bundled model: python -m recipe.build DATA WORK. Run it again to resume."""

import random
import sys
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
SETTINGS = Settings(epochs=6, step_tokens=1300)
DEV = ("fewfc/full/dev_base.jsonl", "fewfc/full/dev_trans.jsonl", "ccks2020/dev.jsonl")


def examples_from(data: Path) -> list[Example]:
    labelled = [*public.fewfc(data), *public.ccks(data), *public.chfinann(data)]
    rng = random.Random(0)
    fillers = Fillers(labelled, rng)
    return [
        *labelled,
        *public.with_english_names(data, fillers),
        *contracts.contract_notices(data),
        *pledge_filings.pledge_filings(data),
        *pledge_filings.other_filings(data),
        *news.news_negatives(data),
        *news.news_without_companies(data),
        *negatives(SCHEMA, list(SCHEMA.types), draws=50),
        *invented(fillers, rng, SETTINGS.epochs),
    ]


def build(data: Path, work: Path) -> None:
    """Each stage leaves a float model in `work`, and is skipped if that is there."""
    thin, trained = work / "thin", work / "trained"
    if not thin.exists():
        part = new_part(*thin_encoder(data), SCHEMA, list(SCHEMA.types), seed=0)
        save(thin, "thin", SCHEMA, [part], int8=False)
    examples = examples_from(data)
    if not trained.exists():
        parts = load_trainable(open_folder(thin))
        learn(parts[0], examples, SCHEMA, SETTINGS, work / "checkpoint.pt")
        save(trained, "trained", SCHEMA, parts, int8=False)
    parts = load_trainable(open_folder(trained))
    dev = [example for name in DEV for example in load_gold(data / name, SCHEMA)]
    notes = Path(__file__).with_name("card.md").read_text("utf-8")
    checked = check(SCHEMA, parts, dev)
    card = model_card(NAME, PRETRAINED, examples, checked, notes)
    claim(BUNDLED)
    publish(BUNDLED, NAME, SCHEMA, parts, card, checked)


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
