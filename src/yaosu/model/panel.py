"""One model or several as panels: for each group of types, the parts that vote on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from yaosu.model.folder import Folder
from yaosu.model.runtime import Part, load_parts

# A model that scored nothing still has a say where no other knows the type.
_LEAST_WEIGHT = 1e-3


@dataclass(frozen=True)
class Panel:
    """`weights` add up to 1."""

    types: list[str]
    parts: list[Part]
    weights: list[float]


def load_panels(folders: Sequence[Folder]) -> list[Panel]:
    """The first panel is of each model's first part, which finds full names."""
    scored = [folder.dev_f1 for folder in folders if folder.dev_f1 is not None]
    weights: dict[Part, float] = {}
    voters: dict[str, list[Part]] = defaultdict(list)
    firsts = []
    for folder in folders:
        parts = load_parts(folder)
        firsts.append(parts[0])
        for part in parts:
            f1 = fmean(scored or [1.0]) if folder.dev_f1 is None else folder.dev_f1
            weights[part] = max(f1, _LEAST_WEIGHT)
            for name in part.info.owns:
                voters[name].append(part)
    groups: dict[tuple[Part, ...], list[str]] = {tuple(firsts): []}
    for name, parts in voters.items():
        groups.setdefault(tuple(parts), []).append(name)
    return [
        Panel(types, list(parts), [weights[p] / sum(weights[q] for q in parts) for p in parts])
        for parts, types in groups.items()
    ]
