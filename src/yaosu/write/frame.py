"""A pandas DataFrame of the rows that Parquet holds."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from yaosu.document import Failure
from yaosu.errors import needs_extra
from yaosu.events import Result
from yaosu.schema import Schema
from yaosu.write.columns import FAILURE, Layout, Sort
from yaosu.write.flat import event_rows

if TYPE_CHECKING:
    from pandas import DataFrame

_DTYPES: dict[Sort, str] = {
    "text": "string",
    "number": "float64",
    "integer": "Int64",
    "date": "datetime64[s]",
    "flag": "boolean",
}


def to_frame(
    results: Iterable[Result | Failure], schema: Schema, types: Collection[str], labels: object
) -> "DataFrame":
    """It has the columns of `types` and of the types found. If `labels` is a pandas index with an
    entry for each result, a row is indexed by its document's entry."""
    with needs_extra("pandas"):
        import pandas
    layout = Layout(schema)
    by_result = [list(event_rows(result, layout, mixed=False)) for result in results]
    rows = [row for own in by_result for row in own]
    shown = {*types, *(row.get("type") for row in rows)}
    sorts = layout.columns(*(name for name in schema.types if name in shown)) | FAILURE
    names = list(dict.fromkeys([*sorts, *(name for row in rows for name in row)]))
    frame = pandas.DataFrame(rows, columns=names, dtype=object)
    frame = frame.astype({name: _DTYPES[sort] for name, sort in sorts.items()}).infer_objects()
    if isinstance(labels, pandas.Index) and len(labels) == len(by_result):
        frame.index = labels.repeat(list(map(len, by_result)))
    return frame
