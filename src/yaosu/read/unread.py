"""A file whose format is known and whose parsing is still to come, perhaps in another process."""

import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from yaosu.document import Document, Failure
from yaosu.errors import InputError, UsageError
from yaosu.read.decode import writable
from yaosu.read.formats import read_whole
from yaosu.read.rows import Columns
from yaosu.read.sheets import read_parquet, read_xlsx


@dataclass(frozen=True)
class Unread:
    source: str
    kind: str
    content: bytes | Path
    size: int
    columns: Columns

    @property
    def has_rows(self) -> bool:
        return self.kind in ("xlsx", "parquet")

    @property
    def is_native(self) -> bool:
        """Whether compiled code parses it, which a bad file can hang or crash."""
        return self.kind not in ("text", "markdown")

    def failure(self, cause: str) -> Failure:
        return Failure(name_of(self.source), self.source, cause)

    def read(self, beat: Callable[[], None] = lambda: None) -> Iterator[Document | Failure]:
        """`beat` is called after each page of a PDF."""
        for piece in guarded(self.source, lambda _: self._parsed(beat)):
            assert not isinstance(piece, Unread)
            yield piece

    def _parsed(self, beat: Callable[[], None]) -> Iterator[Document | Failure]:
        content = self.content
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as stream:
            if self.has_rows:
                rows = read_xlsx if self.kind == "xlsx" else read_parquet
                yield from (row for _, row in rows(stream, self.source, self.columns))
            else:
                document = read_whole(self.kind, stream.read(), beat)
                yield replace(document, id=name_of(self.source), source=self.source)


Piece = Document | Failure | Unread


def name_of(source: str) -> str:
    return PurePosixPath(source.replace(os.sep, "/")).name or source


def guarded(source: str, read: Callable[[str], Iterator[Piece]]) -> Iterator[Piece]:
    """What `read` gives, and then a Failure if anything went wrong."""
    source = writable(source)
    try:
        empty = True
        for item in read(source):
            empty = False
            yield item
        if empty:
            raise InputError("there is nothing to read in it: no rows and no files")
        return
    except (InputError, UsageError) as error:
        cause = str(error)
    except OSError as error:
        cause = f"cannot be read: {error.strerror or error}"
    except Exception as error:  # Each parser has its own errors, and one file must not end a run.
        cause = f"the file is damaged ({type(error).__name__}: {error})"
    yield Failure(name_of(source), source, writable(cause))
