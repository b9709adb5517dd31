"""Which column holds which role, by the `headers` patterns of the schema."""

import re
from collections.abc import Sequence
from functools import lru_cache

from yaosu.schema import EventType, Role

WEAK, STRONG = 1, 2

PLANNED = re.compile("计划|拟")
_BRACKETS = re.compile(r"\([^()]*\)|/万?股$|注\d?$|[及和]比例")
_RATIO = re.compile("比例|占比|百分比")
_COUNT = re.compile("股数|数量|份数|持股数")


def label(header: str) -> str:
    """A header without its unit and notes, and without the 及比例 of a group of columns."""
    return _BRACKETS.sub("", header)


def is_ratio(header: str) -> bool:
    return bool(_RATIO.search(label(header))) or ("(%)" in header and not _COUNT.search(header))


def is_count(header: str) -> bool:
    return bool(_COUNT.search(header)) and not is_ratio(header)


def fit(role: Role, header: str) -> tuple[int, int]:
    """How well a header names a role: STRONG, WEAK or 0, then the length of the match."""
    if is_ratio(header) != (role.kind == "ratio") or ("是否" in header) != (role.kind == "flag"):
        return 0, 0
    return _fit(role.headers, label(header))


@lru_cache(maxsize=4096)
def _fit(patterns: tuple[str, ...], header: str) -> tuple[int, int]:
    best = (0, 0)
    for pattern in patterns:
        if found := re.search(pattern.lstrip("?!"), header):
            if pattern[0] == "!":
                return 0, 0
            best = max(best, (WEAK if pattern[0] == "?" else STRONG, len(found[0])))
    return best


def map_columns(kind: EventType, headers: Sequence[str]) -> dict[str, int]:
    """Each role's column. A column serves the role that it fits best, or two that it fits alike."""
    fits = {role.name: [fit(role, header) for header in headers] for role in kind.roles}
    best = [max(column) for column in zip(*fits.values(), strict=True)]
    options = {
        name: [at for at, score in enumerate(scores) if score[0] and score == best[at]]
        for name, scores in fits.items()
    }
    columns = {
        # What was done comes before what was planned, where a table has both.
        name: max(found, key=lambda at: (not PLANNED.search(headers[at]), best[at]))
        for name, found in options.items()
        if found and kind.role(name).kind != "ratio"
    }
    if kind.anchor in columns:
        beside = _columns_beside(columns[kind.anchor], headers)
        for role in kind.roles:
            if role.kind == "ratio" and (
                found := [at for at in beside if at in options[role.name]]
            ):
                columns[role.name] = found[0]
    return columns


def _columns_beside(anchor: int, headers: Sequence[str]) -> list[int]:
    """A ratio belongs to the last count on its left; its header seldom says whose it is."""
    counts = [at for at, header in enumerate(headers) if is_count(header) and "其中" not in header]
    stop = min((at for at in counts if at > anchor), default=len(headers))
    leftmost = not any(at < anchor for at in counts)
    return [*range(anchor + 1, stop), *(range(anchor) if leftmost else ())]
