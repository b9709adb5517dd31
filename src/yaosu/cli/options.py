"""Options that several commands take."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    Path | None, Option(metavar="DIR", help="A model folder, in place of the bundled model.")
]
Types = Annotated[list[str] | None, Option(metavar="A,B", help="Ask for these event types only.")]


def type_names(given: list[str] | None) -> list[str] | None:
    """A Chinese keyboard gives ， or 、 for the comma."""
    if given is None:
        return None
    return [name.strip() for name in re.split("[,，、]", ",".join(given)) if name.strip()] or [""]
