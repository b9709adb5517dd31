"""Event records from Chinese financial news and announcements."""

from typing import TYPE_CHECKING

from yaosu.document import Document, Failure
from yaosu.errors import YaosuError
from yaosu.events import Argument, Event, Result
from yaosu.read import Columns

if TYPE_CHECKING:
    from yaosu.extractor import Extractor
    from yaosu.model.folder import Models

__all__ = ["Argument", "Columns", "Document", "Event", "Failure", "Result", "YaosuError", "load"]


def load(model: "Models" = None) -> "Extractor":
    """The bundled model, the one in a model folder, or for a list of folders their ensemble."""
    from yaosu.extractor import Extractor

    return Extractor(model)
