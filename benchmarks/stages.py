"""Accuracy and speed of the recipe's models on FewFC: python -m benchmarks.stages DATA WORK."""

import json
import sys
import time
from pathlib import Path

import yaosu
from yaosu.evaluate.run import load_gold, score_model

STAGES = ("teacher", "first", "final")


def measure(folder: Path, data: Path) -> dict[str, float]:
    """The time is that of the scored run, in which a sentence is asked the types that it labels."""
    extractor = yaosu.load(folder)
    files = (data / f"fewfc/full/test_{half}.jsonl" for half in ("base", "trans"))
    gold = [example for path in files for example in load_gold(path, extractor.schema)]
    start = time.perf_counter()
    scores = score_model(extractor, gold).to_dict()
    rate = len(gold) / (time.perf_counter() - start)
    return {"argument_f1": round(scores["argument_f1"], 3), "sentences_per_s": round(rate)}


if __name__ == "__main__":
    figures = {name: measure(Path(sys.argv[2]) / name, Path(sys.argv[1])) for name in STAGES}
    print(json.dumps(figures, indent=1))
