"""JSON Lines, a line at a time, so that a file of any size and a live feed both work."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from yaosu.document import Document, Failure
from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.decode import NOT_TEXT, decode, encoding_of
from yaosu.read.rows import Columns, row_document

_UNDECODED = re.compile("[\udc80-\udcff]")


def text_lines(stream: IO[bytes]) -> Iterator[str]:
    """A file's lines with their ends. `check_decoded` finds the bytes that were not text."""
    encoding = encoding_of(stream)
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, "surrogateescape", newline="") as text:
        while line := text.readline(limits.LINE_BYTES.most + 1):
            limits.LINE_BYTES.check(len(line))
            yield line.removeprefix("\ufeff")


def check_decoded(text: str) -> None:
    if _UNDECODED.search(text):
        raise InputError(NOT_TEXT)


def read_json_lines(
    lines: Iterable[str | bytes], source: str | None, columns: Columns
) -> Iterator[Document | Failure]:
    number = 0
    for index, line in enumerate(lines, 1):
        if not line.strip():
            continue
        number += 1
        try:
            text = decode(line) if isinstance(line, bytes) else line
            check_decoded(text)
            yield _document(
                json.loads(text, strict=False), number, f"line {index}", source, columns
            )
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg}, column {error.pos + 1})"
            yield Failure(str(number), source, f"line {index}: {cause}")
        except (ValueError, RecursionError) as error:
            yield Failure(str(number), source, f"line {index}: {error}")


def read_json(data: bytes, source: str | None, columns: Columns) -> Iterator[Document | Failure]:
    """A `.json` file holds an array, one object, or, in many data sets, JSON Lines."""
    text = decode(data)
    try:
        whole = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if not error.msg.startswith("Extra data") and "\n{" not in text:
            raise InputError(f"line {error.lineno}: not valid JSON ({error.msg})") from error
        yield from read_json_lines(text.split("\n"), source, columns)
        return
    for number, row in enumerate(whole if isinstance(whole, list) else [whole], 1):
        yield _document(row, number, f"item {number}", source, columns)


def _document(
    row: Any, number: int, place: str, source: str | None, columns: Columns
) -> Document | Failure:
    if not isinstance(row, dict):
        return Failure(str(number), source, f'{place}: not an object such as {{"text": "…"}}')
    return row_document(row, number, place, source, columns)
