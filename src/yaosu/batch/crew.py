"""The helper processes of one run: started when needed, replaced when lost."""

import atexit
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from yaosu.batch.helper import Helper, Lost, Task
from yaosu.document import Document, Failure
from yaosu.read import Piece, Unread, limits

# Readers wait here between runs, as starting one takes longer than most files do.
_resting: list[Helper] = []
_MOST_RESTING = 4
# A forked child would share their pipes with its parent.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resting.clear)


@atexit.register
def _dismiss() -> None:
    while _resting:
        _resting.pop().close()


class Crew:
    """Threads may share it. Helpers that have loaded a model leave with it."""

    def __init__(self) -> None:
        self._idle: list[Helper] = []
        self._busy: set[Helper] = set()
        self._closed = self.hold_models = False

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for helper in list(self._busy):
            helper.kill()
        while self._idle:
            if self.hold_models or len(_resting) >= _MOST_RESTING:
                self._idle.pop().close()
            else:
                _resting.append(self._idle.pop())

    def run(self, patience: float | None, task: Task, *arguments: Any) -> Iterator[Any]:
        """A lost helper's task gets one more try: the cause may have been no fault of the input."""
        done = 0
        for last in (False, True):
            helper, sound = Helper() if last else self._free_helper(), False
            self._busy.add(helper)
            try:
                for item in islice(helper.run(patience, task, *arguments), done, None):
                    done += 1
                    yield item
                sound = True
                return
            except Lost:
                if last or self._closed:
                    raise
            finally:
                self._busy.remove(helper)
                if sound and not self._closed:
                    self._idle.append(helper)
                else:
                    helper.close()

    def _free_helper(self) -> Helper:
        for waiting in (self._idle, _resting):
            with suppress(IndexError):
                return waiting.pop()
        return Helper()

    def read(self, piece: Piece) -> Iterator[Document | Failure]:
        """A piece's documents. Native parsers run in a helper."""
        if not isinstance(piece, Unread):
            yield piece
        elif not piece.is_native:
            yield from piece.read()
        else:
            try:
                yield from self.run(limits.patience(piece.size), _read, piece)
            except Lost as lost:
                yield piece.failure(f"its reader {lost}; the file may be damaged")


def read_apart(pieces: Iterable[Piece]) -> Iterator[Document | Failure]:
    with Crew() as crew:
        for piece in pieces:
            yield from crew.read(piece)


def _read(beat: Callable[[], None], unread: Unread) -> Iterator[Document | Failure]:
    return unread.read(beat)
