"""The pipeline from texts and files to their events."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from yaosu.assemble.arguments import Speller
from yaosu.assemble.events import assemble
from yaosu.assemble.meta import describe
from yaosu.batch.crew import read_apart
from yaosu.batch.items import Item, pieces_of
from yaosu.batch.spread import spread
from yaosu.document import Document, Failure
from yaosu.errors import InputError, ModelError, UsageError
from yaosu.events import Result
from yaosu.inquiry import Inquiry
from yaosu.model.cascade import Cascade
from yaosu.model.folder import Models, joint_schema, open_folders
from yaosu.model.panel import load_panels
from yaosu.prepare.prepared import prepare
from yaosu.read import Columns
from yaosu.threads import usable_cores

if TYPE_CHECKING:
    from pandas import DataFrame

_ANY_COLUMNS = Columns()

# A model's name and folders: what another process needs to load the same one.
Address = tuple[str, tuple[Path, ...]]


class Extractor:
    """A loaded model or ensemble. It keeps nothing between documents, and threads may share it."""

    def __init__(self, models: Models = None) -> None:
        folders = open_folders(models)
        self.name, self.schema = "+".join(f.name for f in folders), joint_schema(folders)
        self.address: Address = self.name, tuple(folder.path.absolute() for folder in folders)
        self._panels = load_panels(folders)

    def extract(self, item: Item, *, types: Iterable[str] | None = None) -> Result:
        """The events of one document. A `str` is text and a `Path` is a file."""
        return self._extract(self.schema.select(types), _one_document(item))

    def ask(self, item: Item) -> Inquiry:
        """One document, for its `types()`, `triggers(type)` and `arguments(type, trigger)`."""
        return Inquiry(self._panels, self.schema, _one_document(item))

    def extract_many(
        self,
        items: Iterable[Item],
        *,
        types: Iterable[str] | None = None,
        columns: Columns = _ANY_COLUMNS,
        jobs: int | None = None,
    ) -> Iterator[Result | Failure]:
        """Lazy and in order. A folder or a file of rows gives a result for each of its documents,
        and what cannot be read gives a `Failure`. `jobs` is the number of cores to use."""
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs is {jobs}; give 1 or more")
        chosen = self.schema.select(types)
        return spread(
            pieces_of(items, columns),
            partial(self._outcome, chosen),
            partial(_in_helper, self.address, chosen),
            jobs or usable_cores(),
        )

    def frame(
        self,
        items: Iterable[Item],
        *,
        types: Iterable[str] | None = None,
        columns: Columns = _ANY_COLUMNS,
        jobs: int | None = None,
    ) -> "DataFrame":
        """`extract_many` as a pandas DataFrame, with a row for each event and each failure.

        For a Series or a DataFrame, a row has the index of the text that it came from.
        """
        from yaosu.write.frame import to_frame

        chosen = None if types is None else self.schema.select(types)
        results = self.extract_many(items, types=chosen, columns=columns, jobs=jobs)
        return to_frame(results, self.schema, chosen or (), getattr(items, "index", None))

    def _outcome(self, types: tuple[str, ...], document: Document) -> Result | Failure:
        try:
            return self._extract(types, document)
        except Exception as error:  # One document must not end a run, nor block its resumption.
            cause = f"a fault in yaosu ({type(error).__name__}: {error}); please report it"
            return Failure(document.id, document.source, cause)

    def _extract(self, types: tuple[str, ...], document: Document) -> Result:
        prepared = prepare(document.text)
        meta, today = describe(document, prepared)
        tables = []
        if document.tables:
            from yaosu.assemble.tables import read_tables

            tables = read_tables(document, self.schema, types, today)
        # Holders' totals settle who pledged what, whether or not they are to be reported.
        beside = (other for name in types for other in self.schema[name].asked_with)
        totals = [n for n in beside if n in self.schema and self.schema[n].running_total]
        asked = {*types, *totals} if prepared.filing else set(types)
        sentences = prepared.sentences(read.table for read in tables)
        cascade = Cascade(self._panels, self.schema, prepared, sentences)
        events = assemble(
            cascade.findings(asked),
            (event for read in tables for event in read.events),
            self.schema,
            types,
            Speller(document, prepared, today, cascade.full_name),
        )
        return Result(
            document.id, document.source, self.name, document.text, meta, document.tables, events
        )


def _one_document(item: Item) -> Document:
    documents = list(islice(read_apart(pieces_of([item], _ANY_COLUMNS)), 2))
    if len(documents) != 1:
        raise InputError(f"{item} does not hold exactly one document; use extract_many")
    if isinstance(documents[0], Failure):
        raise InputError(f"{documents[0].source or 'the text'}: {documents[0].error}")
    return documents[0]


@cache
def load_again(address: Address) -> Extractor:
    """In another process, the model that the first one loaded."""
    name, paths = address
    if (extractor := Extractor(paths)).name != name:
        raise ModelError(f"the model in {paths[0]} is {extractor.name}, but the run uses {name}")
    return extractor


def _in_helper(
    address: Address, types: tuple[str, ...], _: Callable[[], None], document: Document
) -> list[Result | Failure]:
    return [load_again(address)._outcome(types, document)]
