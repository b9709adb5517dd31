"""What a table is: which types it reports, or that it reports nothing new."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from yaosu.assemble.tables.caption import Caption
from yaosu.assemble.tables.columns import PLANNED, STRONG, fit, is_count, label, map_columns
from yaosu.assemble.tables.grid import Block
from yaosu.events import Status
from yaosu.schema import EventType

_HISTORY = re.compile(
    r"(?:前次|上次|前期|此前|历史|历次|过去\w{1,3}个月|前\w{1,2}个月)(?!.*本次)[^,]*$"
)
_PLAN_CAPTION = re.compile(r"计划的?(?:主要|具体)内容|拟[^,]*$")
_HOLDINGS = re.compile("持股|持有|所持|前|后|质押或冻结|标记或冻结")
_TRADE = re.compile("日期|时间|期间|价")

# Words in the count's own header settle the type. Issuers copy the other headers from their last
# filing, so the caption outweighs those.
_IN_ANCHOR, _IN_CAPTION, _IN_HEADERS = 8, 4, 2


@dataclass(frozen=True)
class Candidate:
    """A type whose anchor has a column. `named` says whether the table's words speak of it."""

    type: EventType
    columns: dict[str, int]
    score: int
    strong: bool
    named: bool
    status: Status

    @property
    def anchor(self) -> int:
        return self.columns[self.type.anchor]


def says(patterns: Iterable[str], texts: Iterable[str]) -> bool:
    return any(re.search(pattern, text) for text in texts for pattern in patterns)


def candidates(block: Block, caption: Caption, types: Sequence[EventType]) -> list[Candidate]:
    """The likeliest first; of equals, the first in the schema."""
    mapped = [(kind, map_columns(kind, block.headers)) for kind in types]
    mapped = [(kind, columns) for kind, columns in mapped if kind.anchor in columns]
    # The nearest line that names any type speaks for the table.
    line = next((w for w in caption.words if any(says(t.table_words, [w]) for t in types)), "")
    found = []
    for kind, columns in mapped:
        header = block.headers[columns[kind.anchor]]
        in_caption = says(kind.table_words, [line])
        strong = fit(kind.role(kind.anchor), header)[0] == STRONG
        score = (
            _IN_ANCHOR * says(kind.table_words, [label(header)])
            + _IN_CAPTION * in_caption
            + _IN_HEADERS * says(kind.table_words, map(label, block.headers))
            + strong
        )
        planned = PLANNED.search(header) or any(map(_PLAN_CAPTION.search, caption.words[:1]))
        named = in_caption or header.startswith("本次")
        # A count with nothing to describe it could be any figure.
        described = len(columns) > (1 if score > 1 else 2)
        # A sentence on the total may happen to stand above the table of this filing's own trades.
        misled = kind.running_total and not strong and any("本次" in h for h in block.headers)
        if described and not misled:
            status: Status = "planned" if planned else "done"
            found.append(Candidate(kind, columns, score, strong, named, status))
    return sorted(found, key=lambda candidate: -candidate.score)


def is_old(block: Block, caption: Caption, best: Candidate) -> bool:
    """Whether the rows are history, or one of the type's `table_skips`."""
    if best.type.running_total:
        return False
    nearest = caption.words[:1]
    is_new = block.headers[best.anchor].startswith("本次")
    return says(best.type.table_skips, nearest) or (
        not is_new and any(map(_HISTORY.search, nearest))
    )


def holds_no_event(block: Block, types: Sequence[EventType]) -> bool:
    """For a table without an anchor: holdings, or counts that the schema says to skip."""
    counts = [header for header in block.headers if is_count(header)]
    if any(says(kind.table_skips, counts) for kind in types):
        return True
    trades = any(map(_TRADE.search, block.headers))
    return bool(counts) and not trades and all(map(_HOLDINGS.search, counts))
