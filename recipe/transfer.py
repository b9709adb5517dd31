"""The first paper's task: python -m recipe.transfer DATA WORK [MODEL...]. Run it again to resume.

It learns from the pretrained encoder, `fewfc/transfer/train_*` and unlabelled text, and from
nothing that the bundled model saw. `benchmarks.transfer` scores what it leaves in WORK.
"""

import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from recipe.encoder import PRETRAINED
from recipe.unlabelled import sentences_with
from yaosu.document import Document
from yaosu.evaluate.run import score_model
from yaosu.extractor import Extractor
from yaosu.labels.example import TRIGGER, Example
from yaosu.labels.load import load_examples
from yaosu.labels.pseudo import agreed_line
from yaosu.model.folder import open_folder
from yaosu.schema import builtin_schema
from yaosu.threads import ordered_map, usable_cores
from yaosu.train.learn import console, learn, slots_of
from yaosu.train.loop import Settings
from yaosu.train.presets import PRESETS, afresh
from yaosu.train.store import TrainablePart, load_trainable, save
from yaosu.train.variants import Varier
from yaosu.write.lines import write_json

SCHEMA = builtin_schema().only(t.name for t in builtin_schema() if t.family == "sentence")
DEV_SIZE = 150


@dataclass(frozen=True)
class Course:
    """A shared model. `old`, `new` and `pseudo` are the passes an epoch over each kind of text;
    `varied` and `paired` are shares, as `Varier` takes them."""

    start: str
    seed: int
    epochs: int
    old: float
    new: float = 1.0
    pseudo: float = 0.0
    labels: str = ""
    varied: float = 0.6
    paired: float = 0.0
    step_tokens: int = 1400


COURSES = {
    "source": Course("", 0, epochs=2, old=1, new=0, varied=0),
    "first-1": Course("source", 1, epochs=8, old=0.04, varied=0.5),
    "first-2": Course("source", 2, epochs=8, old=0.08, paired=0.8, step_tokens=900),
    "second": Course("first-1", 3, epochs=4, old=0.35, pseudo=0.5, labels="agreed", paired=0.4),
    "third": Course(
        "", 4, epochs=6, old=0.3, pseudo=0.35, labels="voted", paired=0.3, step_tokens=1100
    ),
}
LABELLERS = {"agreed": ("first-1", "first-2"), "voted": ("first-1", "first-2", "second")}
ENSEMBLE = ("first-1", "first-2", "second", "third")


class Transfer:
    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        self._old = load_examples(data / "fewfc/transfer/train_base.jsonl", SCHEMA)
        new = load_examples(data / "fewfc/transfer/train_trans.jsonl", SCHEMA)
        random.Random(0).shuffle(new)
        self._dev, self._new = new[:DEV_SIZE], new[DEV_SIZE:]
        self._types = list(SCHEMA.select(new[0].labelled))

    def model(self, name: str) -> Path:
        """The int8 model of this name, trained first if it is not there."""
        if not (self._work / name).exists():
            parts, folder = [self._trained(name)], self._work / f"{name}.draft"
            schema = SCHEMA.only(parts[0].owns)
            save(folder, name, schema, parts)
            scores = score_model(Extractor(folder), self._dev).to_dict()
            console.print(name, {key: round(v, 3) for key, v in scores.items() if "_f1" in key})
            save(folder, name, schema, parts, dev_f1=round(scores["argument_f1"], 4))
            folder.rename(self._work / name)
        return self._work / name

    def _trained(self, name: str) -> TrainablePart:
        folder = self._work / f"{name}.float"
        if not folder.exists():
            plans: dict[str, Callable[[], tuple[TrainablePart, Sequence[Example], Settings]]] = {
                "paper": self._paper,
                "compact": self._compact,
            }
            part, examples, settings = plans.get(name, lambda: self._shared(COURSES[name]))()
            started, checkpoint = time.process_time(), self._work / f"{name}.pt"
            learn(part, examples, SCHEMA, settings, checkpoint)
            (self._work / f"{name}.seconds").write_text(f"{time.process_time() - started:.0f}")
            save(folder, name, SCHEMA.only(part.owns), [part], int8=False)
            checkpoint.unlink()
        return load_trainable(open_folder(folder))[0]

    def _shared(self, course: Course) -> tuple[TrainablePart, list[Example], Settings]:
        if course.start:
            start = self._trained(course.start)
            torch.manual_seed(course.seed)
            network = start.network.grown(self._types, slots_of(SCHEMA, self._types))
            part = replace(start, network=network, owns=list(SCHEMA.types))
        else:
            schema = SCHEMA if course.new else SCHEMA.only(self._old[0].labelled)
            part = afresh(PRETRAINED, "shared", schema, self._old, course.seed)
        settings = replace(
            PRESETS["shared"],
            epochs=course.epochs,
            seed=course.seed,
            step_tokens=course.step_tokens,
        )
        return part, self._mixed(course), settings

    def _mixed(self, course: Course) -> list[Example]:
        pseudo = self._labelled(course.labels) if course.labels else []
        kinds = [(self._new, course.new), (self._old, course.old), (pseudo, course.pseudo)]
        drawn = [replace(e, weight=weight) for kind, weight in kinds if weight for e in kind]
        varier = Varier([*self._old, *self._new], SCHEMA, course.seed)
        return list(varier.varied(drawn, course.epochs, course.varied, course.paired))

    def _paper(self) -> tuple[TrainablePart, list[Example], Settings]:
        """Shortened: three epochs, and the new types' sentences alone."""
        part = afresh(PRETRAINED, "paper", SCHEMA.only(self._types), self._new, 0)
        return part, self._new, replace(PRESETS["paper"], epochs=3)

    def _compact(self) -> tuple[TrainablePart, list[Example], Settings]:
        """The ensemble distilled."""
        course = Course("", 5, epochs=4, old=0.15, new=1.5, pseudo=1, labels="voted", paired=0.2)
        examples = self._mixed(course)
        part = afresh(PRETRAINED, "compact", SCHEMA, examples, course.seed)
        return part, examples, replace(PRESETS["compact"], epochs=course.epochs, step_tokens=900)

    def _labelled(self, how: str) -> list[Example]:
        """As `yaosu label` makes them. Those without events go: the task has no such sentence."""
        path = self._work / f"{how}.jsonl"
        if not path.exists():
            folders = [self.model(name) for name in LABELLERS[how]]
            members = [Extractor(folders)] if how == "voted" else list(map(Extractor, folders))
            triggers = [
                (r.type, word.text)
                for e in self._new
                for r in e.records
                if (word := r.get(TRIGGER))
            ]
            texts = sentences_with(triggers, self._data, [e.document.text for e in self._old])
            lines = ordered_map(
                lambda text: agreed_line(members, self._types, Document(text)),
                texts,
                usable_cores(),
            )
            write_json(path, (line for line in lines if line and line["events"]))
            console.print(f"{how}: {len(load_examples(path, SCHEMA))} of {len(texts)} sentences")
        return load_examples(path, SCHEMA)


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    transfer = Transfer(Path(sys.argv[1]), Path(sys.argv[2]))
    for wanted in sys.argv[3:] or [*ENSEMBLE, "compact", "paper"]:
        transfer.model(wanted)
