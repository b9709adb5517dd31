"""Plots for the manual."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def save_figure(figure: Figure, path: Path) -> None:
    """As SVG with its text kept as text, and the same bytes for the same figures."""
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "yaosu"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
