"""The one form that every label format takes at the entrance."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from yaosu.document import Document

TRIGGER = "trigger"

Format = Literal["fewfc", "ccks", "chfinann", "yaosu", "values", "types", "sheet"]
Labelled = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Label:
    """A role's filler, with its span in the document's text where the source gives one."""

    role: str
    text: str
    span: tuple[int, int] | None = None


@dataclass(frozen=True)
class Record:
    """A labelled event. It says nothing about the roles in `unknown`."""

    type: str
    labels: tuple[Label, ...]
    unknown: frozenset[str] = frozenset()

    def get(self, role: str) -> Label | None:
        return next((label for label in self.labels if label.role == role), None)


@dataclass(frozen=True)
class Example:
    """`labelled` names the types and roles that `records` covers; the rest are unknown.

    `capped` says that the source stopped labelling, so that a table may have more true rows.
    `weight` is how often training draws the example in an epoch. An example that is not `inline`
    only names its document, by file name or id. From a `tutored` one, a student also learns what
    its teachers see there.
    """

    document: Document
    records: tuple[Record, ...]
    labelled: Labelled
    format: Format = "yaosu"
    capped: bool = False
    weight: float = 1.0
    inline: bool = True
    tutored: bool = False
