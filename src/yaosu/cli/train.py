"""`yaosu train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from yaosu.errors import needs_extra


def train(
    data: Annotated[
        list[Path], Argument(metavar="DATA...", help="Labelled files, of any formats.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The model folder to make.")
    ],
    schema: Annotated[Path | None, Option(metavar="FILE", help="New types, in TOML.")] = None,
    dev: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Labels to score on, not to learn from.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Start from this model, not the bundled one.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="Start afresh from this BERT-like encoder.")
    ] = None,
    preset: Annotated[
        str | None,
        Option(metavar="P", help="With --encoder: shared (the default), compact or paper."),
    ] = None,
    tune_encoder: Annotated[
        bool,
        Option("--tune-encoder", help="Train a copy of the encoder too: slower, often better."),
    ] = False,
    epochs: Annotated[int | None, Option(min=0, help="Passes over the data.")] = None,
    focal: Annotated[bool, Option("--focal", help="Use the papers' focal loss.")] = False,
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
) -> None:
    """Teach a model new event types, or tune the ones it has. Run it again to resume."""
    with needs_extra("train"):
        from yaosu.train.run import Plan, train_files

    plan = Plan(model, encoder, preset, tune_encoder, epochs, focal, seed)
    train_files(data, dev or [], schema, output, plan)
