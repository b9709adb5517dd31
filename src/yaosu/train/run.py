"""`yaosu train`: from labelled files to a model folder."""

import random
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from yaosu.errors import InputError, UsageError
from yaosu.labels.example import Example
from yaosu.labels.infer import schema_for
from yaosu.labels.load import load_examples
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.schema import Schema, builtin_schema, load_schema
from yaosu.train.card import model_card
from yaosu.train.finish import check, claim, publish
from yaosu.train.learn import console, learn, slots_of
from yaosu.train.loop import Settings
from yaosu.train.negatives import negatives
from yaosu.train.presets import PRESETS, afresh
from yaosu.train.store import TrainablePart, load_trainable
from yaosu.train.variants import Varier

_DEV_SHARE, _MOST_DEV = 0.2, 300
_TRUSTED_EVENTS = 30
# With fewer examples than this the dev part is too dear to leave out of the final model.
_SCARCE = 500

_NEW_TYPES = Settings(encoder_rate=0, reader_rate=2e-3, step_tokens=400)
_OLD_TYPES = Settings(encoder_rate=0, reader_rate=3e-4, step_tokens=400)
_VARIED, _PAIRED = 0.5, 0.3
_TUNING_RATE = 5e-5
_LEAST_TOKENS = 110_000
_MOST_EPOCHS = 40


@dataclass(frozen=True)
class Plan:
    model: Path | None = None
    encoder: str | None = None
    preset: str | None = None
    tune_encoder: bool = False
    epochs: int | None = None
    focal: bool = False
    seed: int = 0


def train_files(
    data: Sequence[Path],
    dev_files: Sequence[Path],
    schema_file: Path | None,
    output: Path,
    plan: Plan,
) -> None:
    if plan.model and plan.encoder:
        raise UsageError("give --model to build on a model or --encoder to start afresh, not both")
    if plan.preset and not plan.encoder:
        raise UsageError("--preset needs an --encoder, such as google-bert/bert-base-chinese")
    base = None if plan.encoder else open_folder(plan.model or BUNDLED)
    declared = load_schema(schema_file).types if schema_file else {}
    known = Schema({**(base.schema if base else builtin_schema()).types, **declared})
    examples, dev = (_load(paths, known) for paths in (data, dev_files))
    schema = schema_for(examples, known)
    taught = Counter(record.type for example in examples for record in example.records)
    if not taught:
        raise InputError(f"{data[0]} labels no events, so there is nothing to learn")
    if idle := [
        name
        for name in declared
        if name not in taught and (not base or base.schema.types.get(name) != declared[name])
    ]:
        raise UsageError(
            f"{schema_file} declares {', '.join(idle)}, but the data has no example of it"
        )
    schema = Schema({t.name: t for t in schema if base or t.name in taught})
    work = claim(output)

    def trained(on: Sequence[Example], name: str) -> list[TrainablePart]:
        start = load_trainable(base) if base else []
        return _teach(start, on, schema, plan, work / name)

    rest = examples
    if not dev:
        rest, dev = _split(examples, plan.seed)
    parts = trained(rest, "first")
    checked = check(schema, parts, dev) if dev else None
    if len(rest) < len(examples) < _SCARCE:
        console.print("Training again with the dev part included.")
        parts, rest = trained(examples, "second"), examples
    origin = base.name if base else f"the encoder {plan.encoder}"
    name = output.resolve().name
    publish(output, name, schema, parts, model_card(name, origin, rest, checked, ""), checked)
    _warn_if_few(taught, dev)
    console.print(f"Saved. Use it with: yaosu extract --model {output}")


def _load(paths: Sequence[Path], schema: Schema) -> list[Example]:
    examples = [example for path in paths for example in load_examples(path, schema)]
    if bare := next((e for e in examples if not e.inline), None):
        raise InputError(f'{bare.document.source}: it has no "text" or "content" to learn from')
    return examples


