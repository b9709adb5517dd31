"""The pipeline from texts and files to their events."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from yaosu.assemble.arguments import Speller
from yaosu.assemble.events import assemble
from yaosu.assemble.meta import describe
from yaosu.document import Document, Failure
from yaosu.errors import InputError, UsageError
from yaosu.events import Result
from yaosu.model.cascade import Cascade
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.model.runtime import load_parts
from yaosu.prepare.prepared import prepare
from yaosu.read import Columns, find_files, read_file
from yaosu.threads import ordered_map, usable_cores

Item = str | os.PathLike[str] | Document | Failure

_ANY_COLUMNS = Columns()


class Extractor:
    """A loaded model. It keeps nothing between documents, and threads may share it."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        folder = open_folder(BUNDLED if model is None else Path(model))
        self.name, self.schema = folder.name, folder.schema
        self._parts = load_parts(folder)

    def extract(self, item: Item, *, types: Iterable[str] | None = None) -> Result:
        """The events of one document. A `str` is text and a `Path` is a file."""
        documents = list(islice(_documents([item], _ANY_COLUMNS), 2))
        if len(documents) != 1:
            raise InputError(f"{item} does not hold exactly one document; use extract_many")
        result = self._extract(self.schema.select(types), documents[0])
        if isinstance(result, Failure):
            raise InputError(f"{result.source or 'the text'}: {result.error}")
        return result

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
        documents = _documents([items] if isinstance(items, str | os.PathLike) else items, columns)
        work = partial(self._extract, self.schema.select(types))
        return ordered_map(work, documents, jobs or usable_cores())

    def _extract(self, types: tuple[str, ...], document: Document | Failure) -> Result | Failure:
        if isinstance(document, Failure):
            return document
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
        cascade = Cascade(self._parts, self.schema, prepared)
        events = assemble(
            cascade.findings(prepared.sentences(read.table for read in tables), asked),
            (event for read in tables for event in read.events),
            self.schema,
            types,
            Speller(document, prepared, today, cascade.full_name),
        )
        return Result(
            document.id, document.source, self.name, document.text, meta, document.tables, events
        )


def _documents(items: Iterable[Item], columns: Columns) -> Iterator[Document | Failure]:
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            yield Document(item, str(number))
        elif isinstance(item, os.PathLike):
            for path in find_files([Path(item)]):
                yield from read_file(path, columns)
        elif isinstance(item, Document | Failure):
            yield item
        else:
            yield Failure(str(number), None, f"expected a str or a Path, not {type(item).__name__}")
