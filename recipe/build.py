"""Rebuild the bundled model: python -m recipe.build DATA WORK. Run it again to resume."""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from recipe import contracts, news, pledge_filings, public
from recipe.denials import asides, denials
from recipe.encoder import PRETRAINED, thin_encoder
from recipe.fillers import Fillers
from recipe.invented import invented
from recipe.swaps import Swapper
from recipe.tutored import tutored
from yaosu.evaluate.run import load_gold
from yaosu.extractor import Extractor
from yaosu.labels.example import Example
from yaosu.labels.load import load_examples
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.model.runtime import load_parts
from yaosu.schema import builtin_schema
from yaosu.train.card import model_card
from yaosu.train.finish import check, claim, publish
from yaosu.train.learn import learn, new_part
from yaosu.train.loop import Settings
from yaosu.train.negatives import negatives
from yaosu.train.presets import PRESETS
from yaosu.train.pretrained import load_pretrained
from yaosu.train.store import TrainablePart, load_trainable, save
from yaosu.train.tutor import Tutor
from yaosu.train.variants import Varier

NAME = "yaosu-zh"
SCHEMA = builtin_schema()
FIRST = Settings(epochs=6, step_tokens=1300)
TEACHER = replace(PRESETS["shared"], epochs=3, step_tokens=1200, reader_rate=1e-3, seed=1)
STUDENT = Settings(epochs=3, step_tokens=1500, reader_rate=1e-3, seed=2)
FINAL = Settings(epochs=1, step_tokens=1500, encoder_rate=6e-5, reader_rate=3e-4, seed=3)
DEV = ("fewfc/full/dev_base.jsonl", "fewfc/full/dev_trans.jsonl", "ccks2020/dev.jsonl")


class Recipe:
    """Each stage leaves a model in `work`, in float and in int8, and is skipped if it is there."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work

    def stage(self, make: Callable[[], TrainablePart]) -> TrainablePart:
        name = make.__name__
        if not (self._work / f"{name}.float").exists():
            parts = [make()]
            save(self._work / name, name, SCHEMA, parts)
            save(self._work / f"{name}.float", name, SCHEMA, parts, int8=False)
        return load_trainable(open_folder(self._work / f"{name}.float"))[0]

    def thin(self) -> TrainablePart:
        return new_part(*thin_encoder(self._data), SCHEMA, list(SCHEMA.types), seed=0)

    def first(self) -> TrainablePart:
        """The thin encoder and a reader, taught every type from labels alone."""
        part, data = self.stage(self.thin), self._data
        examples = [*public.fewfc(data), *public.ccks(data), *self._others(FIRST.epochs, 1.0)]
        learn(part, examples, SCHEMA, FIRST, self._work / "first.pt")
        return part

    def teacher(self) -> TrainablePart:
        """All twelve layers under the first model's reader, taught the sentence types."""
        encoder, vocab = load_pretrained(PRETRAINED)
        part = replace(self.stage(self.first), encoder=encoder, vocab=vocab)
        labelled = list(public.fewfc(self._data))
        varied = Varier(labelled, SCHEMA, TEACHER.seed).varied(labelled, TEACHER.epochs, 0.35, 0.15)
        examples = [*varied, *_weighted(self._negatives(), 1 / 3)]
        learn(part, examples, SCHEMA, TEACHER, self._work / "teacher.pt")
        return part

    def student(self) -> TrainablePart:
        """The first model again, now also learning what it and the teacher see in sentences."""
        tutor, part = self._tutor(), self.stage(self.first)
        learn(part, self.examples, SCHEMA, STUDENT, self._work / "student.pt", tutor)
        return part

    def final(self) -> TrainablePart:
        """A short, gentle pass on which denials cancel an event, among earlier examples."""
        part, rng = self.stage(self.student), random.Random(FINAL.seed)
        labelled = list(public.fewfc(self._data))
        short = [e for e in self.examples if e.document.source == "templates"]
        plain = [e.document.text for e in self.examples if e.document.source == "news"]
        examples = [
            *(replace(e, weight=1.0) for e in self.examples if rng.random() < 0.17 * e.weight),
            *asides(labelled, plain, rng, weight=0.5),
            *asides(short, plain, rng, weight=1.0),
            *denials(labelled, rng, weight=0.6),
        ]
        learn(part, examples, SCHEMA, FINAL, self._work / "final.pt", self._tutor())
        return part

    def _tutor(self) -> Tutor:
        self.stage(self.teacher)
        folders = (open_folder(self._work / name) for name in ("teacher", "first"))
        return Tutor([load_parts(folder)[0] for folder in folders], SCHEMA)

    @cached_property
    def examples(self) -> list[Example]:
        """The student's. A CCKS filing comes once as it is, and otherwise with swaps."""
        data, rng, once = self._data, random.Random(1), 1 / STUDENT.epochs
        swapper = Swapper(load_examples(data / "ccks2020/train.jsonl", SCHEMA), self._fillers, rng)
        swapped = [e for _ in range(1, STUDENT.epochs) for e in public.ccks(data, swapper.swapped)]
        return [
            *tutored(data, Extractor(self._work / "first"), rng, weight=1.0),
            *denials(public.fewfc(data), rng, weight=0.7),
            *_weighted([*public.ccks(data), *swapped], 0.9 * once),
            *self._others(STUDENT.epochs, 0.6),
        ]

    @cached_property
    def _fillers(self) -> Fillers:
        sets = (public.fewfc, public.ccks, public.chfinann)
        return Fillers((e for read in sets for e in read(self._data)), random.Random(0))

    def _others(self, epochs: int, weight: float) -> list[Example]:
        """All but FewFC and CCKS. `weight` scales the real filings."""
        filings = [
            *public.chfinann(self._data),
            *public.with_english_names(self._data, self._fillers),
            *contracts.contract_notices(self._data),
            *pledge_filings.pledge_filings(self._data),
        ]
        return [
            *_weighted(filings, weight),
            *pledge_filings.other_filings(self._data),
            *news.news_without_companies(self._data),
            *self._negatives(),
            *invented(self._fillers, random.Random(epochs), epochs),
        ]

    def _negatives(self) -> list[Example]:
        return [*news.news_negatives(self._data), *negatives(SCHEMA, list(SCHEMA.types), draws=50)]


def _weighted(examples: list[Example], factor: float) -> list[Example]:
    return [replace(example, weight=example.weight * factor) for example in examples]


def build(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(data, work)
    parts = [recipe.stage(recipe.final)]
    dev = [example for name in DEV for example in load_gold(data / name, SCHEMA)]
    notes = Path(__file__).with_name("card.md").read_text("utf-8")
    checked = check(SCHEMA, parts, dev)
    card = model_card(NAME, PRETRAINED, recipe.examples, checked, notes)
    claim(BUNDLED)
    publish(BUNDLED, NAME, SCHEMA, parts, card, checked)


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
