"""A new type from 10, 20 and 50 sentences: python -m benchmarks.new_type DATA."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.accuracy import RUNS, evaluate

SIZES = (10, 20, 50)


def measure(data: Path, scratch: Path) -> dict[str, object]:
    lines = (data / "labels/earnings_train.jsonl").read_text("utf-8").splitlines(keepends=True)
    figures: dict[str, object] = {}
    for size in SIZES:
        labels, model = scratch / f"{size}.jsonl", scratch / f"model-{size}"
        labels.write_text("".join(lines[:size]), "utf-8")
        start = time.perf_counter()
        command = [sys.executable, "-m", "yaosu", "train", str(labels), "-o", str(model)]
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        scores = evaluate(["labels/earnings_test.jsonl", "--model", str(model)], data)
        figures[str(size)] = {"argument_f1": scores["argument_f1"], "seconds": seconds}
    old = evaluate([*RUNS["fewfc"].split(), "--model", str(model)], data)
    return figures | {"old_types_argument_f1": old["argument_f1"]}


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(sys.argv[1]).resolve(), Path(folder)), indent=1))
