"""One CSV table of every type, made to be opened in Excel."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from yaosu.document import Failure
from yaosu.events import Result
from yaosu.schema import Schema
from yaosu.write.columns import Layout, cells, passed_columns
from yaosu.write.flat import event_rows
from yaosu.write.target import emit

# Excel gives these back as they are: a short number, or an ISO date.
_HARMLESS = re.compile(r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]+)?|[0-9]{4}-[0-9]{2}-[0-9]{2}")
# Excel would drop the zeros of 000001, round a long id, and read 2018-05 as a month.
_CODE = re.compile(r"[0-9][0-9eE./:-]{0,200}")
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")


def write(results: Iterable[Result | Failure], schema: Schema, out: BinaryIO) -> None:
    layout = Layout(schema)
    passed, results = passed_columns(results)
    columns = layout.one_table(passed)
    # Without the byte order mark, Excel reads the file in the system's code page.
    emit(out, "\ufeff" + _line(columns, columns))
    for result in results:
        for row in event_rows(result, layout, mixed=True):
            emit(out, _line(columns, cells(row, columns)))


def _line(names: Iterable[str], values: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, names, values))
    return line.getvalue()


def _cell(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # 600000 is harmless, but would not sort or match with the codes that are text.
    if name != "stock_code" and _HARMLESS.fullmatch(value):
        return value
    if _CODE.fullmatch(value):
        return f'="{value}"'
    return f"'{value}" if _FORMULA.match(value) else value
