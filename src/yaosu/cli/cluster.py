"""`yaosu cluster`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import yaosu
from yaosu.cli.inputs import STDIN, files_in
from yaosu.cli.options import Column, DateColumn, IdColumn, Models, TitleColumn, Types
from yaosu.errors import UsageError
from yaosu.read import Columns


def cluster(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Files or folders that every node can see.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="A new folder, for Parquet files.")
    ],
    address: Annotated[
        str | None,
        Option(metavar="HOST:PORT", help="The cluster's head, or auto. By default, a local Ray."),
    ] = None,
    types: Types = None,
    model: Models = None,
    column: Column = None,
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    date_column: DateColumn = None,
) -> None:
    """Extract on Ray, on this machine or on many."""
    from yaosu.cluster import run_on_ray
    from yaosu.write.tally import Tally, say

    if STDIN in inputs:
        raise UsageError("a cluster cannot read standard input. Name files or folders.")
    extractor, tally = yaosu.load(model), Tally(sys.stderr.isatty())
    schema = extractor.schema.only(types)
    columns = Columns(column, id_column, title_column, date_column)
    run_on_ray(extractor, files_in(inputs, output), output, schema, columns, address, tally)
    say(str(tally))
    raise Exit(1 if tally.counts["failure"] else 0)
