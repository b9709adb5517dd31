"""Speed against one BERT-base pass, start-up and memory: python -m benchmarks.speed DATA."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaosu
from benchmarks.command import run_extract
from benchmarks.inputs import PDF_FOLDERS, contents, fewfc_files, typed

REFERENCE = "google-bert/bert-base-chinese"
_ROUNDS = 3


def _best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_ROUNDS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def reference_rate(sentences: list[str]) -> float:
    """Characters a second of a bare fp32 forward pass, in batches of 16 sorted by length."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = (
        AutoModel.from_pretrained(REFERENCE),
        AutoTokenizer.from_pretrained(REFERENCE),
    )
    ordered = sorted(sentences, key=len)
    # Every fourth batch: the same mix of lengths in a quarter of the time.
    batches = [ordered[start : start + 16] for start in range(16, len(ordered), 64)]
    inputs = [tokenizer(batch, padding=True, return_tensors="pt") for batch in batches]
    with torch.inference_mode():
        seconds = _best_seconds(lambda: [model(**given) for given in inputs])
    return sum(len(text) for batch in batches for text in batch) / seconds


def measure(data: Path) -> dict[str, object]:
    files = {
        "sentences": fewfc_files(data, "test"),
        "announcements": [data / "ccks2020/test.jsonl"],
    }
    one = ["--text", "白鹭电气中标南岭电网采购项目，中标金额2.3亿元。"]
    figures: dict[str, object] = {
        "first_result": min(
            (run_extract(*one) for _ in range(_ROUNDS)), key=lambda run: run["seconds"]
        )
    }
    commands = {name: run_extract(*paths) for name, paths in files.items()}
    with TemporaryDirectory() as scratch:
        for name in PDF_FOLDERS:
            paths = list(typed(sorted((data / "pdf" / name).iterdir())))
            run = run_extract(*paths, "-o", Path(scratch) / "events.xlsx")
            rate = len(paths) / run["seconds"]
            figures[f"pdf_{name}"] = run | {"files": len(paths), "files_per_s": rate}
    extractor, texts = yaosu.load(), {name: contents(*paths) for name, paths in files.items()}

    def read_all(name: str) -> None:
        list(extractor.extract_many(texts[name]))

    seconds = {name: _best_seconds(partial(read_all, name)) for name in texts}
    figures["reference_chars_per_s"] = reference = reference_rate(texts["sentences"])
    for name, own in texts.items():
        rate = sum(map(len, own)) / seconds[name]
        figures[name] = {
            "chars_per_s": rate,
            "times_reference": rate / reference,
            "command": commands[name],
        }
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1])), indent=1))
