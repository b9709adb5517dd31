"""Scores and speed of what `recipe.transfer` made: python -m benchmarks.transfer DATA WORK."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from recipe.transfer import COURSES, ENSEMBLE
from yaosu.evaluate.run import load_gold, score_model
from yaosu.extractor import Extractor

ROWS = {
    "paper": ("paper",),
    "shared": ("first-1",),
    "shared, with pseudo-labels": ("second",),
    "ensemble": ENSEMBLE,
    "compact": ("compact",),
}


def _core_minutes(names: Sequence[str], work: Path) -> float:
    """Of these models' training, and of the models that they started from."""
    all_names = set(names)
    for name in names:
        while name in COURSES and (name := COURSES[name].start):
            all_names.add(name)
    return sum(int((work / f"{name}.seconds").read_text()) for name in all_names) / 60


def measure(data: Path, work: Path, names: Sequence[str]) -> dict[str, float]:
    extractor = Extractor([work / name for name in names])
    gold = load_gold(data / "fewfc/transfer/test_trans.jsonl", extractor.schema)
    start = time.perf_counter()
    scores = score_model(extractor, gold).to_dict()
    return {key: round(score, 4) for key, score in scores.items() if key.endswith("_f1")} | {
        "sentences_per_s": round(len(gold) / (time.perf_counter() - start), 1),
        "core_minutes": round(_core_minutes(names, work)),
    }


if __name__ == "__main__":
    for row in sys.argv[3:] or ROWS:
        figures = measure(Path(sys.argv[1]), Path(sys.argv[2]), ROWS[row])
        print(json.dumps({row: figures}), flush=True)
