"""A document made ready for the model. Every offset here counts in the model's copy."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from yaosu.document import Span, Table
from yaosu.prepare.clean import Copy, clean
from yaosu.prepare.filing import Filing, read_filing
from yaosu.prepare.sentences import filing_sentences, plain_sentences
from yaosu.prepare.short_names import find_short_names


@dataclass(frozen=True)
class Prepared:
    copy: Copy
    filing: Filing | None

    @property
    def title(self) -> str:
        span = self.filing and self.filing.title
        return self.copy.text[slice(*span)] if span else ""

    @cached_property
    def short_names(self) -> dict[str, int]:
        return find_short_names(self.copy.text)

    def sentences(self, understood: Iterable[Table] = ()) -> list[Span]:
        """What the model may read: all but boilerplate and the tables that need no model."""
        skipped = [self.copy.from_original(table.start, table.end) for table in understood]
        return (filing_sentences if self.filing else plain_sentences)(self.copy, skipped)


def prepare(text: str) -> Prepared:
    copy = clean(text)
    return Prepared(copy, read_filing(copy))
