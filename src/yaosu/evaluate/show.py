"""A report for a person to read."""

from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.table import Table

from yaosu.evaluate.report import Report

_ERRORS_SHOWN = 10
_HEADLINES = ("false_alarms", "recall")


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def headline(scores: dict[str, Any]) -> str:
    return ", ".join(
        f"{k} {v:.4f}" for k, v in scores.items() if k.endswith("_f1") or k in _HEADLINES
    )


def role_rows(scores: dict[str, Any]) -> Iterator[list[str]]:
    """Type, role, labels, precision, recall and F1; a type's own row has no role."""
    for name, kind in scores["types"].items():
        metric = "argument" if "argument_f1" in kind else "record"
        labels = sum(role["gold"] for role in kind["roles"].values())
        shares = ("precision", "recall", "f1")
        yield [name, "", str(labels), *(f"{kind.get(f'{metric}_{s}', 0):.3f}" for s in shares)]
        for role, own in kind["roles"].items():
            yield ["", role, str(own["gold"]), *(f"{own[s]:.3f}" for s in shares)]


def show_scores(report: Report) -> None:
    scores = report.to_dict()
    table = Table("type", "role", "labels", "precision", "recall", "F1", box=None)
    for row in role_rows(scores):
        table.add_row(*row, style="bold" if row[0] else "")
    if table.row_count:
        _console().print(table, "")
    _console().print(f"{report.documents} documents: {headline(scores)}", soft_wrap=True)


def show_errors(report: Report) -> None:
    console = _console()
    if report.errors:
        console.print(f"\n{len(report.errors)} errors; --errors FILE writes them all. The first:")
    for error in report.errors[:_ERRORS_SHOWN]:
        what = " ".join(error.get(key, "") for key in ("id", "error", "type", "role", "text"))
        console.print(f"  {what!r}  in {error['context']!r}", soft_wrap=True)
