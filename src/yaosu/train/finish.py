"""The end of a run: export, check int8 against float, write the card, move it all into place."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from yaosu.errors import UsageError
from yaosu.evaluate.report import Report
from yaosu.evaluate.run import score_model
from yaosu.evaluate.show import headline, show_scores
from yaosu.extractor import Extractor
from yaosu.labels.example import Example
from yaosu.model.folder import CARD, MANIFEST
from yaosu.schema import Schema
from yaosu.train.card import Check
from yaosu.train.learn import console
from yaosu.train.store import TrainablePart, save

WORK = ".training"
_NOTABLE_LOSS = 0.02


def claim(output: Path) -> Path:
    """The folder for a run's checkpoints. `output` must hold nothing that is not ours."""
    try:
        if (
            output.exists()
            and any(output.iterdir())
            and not any((output / n).exists() for n in (MANIFEST, WORK))
        ):
            raise UsageError(f"{output} holds other files. Give -o a new or empty folder.")
        (output / WORK).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {output}: {error.strerror}. Choose another -o.") from error
    return output / WORK


def check(schema: Schema, parts: list[TrainablePart], dev: Sequence[Example]) -> Check:
    """Scores come from the code that users run, on the exported files."""

    def scored(int8: bool) -> Report:
        with TemporaryDirectory() as folder:
            save(Path(folder), "check", schema, parts, int8)
            return score_model(Extractor(folder), dev)

    report = scored(int8=True)
    result = Check(report.to_dict(), scored(int8=False).to_dict())
    show_scores(report)
    console.print(f"with the float encoder: {headline(result.float32)}")
    if result.loss > _NOTABLE_LOSS:
        console.print(f"int8 costs {result.loss:.3f} of F1 on these labels.")
    return result


def publish(
    output: Path,
    name: str,
    schema: Schema,
    parts: list[TrainablePart],
    card: str,
    checked: Check | None,
) -> None:
    """An older model in `output` is replaced only once the new one is whole."""
    draft = output / WORK / "model"
    save(draft, name, schema, parts, dev_f1=checked.f1 if checked else None)
    (draft / CARD).write_text(card, "utf-8")
    for made in draft.iterdir():
        if (output / made.name).is_dir():
            shutil.rmtree(output / made.name)
        made.replace(output / made.name)
    shutil.rmtree(output / WORK)
