"""Accuracy against speed, drawn from the manual's tables: python -m benchmarks.tradeoff."""

import re
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.figures import save_figure

DOCS = Path(__file__).parents[1] / "docs"
_SECTIONS = {"The recipe's models": "FewFC, ten types", "Transfer to new types": "Transfer task"}
_AXES = "Sentences a second", "`argument_f1`"


def points(manual: str, section: str) -> Iterator[tuple[str, float, float]]:
    """The rows of a section's table that give both a speed and a score."""
    lines = re.findall(r"^\|(.*)\|$", manual.split(f"## {section}\n")[1].split("\n## ")[0], re.M)
    header, _, *rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    for row in rows:
        speed, score = (row[header.index(name)] for name in _AXES)
        if speed and score:
            yield row[0].replace("`", "").split(",")[0], float(speed), float(score)


if __name__ == "__main__":
    text = (DOCS / "benchmarks.md").read_text("utf-8")
    figure = Figure((10, 4), layout="constrained")
    panels = figure.subplots(1, len(_SECTIONS), sharex=True, sharey=True)
    for axes, (heading, title) in zip(panels, _SECTIONS.items(), strict=True):
        for label, x, y in points(text, heading):
            axes.plot(x, y, "o", color="C0")
            axes.annotate(label, (x, y), (6, -3), textcoords="offset points", fontsize=9)
        axes.set(title=title, xscale="log", xlim=(8, 900), xlabel=f"{_AXES[0]}, on two cores")
        axes.set_xticks([10, 30, 100, 300], ["10", "30", "100", "300"])
    panels[0].set_ylabel("argument_f1")
    save_figure(figure, DOCS / "tradeoff.svg")
