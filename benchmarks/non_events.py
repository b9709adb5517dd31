"""Denials and generic talk that give an event all the same: python -m benchmarks.non_events."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import yaosu
from yaosu.extractor import Extractor


def non_events() -> dict[str, list[str]]:
    text = (Path(__file__).parents[1] / "tests/non_events.txt").read_text("utf-8")
    return {kind: lines.strip().split("\n") for kind, lines in re.findall(r"\[(.+)]([^[]+)", text)}


def alarms(extractor: Extractor, texts: Iterable[str]) -> list[str]:
    return [text for text in texts if extractor.extract(text).events]


if __name__ == "__main__":
    bundled = yaosu.load()
    figures = {
        kind: {"sentences": len(texts), "alarms": alarms(bundled, texts)}
        for kind, texts in non_events().items()
    }
    print(json.dumps(figures, ensure_ascii=False, indent=1))
