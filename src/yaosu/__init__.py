"""Event records from Chinese financial news and announcements."""

import os
from typing import TYPE_CHECKING

from yaosu.document import Document, Failure
from yaosu.errors import YaosuError
from yaosu.events import Argument, Event, Result
from yaosu.read import Columns

if TYPE_CHECKING:
    from yaosu.extractor import Extractor

__all__ = ["Argument", "Columns", "Document", "Event", "Failure", "Result", "YaosuError", "load"]


def load(model: str | os.PathLike[str] | None = None) -> "Extractor":
    """The bundled model, or the one in a model folder."""
    from yaosu.extractor import Extractor

    return Extractor(model)
