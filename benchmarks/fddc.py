"""The FDDC notices, whose labels are values in tables of their own."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from recipe.contracts import PARTS, Contract, notices
from yaosu.evaluate.counts import Counts
from yaosu.evaluate.metrics import judge_records
from yaosu.events import Event
from yaosu.extractor import Extractor
from yaosu.labels.example import Label, Record
from yaosu.prepare.clean import fold

_FIELDS = ("client", "supplier", "amount", "project")


def _record(*values: object) -> Record:
    """The organisers fold case and width, and drop spaces and quotation marks."""
    texts = [
        f"{v:.0f}" if isinstance(v, int | float) else re.sub(r'[\s"]', "", fold(str(v or "")))
        for v in values
    ]
    return Record("", tuple(Label(f, text) for f, text in zip(_FIELDS, texts, strict=True) if text))


def _labelled(contract: Contract) -> Record:
    return _record(contract.client, contract.supplier, contract.amount, contract.project)


def _found(event: Event) -> Record:
    arguments = [event.get(role) for role in (*PARTS[event.type], "项目名称")]
    return _record(*(argument and argument.value for argument in arguments))


def contracts(extractor: Extractor, data: Path, held_out: bool = True) -> dict[str, float]:
    """`record_f1` over the four fields, whichever of the two types and whatever the status."""
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for document, gold in notices(data, held_out):
        events = extractor.extract(document, types=list(PARTS)).events
        for outcome, label in judge_records(
            [_labelled(c) for c in gold], [_found(e) for e in events]
        ):
            for key in ("all", label.role):
                tally[key][outcome] += 1
    return {
        k: Counts(n["right"], n["right"] + n["extra"], n["right"] + n["missed"]).f1
        for k, n in tally.items()
    }


def holdings(extractor: Extractor, data: Path) -> dict[str, int]:
    """Labelled rows whose holder, last day and count are found, and notices alike in both forms."""
    with (data / "fddc/holdings.tsv").open(encoding="utf-8", newline="") as file:
        rows = [(r[0], fold(r[1]), r[3], r[5]) for r in csv.reader(file, "excel-tab")]
    found: dict[str, set[tuple[str, ...]]] = {"html": set(), "pdf": set()}
    for path in sorted((data / "fddc/holdings").iterdir()):
        for event in extractor.extract(path, types=["股东减持", "股东增持"]).events:
            deed = event.type[2:]
            arguments = [event.get(deed + role) for role in ("的股东", "结束日期", "金额")]
            found[path.suffix[1:]].add((path.stem, *(fold(str(a and a.value)) for a in arguments)))
    figures = {"labelled": len(set(rows)), "differ": len(found["html"] ^ found["pdf"])}
    for form, own in found.items():
        figures |= {f"{form}_right": len(own & set(rows)), f"{form}_extra": len(own - set(rows))}
    return figures
