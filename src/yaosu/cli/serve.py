"""`yaosu serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option, get_app_dir

from yaosu.cli.options import Models
from yaosu.errors import needs_extra


def serve(
    host: Annotated[
        str, Option(metavar="H", help="The address to listen on. Beyond loopback it needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="0 takes a free one.")] = 8000,
    model: Models = None,
    database: Annotated[
        Path | None,
        Option(metavar="FILE", help="The review work. By default, in your settings folder."),
    ] = None,
    token: Annotated[
        str | None, Option(metavar="T", envvar="YAOSU_TOKEN", help="The secret that callers send.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name that callers know it by.")
    ] = None,
) -> None:
    """Start the HTTP API and the review page."""
    with needs_extra("serve"):
        from yaosu.serve.guard import Access
        from yaosu.serve.run import run

    access = Access(host, token or None, tuple(allow_host or ()))
    run(access, port, model, database or Path(get_app_dir("yaosu"), "review.sqlite"))
