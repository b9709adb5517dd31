"""A part of a model taught from examples, with progress shown."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import Progress

from yaosu.labels.example import Example
from yaosu.model.questions import ANCHOR, FULL_NAME
from yaosu.model.vocab import Vocab
from yaosu.schema import Schema
from yaosu.threads import ordered_map, usable_cores
from yaosu.train.align import Reach
from yaosu.train.encoder import Encoder
from yaosu.train.lessons import Lesson
from yaosu.train.loop import Checkpoint, Settings, fit
from yaosu.train.network import PartNetwork
from yaosu.train.store import TrainablePart
from yaosu.train.tutor import Tutor

console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def slots_of(schema: Schema, types: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(role.slot for name in types for role in schema[name].roles))


def new_part(
    encoder: Encoder, vocab: Vocab, schema: Schema, types: list[str], seed: int
) -> TrainablePart:
    torch.manual_seed(seed)
    slots = [ANCHOR, *slots_of(schema, types)]
    network = PartNetwork(encoder.shape.width, [FULL_NAME, *types], slots, encoder.shape.paired)
    return TrainablePart(encoder, vocab, network, types)


def learn(
    part: TrainablePart,
    examples: Sequence[Example],
    schema: Schema,
    settings: Settings,
    checkpoint: Path,
    tutor: Tutor | None = None,
) -> Reach:
    """Train `part` in place, or go on from `checkpoint` if the same run left it."""
    reach = Reach()
    lessons = [Lesson.of(example, schema, part.vocab, reach) for example in examples]
    console.print(f"{len(lessons)} examples; {reach.summary()}")
    if tutor:
        lessons = list(ordered_map(tutor.annotated, lessons, usable_cores()))
    run = [(e.document.text, e.weight, [r.labels for r in e.records]) for e in examples]
    digest = hashlib.sha256(ascii((run, settings, part.network.types)).encode()).hexdigest()
    with Progress(
        console=console, disable=not console.is_terminal, speed_estimate_period=300
    ) as bar:
        task, told = bar.add_task("training"), 0

        def progress(done: int, total: int, loss: float) -> None:
            nonlocal told
            bar.update(task, completed=done, total=total, description=f"loss {loss:6.2f}")
            # A log file gets a line for each twentieth of the run in place of the bar.
            if bar.disable and 20 * done // total > told:
                told, left = 20 * done // total, (bar.tasks[0].time_remaining or 0) / 60
                console.print(f"{done / total:4.0%}  loss {loss:.2f}  {left:.1f} min left")

        fit(
            part.encoder,
            part.network,
            lessons,
            schema,
            settings,
            Checkpoint(checkpoint, digest),
            progress,
        )
    return reach
