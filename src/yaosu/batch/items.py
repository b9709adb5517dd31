"""What a caller passes in, as pieces that each give one result."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from yaosu.batch.crew import read_apart
from yaosu.document import Document, Failure
from yaosu.errors import InputError
from yaosu.read import Columns, Piece, Unread, find_files, limits, split_file
from yaosu.read.rows import row_document

Item = str | os.PathLike[str] | Piece


def pieces_of(items: Iterable[Item] | Item, columns: Columns) -> Iterator[Piece]:
    for piece in _split(items, columns):
        if isinstance(piece, Unread) and piece.has_rows:
            yield from read_apart([piece])
        else:
            yield piece


def _split(items: Iterable[Item] | Item, columns: Columns) -> Iterator[Piece]:
    named: Iterable[tuple[Any, Any]]
    # Whoever holds a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    given: Any = items
    if pandas and isinstance(given, pandas.DataFrame):
        yield from _rows(given, columns)
        return
    if pandas and isinstance(given, pandas.Series):
        named = given.items()
    else:
        named = enumerate([given] if isinstance(given, str | os.PathLike | Piece) else given, 1)
    for name, item in named:
        if isinstance(item, str):
            yield _text(item, str(name))
        elif isinstance(item, os.PathLike):
            for path in find_files([Path(item)]):
                yield from split_file(path, columns)
        elif isinstance(item, Piece):
            yield item
        elif item is None or (pandas and pandas.isna(item) is True):
            yield Failure(str(name), None, "the text is missing")
        else:
            yield Failure(str(name), None, f"expected a str or a Path, not {type(item).__name__}")


def _text(text: str, name: str) -> Document | Failure:
    try:
        limits.CHARACTERS.check(len(text))
    except InputError as error:
        return Failure(name, None, str(error))
    return Document(text, name)


def _rows(frame: Any, columns: Columns) -> Iterator[Document | Failure]:
    names = list(map(str, frame.columns))
    columns.require(names)
    isna = sys.modules["pandas"].isna
    for label, *cells in frame.itertuples(name=None):
        values = (None if isna(cell) is True else cell for cell in cells)
        row = dict(zip(names, values, strict=True))
        yield row_document(row, label, f"row {label}", None, columns)
