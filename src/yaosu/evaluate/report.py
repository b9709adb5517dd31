"""Scores over many documents, per type and per role, with the errors behind them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from yaosu.evaluate.counts import Counts
from yaosu.evaluate.metrics import contest_credit, judge_records, judge_spans
from yaosu.labels.example import TRIGGER, Example, Record
from yaosu.schema import Schema

_COUNTS = {"right": Counts(1, 1, 1), "missed": Counts(0, 0, 1), "extra": Counts(0, 1, 0)}
_CONTEXT = 40


class Report:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._counts: dict[tuple[str, str, str], Counts] = defaultdict(Counts)
        self._alarms: dict[str, list[bool]] = defaultdict(list)
        self.errors: list[dict[str, Any]] = []
        self.documents = 0

    def add(self, gold: Example, predicted: Sequence[Record]) -> None:
        self.documents += 1
        predicted = [record for record in predicted if record.type in gold.labelled]
        if gold.format == "types":
            self._add_alarm(gold, predicted)
            return
        for name in dict.fromkeys(record.type for record in (*gold.records, *predicted)):
            if name in gold.labelled:
                roles = gold.labelled[name] | {TRIGGER}
                self._add_type(
                    gold, name, _only(gold.records, name, roles), _only(predicted, name, roles)
                )

    def _add_type(
        self, example: Example, name: str, gold: list[Record], predicted: list[Record]
    ) -> None:
        by_span = example.format in ("fewfc", "yaosu") and self._family(name) == "sentence"
        by_span &= all(label.span for record in gold for label in record.labels)
        if by_span:
            self._counts["contest", name, ""] += contest_credit(gold, predicted)
        for outcome, label in (judge_spans if by_span else judge_records)(gold, predicted):
            metric = "trigger" if label.role == TRIGGER else "argument" if by_span else "record"
            self._counts[metric, name, label.role] += _COUNTS[outcome]
            if outcome != "right":
                at = label.span[0] if label.span else example.document.text.find(label.text)
                self._note(example, outcome, at, type=name, role=label.role, text=label.text)

    def _add_alarm(self, gold: Example, predicted: Sequence[Record]) -> None:
        self._alarms["recall" if gold.records else "false_alarms"].append(bool(predicted))
        if bool(gold.records) != bool(predicted):
            names = ",".join(dict.fromkeys(record.type for record in gold.records or predicted))
            spans = [label.span[0] for r in predicted for label in r.labels if label.span]
            self._note(gold, "extra" if predicted else "missed", min(spans, default=0), type=names)

    def _note(self, example: Example, outcome: str, at: int, **what: str) -> None:
        context = (
            example.document.text[max(0, at - _CONTEXT) : at + 2 * _CONTEXT] if at >= 0 else ""
        )
        self.errors.append(
            {"id": example.document.id, "error": outcome, **what, "context": context}
        )

    def _family(self, name: str) -> str:
        return self._schema[name].family if name in self._schema else "sentence"

    def to_dict(self) -> dict[str, Any]:
        names = list(dict.fromkeys(name for _, name, _ in self._counts))
        families = dict.fromkeys(map(self._family, names))
        return {
            "documents": self.documents,
            **self._scores(names),
            **{key: sum(marks) / len(marks) for key, marks in self._alarms.items()},
            "families": {
                f: self._scores([n for n in names if self._family(n) == f]) for f in families
            },
            "types": {name: self._scores([name]) | {"roles": self._roles(name)} for name in names},
        }

    def _scores(self, names: Iterable[str]) -> dict[str, Any]:
        totals: dict[str, Counts] = defaultdict(Counts)
        for (metric, name, _), counts in self._counts.items():
            if name in names:
                totals[metric] += counts
        return {f"{m}_{key}": v for m in sorted(totals) for key, v in _shares(totals[m]).items()}

    def _roles(self, name: str) -> dict[str, Any]:
        return {
            role: _shares(counts) | {"gold": counts.gold, "predicted": counts.predicted}
            for (_, kind, role), counts in self._counts.items()
            if kind == name and role
        }


def _shares(counts: Counts) -> dict[str, float]:
    return {"f1": counts.f1, "precision": counts.precision, "recall": counts.recall}


def _only(records: Sequence[Record], name: str, roles: frozenset[str]) -> list[Record]:
    return [
        replace(record, labels=tuple(label for label in record.labels if label.role in roles))
        for record in records
        if record.type == name
    ]
