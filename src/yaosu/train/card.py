"""The model card, written from what training saw and measured."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from yaosu.evaluate.show import headline, role_rows
from yaosu.labels.example import Example


@dataclass(frozen=True)
class Check:
    """The same dev labels scored with the exported int8 encoder and with the float one."""

    int8: dict[str, Any]
    float32: dict[str, Any]

    @property
    def f1(self) -> float | None:
        """The model's weight in an ensemble."""
        scores = [self.int8[key] for key in ("argument_f1", "record_f1") if key in self.int8]
        return round(fmean(scores), 4) if scores else None

    @property
    def loss(self) -> float:
        return max(
            (self.float32[k] - self.int8.get(k, 0) for k in self.float32 if k.endswith("_f1")),
            default=0.0,
        )


def model_card(
    name: str, origin: str, examples: Sequence[Example], check: Check | None, notes: str
) -> str:
    events = Counter(record.type for example in examples for record in example.records)
    lines = [f"# {name}", "", f"A yaosu model, started from {origin}.", "", notes.strip(), ""]
    lines += ["## Learned from", "", f"{len(examples):,} examples, with these events:", ""]
    lines += _table(
        ["type", "events"], [[kind, f"{count:,}"] for kind, count in events.most_common()]
    )
    if check:
        lines += [
            "## Dev scores",
            "",
            f"On {check.int8['documents']:,} documents that training did not see.",
            "",
        ]
        rows = [["int8", headline(check.int8)], ["float", headline(check.float32)]]
        lines += _table(["encoder", "scores"], rows)
        lines += _table(
            ["type", "role", "labels", "precision", "recall", "F1"], list(role_rows(check.int8))
        )
    return "\n".join(lines).replace("\n\n\n\n", "\n\n")


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    rows = [header, ["---"] * len(header), *rows]
    return ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows] + [
        ""
    ]
