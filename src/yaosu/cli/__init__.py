"""The command line. Each command translates its arguments, and imports what it needs late."""

import io
import sys

import typer

from yaosu.cli.cluster import cluster
from yaosu.cli.evaluate import evaluate
from yaosu.cli.extract import extract
from yaosu.cli.label import label
from yaosu.cli.schema import schema
from yaosu.cli.serve import serve
from yaosu.cli.train import train
from yaosu.errors import YaosuError

app = typer.Typer(
    help="Event records from Chinese financial news and announcements.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (extract, cluster, evaluate, train, label, schema, serve):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="yaosu")
    except YaosuError as error:
        print(f"yaosu: {error}", file=sys.stderr)
        sys.exit(2)
