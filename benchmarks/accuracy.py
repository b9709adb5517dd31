"""The bundled model's scores, through the command line: python -m benchmarks.accuracy DATA."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaosu
from benchmarks import fddc
from yaosu.evaluate.run import load_gold, score_model
from yaosu.extractor import Extractor

RUNS = {
    "fewfc": "fewfc/full/test_base.jsonl fewfc/full/test_trans.jsonl",
    "ccks2020": "ccks2020/test.jsonl",
    "chfinann": "chfinann/test.json",
    "pledge": "labels/pledge.jsonl --inputs pdf",
    "news": "labels/news.jsonl --inputs news/newswire.jsonl",
    "other": "labels/other.jsonl --inputs pdf",
    "contest_winner": "fewfc/transfer/test_trans.jsonl"
    " --predictions fewfc/transfer/contest_winner.jsonl",
}


def evaluate(arguments: list[str], data: Path) -> dict[str, Any]:
    command = [sys.executable, "-m", "yaosu", "evaluate", "--json", *arguments]
    printed = subprocess.run(command, cwd=data, check=True, stdout=subprocess.PIPE).stdout
    return _brief(json.loads(printed))


def fully_labelled(extractor: Extractor, data: Path) -> dict[str, Any]:
    """CCKS without the documents whose labels stop at five records."""
    gold = load_gold(data / RUNS["ccks2020"], extractor.schema)
    return _brief(score_model(extractor, (e for e in gold if not e.capped)).to_dict())


def _brief(scores: dict[str, Any]) -> dict[str, Any]:
    groups = scores.pop("families") | scores.pop("types")
    by_group = {name: own.get("argument_f1", own.get("record_f1")) for name, own in groups.items()}
    return {**scores, "f1_by_group": by_group}


if __name__ == "__main__":
    folder, extractor = Path(sys.argv[1]).resolve(), yaosu.load()
    figures = {name: evaluate(arguments.split(), folder) for name, arguments in RUNS.items()}
    figures["ccks2020_under_five"] = fully_labelled(extractor, folder)
    figures["contracts"] = fddc.contracts(extractor, folder)
    figures["holdings"] = fddc.holdings(extractor, folder)
    print(json.dumps(figures, ensure_ascii=False, indent=1))
