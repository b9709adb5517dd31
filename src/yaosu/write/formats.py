"""The choice of a format, and the one call that writes any of them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from yaosu.document import Failure
from yaosu.errors import UsageError
from yaosu.events import Result
from yaosu.schema import Schema
from yaosu.write import lines
from yaosu.write.target import send

FORMATS = ("jsonl", "table", "fewfc", "ccks", "xlsx", "csv", "parquet", "html")

_BINARY = ("xlsx", "parquet")
_EXTENSIONS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".txt": "table",
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".parquet": "parquet",
    ".html": "html",
    ".htm": "html",
}

Writer = Callable[[Iterable[Result | Failure], Schema, BinaryIO], None]


def format_for(path: Path) -> str:
    if format := _EXTENSIONS.get(path.suffix.lower()):
        return format
    raise UsageError(
        f"cannot tell the output format from the name {path}. End it in one of "
        f"{', '.join(_EXTENSIONS)}, or give --format: {', '.join(FORMATS)}."
    )


def write(
    results: Iterable[Result | Failure],
    format: str,
    schema: Schema,
    path: Path | None,
    drafts: Path | None = None,
) -> None:
    """Stream `results` to a file, or to standard output for None.

    A wrong format or place is refused before the first result is asked for.
    """
    writer = _writer(format)

    def checked(given: Iterator[Result | Failure], out: BinaryIO) -> None:
        if format in _BINARY and out.isatty():
            raise UsageError(f"a terminal cannot show {format}. Add -o events.{format}.")
        writer(given, schema, out)

    send(path, results, checked, drafts)


def _writer(format: str) -> Writer:
    if format not in FORMATS:
        raise UsageError(f"unknown format {format!r}. Choose from {', '.join(FORMATS)}.")
    if format in ("jsonl", "fewfc", "ccks"):
        return partial(lines.write, format)
    # Each of the others is a module, so its library loads only when it is asked for.
    writer: Writer = import_module(f"yaosu.write.{format}").write
    return writer
