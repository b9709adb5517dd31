"""Accuracy and speed of the recipe's models on FewFC: python -m benchmarks.stages DATA WORK."""

import json
import sys
import time
from pathlib import Path

import yaosu
from benchmarks.inputs import fewfc_gold
from yaosu.evaluate.run import score_model

STAGES = ("teacher", "first", "final")


def measure(folder: Path, data: Path) -> dict[str, float]:
    """The time is that of the scored run, in which a sentence is asked the types that it labels."""
    extractor, gold = yaosu.load(folder), fewfc_gold(data, "test")
    start = time.perf_counter()
    scores = score_model(extractor, gold).to_dict()
    rate = len(gold) / (time.perf_counter() - start)
    return {"argument_f1": round(scores["argument_f1"], 3), "sentences_per_s": round(rate)}


if __name__ == "__main__":
    figures = {name: measure(Path(sys.argv[2]) / name, Path(sys.argv[1])) for name in STAGES}
    print(json.dumps(figures, indent=1))