def _split(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """A dev part that takes no more than a third of any type's examples."""
    spare = Counter(name for example in examples for name in {r.type for r in example.records})
    spare = Counter({name: count // 3 for name, count in spare.items()})
    held: set[int] = set()
    for index in random.Random(seed).sample(range(len(examples)), len(examples)):
        names = {record.type for record in examples[index].records}
        if len(held) < min(_MOST_DEV, int(_DEV_SHARE * len(examples))) and all(
            spare[n] for n in names
        ):
            held.add(index)
            spare.subtract(names)
    return [e for i, e in enumerate(examples) if i not in held], [examples[i] for i in sorted(held)]


def _teach(
    parts: list[TrainablePart], examples: Sequence[Example], schema: Schema, plan: Plan, work: Path
) -> list[TrainablePart]:
    """What the data has events of moves to a new part; every other type keeps its own."""
    taught = schema.select(record.type for example in examples for record in example.records)
    new = [name for name in taught if not any(name in part.owns for part in parts)]
    if plan.encoder:
        preset = plan.preset or "shared"
        courses = [(afresh(plan.encoder, preset, schema, examples, plan.seed), PRESETS[preset])]
    else:
        sources = [(part, [n for n in part.owns if n in taught], _OLD_TYPES) for part in parts]
        sources.append((parts[0], new, _NEW_TYPES))
        courses = [
            (_branch(part, names, schema, plan), PRESETS["paper"] if part.network.joined else how)
            for part, names, how in sources
            if names
        ]
    for index, (part, settings) in enumerate(courses):
        own = [narrowed for e in examples if (narrowed := _about(e, part.owns)).labelled]
        characters = sum(min(len(example.document.text), 1000) for example in own)
        enough = min(_MOST_EPOCHS, max(settings.epochs, _LEAST_TOKENS // max(1, characters)))
        settings = replace(
            settings,
            epochs=enough if plan.epochs is None else plan.epochs,
            encoder_rate=settings.encoder_rate or _TUNING_RATE * plan.tune_encoder,
            focal=plan.focal or settings.focal,
            seed=plan.seed,
        )
        denials = list(negatives(schema, part.owns, draws=0.4 * len(own)))
        if plan.encoder and not part.network.joined:
            own = list(
                Varier(own, schema, plan.seed).varied(own, settings.epochs, _VARIED, _PAIRED)
            )
        own += denials
        reach = learn(part, own, schema, settings, work.with_name(f"{work.name}-{index}.pt"))
        for source, name, label in reach.missed[:5]:
            console.print(f"  {source}: {name} {label.role} {label.text!r} is not in the text")
    # The first part stays even with no type left: it finds full names for all of them.
    kept = [replace(part, owns=[n for n in part.owns if n not in taught]) for part in parts]
    return [part for i, part in enumerate(kept) if part.owns or i == 0] + [
        part for part, _ in courses
    ]


def _branch(source: TrainablePart, names: list[str], schema: Schema, plan: Plan) -> TrainablePart:
    torch.manual_seed(plan.seed)
    # A joined part has next to nothing of its own to learn with.
    tuned = plan.tune_encoder or source.network.joined
    encoder = deepcopy(source.encoder) if tuned else source.encoder
    return TrainablePart(
        encoder, source.vocab, source.network.grown(names, slots_of(schema, names)), names
    )


def _about(example: Example, types: list[str]) -> Example:
    return replace(
        example, labelled={n: roles for n, roles in example.labelled.items() if n in types}
    )


def _warn_if_few(taught: Counter[str], dev: Sequence[Example]) -> None:
    scored = Counter(record.type for example in dev for record in example.records)
    for name, count in taught.items():
        if scored[name] < _TRUSTED_EVENTS:
            console.print(
                f"{name}: {count} events labelled, {scored[name]} of them to score on. That is "
                f"too few to trust the score, which takes about {_TRUSTED_EVENTS}; read the output."
            )
