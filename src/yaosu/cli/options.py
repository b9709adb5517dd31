"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    Path | None, Option(metavar="DIR", help="A model folder, in place of the bundled model.")
]
Types = Annotated[list[str] | None, Option(metavar="A,B", help="Ask for these event types only.")]
