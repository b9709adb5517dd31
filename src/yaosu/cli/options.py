"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

Models = Annotated[
    list[Path] | None,
    Option(metavar="DIR", help="A model folder, in place of the bundled model. Several vote."),
]
Column = Annotated[str | None, Option(metavar="NAME", help="The column of texts.")]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The column of ids.")]
TitleColumn = Annotated[str | None, Option(metavar="NAME", help="The column of titles.")]
DateColumn = Annotated[str | None, Option(metavar="NAME", help="The column of dates.")]
Types = Annotated[list[str] | None, Option(metavar="A,B", help="Ask for these event types only.")]
