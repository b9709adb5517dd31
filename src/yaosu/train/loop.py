"""The training loop: seeded, resumable, and one for every kind of example."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from yaosu.errors import UsageError, YaosuError
from yaosu.model.questions import bigrams
from yaosu.model.reading import THRESHOLDS
from yaosu.schema import Schema
from yaosu.train.device import batch_threads, best_device, mixed_precision, warm_then_cool
from yaosu.train.encoder import Encoder
from yaosu.train.lessons import Exercise, Lesson
from yaosu.train.loss import batch_loss
from yaosu.train.network import PartNetwork

_SAVE_EVERY_S = 120
_MISSED_SENTENCE_COST = 4.0
_MOST_SPOILED = 20
_LONGEST_GRADIENT = 100.0

_Cost = Callable[[list[Exercise]], float]


@dataclass(frozen=True)
class Settings:
    """`encoder_rate` is the top layer's, and zero freezes the encoder. Each layer below learns
    `layer_decay` times as fast, and the lowest `frozen` share not at all. A step is split in
    `accumulate` batches."""

    epochs: int = 8
    encoder_rate: float = 1.5e-4
    layer_decay: float = 1.0
    frozen: float = 0.0
    reader_rate: float = 1.5e-3
    step_tokens: int = 1400
    accumulate: int = 2
    focal: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Checkpoint:
    """Where a run keeps its state. `run` is a digest of what it learns from, and how."""

    path: Path
    run: str


def fit(
    encoder: Encoder,
    part: PartNetwork,
    lessons: Sequence[Lesson],
    schema: Schema,
    settings: Settings,
    checkpoint: Checkpoint,
    progress: Callable[[int, int, float], None],
) -> None:
    """Train in place. `progress` gets the lessons done, the lessons in all and the recent loss."""
    device = best_device()
    network = nn.ModuleDict({"encoder": encoder, "part": part}).to(device).train()
    encoder.requires_grad_(False)
    tuned = encoder.layers[round(settings.frozen * len(encoder.layers)) :]
    tuned.requires_grad_(settings.encoder_rate > 0)
    groups = [
        *(
            (layer.parameters(), settings.encoder_rate * settings.layer_decay**depth)
            for depth, layer in enumerate(reversed(tuned))
        ),
        ([*part.heads.parameters(), *part.reader.parameters()], settings.reader_rate),
        (part.filter.parameters(), 10 * settings.reader_rate),
    ]
    optimizer = torch.optim.AdamW([{"params": p} for p, _ in groups], betas=(0.9, 0.99), fused=True)
    order = list(_schedule(lessons, settings))
    cost = partial(_cost, reader_share=1.0 if part.joined else 0.1)
    done = _restore(checkpoint, network, optimizer)
    saved, recent, spoiled = time.monotonic(), 0.0, 0

    def backward(batch: list[Exercise], seed: int) -> float:
        with mixed_precision(device):
            loss = batch_loss(encoder, part, batch, settings.focal, seed)
        torch.autograd.backward(loss)
        return loss.item()

    with batch_threads(device) as threads:
        while done < len(order):
            # Seeding each step by its place lets a resumed run repeat an unbroken one.
            rng = random.Random(f"{settings.seed}:{done}")
            for group, (_, rate) in zip(optimizer.param_groups, groups, strict=True):
                group["lr"] = rate * warm_then_cool(done, len(order))
            step: list[Exercise] = []
            while done < len(order) and not _is_full(step, settings, cost):
                step += order[done].draw(schema, _teach_filter(part, order[done]), rng)
                done += 1
            batches = [batch for batch in _balanced(step, settings.accumulate, cost) if batch]
            loss = sum(threads.map(backward, batches, [rng.getrandbits(32) for _ in batches]))
            size = nn.utils.clip_grad_norm_(network.parameters(), _LONGEST_GRADIENT, foreach=True)
            # In bf16, about one step in a thousand has a NaN gradient. It is passed over.
            spoiled = 0 if size.isfinite() else spoiled + 1
            if spoiled > _MOST_SPOILED:
                raise YaosuError("training has diverged. Try again with another --seed.")
            if not spoiled:
                recent += (loss - recent) * (0.02 if recent else 1)
                optimizer.step()
            optimizer.zero_grad()
            progress(done, len(order), recent)
            if time.monotonic() - saved > _SAVE_EVERY_S or done == len(order):
                _save(checkpoint, network, optimizer, done)
                saved = time.monotonic()
    network.cpu().eval()


def _schedule(lessons: Sequence[Lesson], settings: Settings) -> Iterator[Lesson]:
    """Each lesson `weight` times an epoch, a fraction being spread evenly over the epochs."""
    rng = random.Random(settings.seed)
    phased = [(lesson, rng.random()) for lesson in lessons if lesson.sentences]
    for epoch in range(settings.epochs):
        drawn = []
        for lesson, phase in phased:
            weight = lesson.example.weight
            drawn += [lesson] * (int(phase + weight * (epoch + 1)) - int(phase + weight * epoch))
        rng.shuffle(drawn)
        yield from drawn


def _cost(batch: list[Exercise], reader_share: float) -> float:
    """In tokens through the encoder. A token in a question costs `reader_share` of one."""
    asked = sum(len(answer.view) for exercise in batch for answer in exercise.answers)
    return sum(len(exercise.scope.offsets) for exercise in batch) + reader_share * asked


def _balanced(step: list[Exercise], count: int, cost: _Cost) -> list[list[Exercise]]:
    batches: list[list[Exercise]] = [[] for _ in range(count)]
    for exercise in sorted(step, key=lambda e: -cost([e])):
        min(batches, key=cost).append(exercise)
    return batches


def _is_full(step: list[Exercise], settings: Settings, cost: _Cost) -> bool:
    """Batches run side by side, so a step grows until its lightest is nearly its heaviest."""
    if cost(step) < settings.step_tokens:
        return False
    costs = [cost(batch) for batch in _balanced(step, settings.accumulate, cost)]
    return min(costs) > 0.85 * max(costs) or sum(costs) > 2 * settings.step_tokens


def _teach_filter(part: PartNetwork, lesson: Lesson) -> list[bool]:
    """Add the filter's gradient over all of a lesson's sentences; give those that it would keep."""
    device = part.filter.bias.device
    holding = {name: held for name, held in lesson.holding.items() if held}
    if not holding:
        return [False] * len(lesson.sentences)
    inputs = (torch.from_numpy(array).to(device) for array in bigrams(lesson.ids, lesson.sentences))
    logits = part.filter(*inputs)[:, [part.types.index(name) for name in holding]]
    marks = [[held.get(i) for held in holding.values()] for i in range(len(lesson.sentences))]
    costs = {True: _MISSED_SENTENCE_COST, False: 0.0, None: 1.0}
    truth = torch.tensor([[float(bool(mark)) for mark in row] for row in marks], device=device)
    weight = torch.tensor([[costs[mark] for mark in row] for row in marks], device=device)
    loss = functional.binary_cross_entropy_with_logits(logits, truth, weight, reduction="sum")
    torch.autograd.backward(loss)
    return list((logits.amax(1) > THRESHOLDS["filter"]).tolist())


def _save(
    checkpoint: Checkpoint, network: nn.Module, optimizer: torch.optim.Optimizer, done: int
) -> None:
    state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
    draft = checkpoint.path.with_suffix(".partial")
    torch.save(state | {"run": checkpoint.run, "done": done}, draft)
    draft.replace(checkpoint.path)


def _restore(checkpoint: Checkpoint, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    if not checkpoint.path.exists():
        return 0
    state = torch.load(checkpoint.path, map_location="cpu", weights_only=True)
    if state["run"] != checkpoint.run:
        raise UsageError(
            f"{checkpoint.path} belongs to an unfinished run with other data or settings. "
            "Repeat that command to finish it, or delete the file to start again."
        )
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])
