"""Counts that are not records: totals, sums of money, and prose that sums up a table."""

import re
from collections import defaultdict

from yaosu.assemble.arguments import Speller
from yaosu.assemble.drafts import Draft
from yaosu.events import Scalar

_PRICE = re.compile(r"(?<![\d.])\d{1,3}\.\d{1,4}(?![\d%])")
_ROW_REACH = 32
_IN_PROSE = re.compile(r"[多余]?股|\(")
_SUMMED = re.compile(r"(?:累计|合计|共|总计)[^,。]{0,24}$")


def is_row(draft: Draft, speller: Speller) -> bool:
    """A table that came as plain text has rows all the same: counts with no 股 after them."""
    count = draft.event.get(draft.kind.anchor)
    return bool(count and not _IN_PROSE.match(speller.copy.text, speller.span_of(count)[1]))


def true_records(drafts: list[Draft], speller: Speller) -> list[Draft]:
    """Of one type's merged drafts. Rows of a table that was understood all stand."""
    if rows := [draft for draft in drafts if draft.from_table]:
        told = {row.event.status for row in rows}
        return rows + [draft for draft in drafts if draft.event.status not in told]
    spans = [
        speller.span_of(a) for d in drafts for a in d.event.arguments if a.role == d.kind.anchor
    ]
    ordered = sorted(zip(spans, drafts, strict=True), key=lambda pair: pair[0])
    text = speller.copy.text
    records = [
        (span, draft)
        for before, (span, draft) in zip([None, *ordered], ordered, strict=False)
        if not (before and _is_its_cost(draft, before[1], text, before[0][0], span[1]))
    ]
    flat = any(is_row(draft, speller) for _, draft in records)
    return _without_totals(
        [
            draft
            for (start, _), draft in records
            if not flat
            or draft.kind.running_total
            or is_row(draft, speller)
            or not _SUMMED.search(text, max(0, start - 30), start)
        ]
    )


def _is_its_cost(draft: Draft, before: Draft, text: str, start: int, end: int) -> bool:
    """In a row, the cell that is the last count times the price is money."""
    cost, count = draft.count, before.count
    if (
        end - start > _ROW_REACH
        or not isinstance(cost, int | float)
        or not isinstance(count, int | float)
    ):
        return False
    prices = _PRICE.findall(text, max(0, start - _ROW_REACH), end + _ROW_REACH)
    return any(abs(float(price) * count - cost) < 0.01 * cost for price in prices)


def _without_totals(records: list[Draft]) -> list[Draft]:
    """A count that is the sum of the others, or of the same holder's others, is their total."""
    sums: dict[Scalar, list[float]] = defaultdict(list)
    for draft in records:
        if isinstance(draft.count, int | float) and draft.event.status == "done":
            for key in {draft.holder, None}:
                sums[key].append(draft.count)
    totals = {(key, sum(parts) / 2) for key, parts in sums.items() if len(parts) > 2}
    return [d for d in records if not {(d.holder, d.count), (None, d.count)} & totals]
