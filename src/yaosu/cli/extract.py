"""`yaosu extract`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import yaosu
from yaosu.cli.inputs import STDIN, files_in
from yaosu.cli.options import Column, DateColumn, IdColumn, Models, TitleColumn, Types
from yaosu.document import Failure
from yaosu.errors import UsageError
from yaosu.events import Result
from yaosu.read import Columns, Piece, split_stream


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
    model: Models = None,
    column: Column = None,
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    date_column: DateColumn = None,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Cores to use; all by default.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Keep what earlier runs put in -o, and read only the rest.")
    ] = False,
) -> None:
    """Find the events in texts and files."""
    from yaosu.write import format_for, write
    from yaosu.write.tally import Tally, say
    from yaosu.write.target import is_stream

    if not inputs and not text:
        if sys.stdin.isatty():
            raise UsageError("nothing to read. Name files or folders, or give --text.")
        inputs = [STDIN]
    inputs = inputs or []
    if format is None:
        format = format_for(output) if output else "table" if sys.stdout.isatty() else "jsonl"
    extractor = yaosu.load(model)
    schema = extractor.schema.only(types)
    columns = Columns(column, id_column, title_column, date_column)
    if STDIN in inputs and jobs is None and not sys.stdin.seekable():
        jobs = 1  # Reading ahead would hold back a live feed's answers.
    tally = Tally(sys.stderr.isatty() and (output is not None or not sys.stdout.isatty()))

    def results(items: Iterable[str | Path | Piece]) -> Iterator[Result | Failure]:
        found = extractor.extract_many(items, types=schema.types, columns=columns, jobs=jobs)
        return tally.watch(found)

    files, kept = files_in(inputs, output), 0
    repeatable = not text and not any(path == STDIN or path.is_fifo() for path in inputs)
    if output and repeatable and not is_stream(output):
        from yaosu.resume.journal import Job, run_journaled

        job = Job(output, format.lower(), extractor.name, schema, columns)
        kept = run_journaled(job, files, results, resume)
    elif resume:
        raise UsageError("--resume needs files or folders as input, and a file as -o")
    else:
        write(results(_items(text or [], files, columns)), format.lower(), schema, output)
    say(f"{tally}; {kept:,} kept from before" if kept else str(tally))
    raise Exit(1 if tally.counts["failure"] else 0)


def _items(
    texts: list[str], files: Iterable[Path], columns: Columns
) -> Iterator[str | Path | Piece]:
    yield from texts
    for path in files:
        yield from split_stream(sys.stdin.buffer, columns) if path == STDIN else [path]
