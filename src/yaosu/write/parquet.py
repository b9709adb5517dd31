"""One Parquet table of every type, each column of one type."""

from collections.abc import Iterable
from importlib import import_module
from itertools import islice
from typing import Any, BinaryIO

from yaosu.document import Failure
from yaosu.errors import needs_extra
from yaosu.events import Result
from yaosu.schema import Schema
from yaosu.write.columns import Columns, Layout, Sort, cells, passed_columns
from yaosu.write.flat import event_rows

_GROUP_ROWS = 10_000
_TYPES: dict[Sort, str] = {
    "text": "string",
    "number": "float64",
    "integer": "int64",
    "date": "date32",
    "flag": "bool",
}


def write(results: Iterable[Result | Failure], schema: Schema, out: BinaryIO) -> None:
    with needs_extra("parquet"):
        import_module("pyarrow")
    passed, results = passed_columns(results)
    write_with(passed, schema, results, out)


def write_with(
    passed: Columns, schema: Schema, results: Iterable[Result | Failure], out: BinaryIO
) -> None:
    """With the user's own columns given, so that several files can have the same."""
    import pyarrow.parquet

    layout = Layout(schema)
    columns = layout.one_table(passed)
    fields = pyarrow.schema([(name, _TYPES[sort]) for name, sort in columns.items()])
    rows = (cells(row, columns) for r in results for row in event_rows(r, layout, mixed=False))
    with pyarrow.parquet.ParquetWriter(out, fields, compression="zstd") as writer:
        while group := list(islice(rows, _GROUP_ROWS)):
            arrays = map(_column, zip(*group, strict=True), columns.values())
            writer.write_table(pyarrow.table(list(arrays), schema=fields))


def _column(values: Iterable[Any], sort: Sort) -> list[Any]:
    """A user's own column may hold anything, and Arrow refuses a large int for a float."""
    if sort not in ("text", "number"):
        return list(values)
    convert = str if sort == "text" else float
    return [None if value is None else convert(value) for value in values]
