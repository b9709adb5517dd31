"""How often values of each confidence are right: python -m benchmarks.reliability DATA PLOT."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import yaosu
from benchmarks.figures import save_figure
from benchmarks.inputs import fewfc_gold
from yaosu.evaluate.metrics import judge_records, judge_spans
from yaosu.evaluate.run import load_gold, records_from, with_texts
from yaosu.events import Result
from yaosu.labels.example import TRIGGER, Example, Label
from yaosu.schema import builtin_schema

SCHEMA = builtin_schema()
SURE = 0.9
_EDGES = [0.2, 0.4, 0.6, 0.7, 0.8, SURE, 0.97]
_FEWEST = 15


def gold_sets(data: Path) -> dict[str, list[Example]]:
    ccks = load_gold(data / "ccks2020/test.jsonl", SCHEMA)
    return {
        "FewFC": fewfc_gold(data, "test"),
        "CCKS, under five records": [example for example in ccks if not example.capped],
        "CCKS, labels stop at five": [example for example in ccks if example.capped],
        "Pledge PDFs": with_texts(load_gold(data / "labels/pledge.jsonl", SCHEMA), [data / "pdf"]),
    }


def judged(example: Example, result: Result) -> Iterator[tuple[float, bool]]:
    """Each value's confidence, and whether `argument_f1` or `record_f1` counts it as right."""
    by_span = example.format == "fewfc"
    for name, roles in example.labelled.items():
        own = replace(result, events=tuple(e for e in result.events if e.type == name))
        sure = {
            (label.role, label.span if by_span else label.text): confidence
            for confidence, label in sorted(_labels(example, own), key=lambda pair: pair[0])
        }
        gold, ours = (
            [replace(r, labels=tuple(x for x in r.labels if x.role in roles)) for r in records]
            for records in (
                (record for record in example.records if record.type == name),
                records_from(own, example.format, SCHEMA),
            )
        )
        for outcome, label in (judge_spans if by_span else judge_records)(gold, ours):
            if outcome != "missed":
                yield sure[label.role, label.span if by_span else label.text], outcome == "right"


def _labels(example: Example, result: Result) -> Iterator[tuple[float, Label]]:
    for event in result.events:
        for argument in event.arguments:
            alone = replace(result, events=(replace(event, arguments=(argument,)),))
            for record in records_from(alone, example.format, SCHEMA):
                yield from ((argument.confidence, x) for x in record.labels if x.role != TRIGGER)


def _summary(values: np.ndarray) -> dict[str, float]:
    sure = values[values[:, 0] >= SURE, 1]
    return {"values": len(values), "sure": len(sure), "right": round(float(sure.mean()), 3)}


def _plot(sets: Iterable[tuple[str, np.ndarray]]) -> Figure:
    figure = Figure((5.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle=":")
    for name, values in sets:
        bins = np.digitize(values[:, 0], _EDGES)
        groups = (values[bins == index] for index in np.unique(bins))
        if points := [group.mean(0) for group in groups if len(group) >= _FEWEST]:
            axes.plot(*np.transpose(points), marker="o", label=name)
    axes.set(xlabel="Mean confidence of the values in a bin", ylabel="Share that are right")
    axes.legend(loc="upper left")
    return figure


if __name__ == "__main__":
    extractor = yaosu.load()
    measured = {
        name: np.array(
            [v for e in gold for v in judged(e, extractor.extract(e.document, types=e.labelled))]
        )
        for name, gold in gold_sets(Path(sys.argv[1])).items()
    }
    save_figure(_plot(measured.items()), Path(sys.argv[2]))
    measured["all"] = np.concatenate(list(measured.values()))
    print(json.dumps({name: _summary(values) for name, values in measured.items()}, indent=1))
