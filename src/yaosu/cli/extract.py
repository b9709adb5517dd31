"""`yaosu extract`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import yaosu
from yaosu.cli.options import Model, Types
from yaosu.document import Document, Failure
from yaosu.errors import UsageError
from yaosu.events import Result
from yaosu.read import Columns, find_files, read_stream
from yaosu.schema import Schema

_STDIN = Path("-")


def extract(
    inputs: Annotated[
        list[Path] | None,
        Argument(
            metavar="INPUT...", help="Files, folders, or - for standard input.", readable=False
        ),
    ] = None,
    text: Annotated[list[str] | None, Option(help="A text to read, in place of a file.")] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", help="Its extension sets the format.", readable=False
        ),
    ] = None,
    format: Annotated[
        str | None,
        Option(metavar="F", help="jsonl, table, xlsx, csv, parquet, html, fewfc or ccks."),
    ] = None,
    types: Types = None,
    model: Model = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The column of texts.")] = None,
    id_column: Annotated[str | None, Option(metavar="NAME", help="The column of ids.")] = None,
    title_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of titles.")
    ] = None,
    date_column: Annotated[str | None, Option(metavar="NAME", help="The column of dates.")] = None,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Cores to use; all by default.")
    ] = None,
) -> None:
    """Find the events in texts and files."""
    from yaosu.write import format_for, write

    if not inputs and not text:
        if sys.stdin.isatty():
            raise UsageError("nothing to read. Name files or folders, or give --text.")
        inputs = [_STDIN]
    inputs = inputs or []
    if format is None:
        format = format_for(output) if output else "table" if sys.stdout.isatty() else "jsonl"
    extractor = yaosu.load(model)
    chosen = extractor.schema.select(types)
    columns = Columns(column, id_column, title_column, date_column)
    if _STDIN in inputs and jobs is None and not sys.stdin.seekable():
        jobs = 1  # Reading ahead would hold back a live feed's answers.
    items = _items(text or [], _files(inputs, output), columns)
    results = extractor.extract_many(items, types=chosen, columns=columns, jobs=jobs)
    tally = _Tally(
        shows_progress=sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
    )
    schema = Schema({name: extractor.schema[name] for name in chosen})
    write(tally.watch(results), format.lower(), schema, output)
    tally.report()
    raise Exit(1 if tally.failures else 0)


def _files(inputs: list[Path], output: Path | None) -> Iterator[Path]:
    """An output inside an input folder is not input; one that is named as both is a mistake."""
    target = output and output.resolve()
    for path in inputs:
        if path.resolve() == target and path.is_file():
            raise UsageError(f"{path} is both input and output. Choose another name for -o.")
    found = (file for path in inputs for file in ([path] if path == _STDIN else find_files([path])))
    return (path for path in found if target is None or path.resolve() != target)


def _items(
    texts: list[str], files: Iterable[Path], columns: Columns
) -> Iterator[str | Path | Document | Failure]:
    yield from texts
    for path in files:
        yield from read_stream(sys.stdin.buffer, columns) if path == _STDIN else [path]


@dataclass
class _Tally:
    shows_progress: bool
    documents: int = 0
    events: int = 0
    failures: int = 0

    def watch(self, results: Iterable[Result | Failure]) -> Iterator[Result | Failure]:
        for result in results:
            if isinstance(result, Failure):
                self.failures += 1
                self._say(f"{result.source or result.id}: {result.error}")
            else:
                self.documents += 1
                self.events += len(result.events)
                if pages := result.meta.get("unread_pages"):
                    self._say(
                        f'{result.source}: pages {pages} are scans; pip install ".[ocr]" reads them'
                    )
            if self.shows_progress:
                print(f"\r{self}", end="", file=sys.stderr, flush=True)
            yield result

    def report(self) -> None:
        self._say(str(self))

    def _say(self, line: str) -> None:
        # A file's name may hold escape sequences, which a terminal would obey.
        plain = "".join(char if char.isprintable() else " " for char in line)
        print("\r\x1b[K" * self.shows_progress + plain, file=sys.stderr)

    def __str__(self) -> str:
        counts = {"document": self.documents, "event": self.events, "failure": self.failures}
        return ", ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())
