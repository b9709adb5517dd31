"""A workbook: a sheet per type found, then the documents and the failures."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from yaosu.document import Failure
from yaosu.events import Result
from yaosu.schema import Schema
from yaosu.write.columns import DOCUMENT, FAILURE, Layout, cells, passed_columns
from yaosu.write.flat import document_row, event_rows
from yaosu.write.workbook import Book, Sheet


def write(results: Iterable[Result | Failure], schema: Schema, out: BinaryIO) -> None:
    # A zip file is written with seeks, which a pipe or an appending stream does not allow.
    with TemporaryDirectory(prefix="yaosu-") as folder:
        path = Path(folder, "book.xlsx")
        with Book(path) as book:
            _fill(book, results, schema)
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, out)


def _fill(book: Book, results: Iterable[Result | Failure], schema: Schema) -> None:
    layout = Layout(schema)
    passed, results = passed_columns(results)
    documents = Sheet(book, "documents", DOCUMENT | passed, place=len(schema.types))
    failures = Sheet(book, "failures", FAILURE, place=len(schema.types) + 1)
    sheets: dict[str, Sheet] = {}
    for result in results:
        if isinstance(result, Result):
            documents.add(cells(document_row(result), documents.columns))
        for row in event_rows(result, layout, mixed=True):
            if (name := row.get("type")) and name not in sheets:
                place = list(schema.types).index(name)
                sheets[name] = Sheet(book, name, layout.columns(name) | passed, place)
            sheet = sheets[name] if name else failures
            sheet.add(cells(row, sheet.columns))
