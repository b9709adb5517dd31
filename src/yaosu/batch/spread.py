"""Pieces read and extracted on all cores, with the results in the order of the input."""

import time
from collections.abc import Callable, Iterable, Iterator
from threading import Semaphore

from yaosu.batch.crew import Crew
from yaosu.batch.helper import Lost, Task
from yaosu.document import Document, Failure
from yaosu.events import Result
from yaosu.read import Piece
from yaosu.threads import ordered_map

# Threads share one copy of the model, but past two they wait for Python's lock. Further cores get
# a process each, once the run has lasted long enough to repay loading the model there.
_THREADS = 2
_WARM_UP_S = 2.0


def spread(
    pieces: Iterable[Piece],
    here: Callable[[Document], Result | Failure],
    there: Task,
    jobs: int,
) -> Iterator[Result | Failure]:
    """`there` is a helper's task that does what `here` does."""
    free_threads, started = Semaphore(_THREADS), time.monotonic()

    def work(piece: Piece) -> Result | Failure:
        [document] = crew.read(piece)
        if isinstance(document, Failure):
            return document
        if free_threads.acquire(blocking=time.monotonic() - started < _WARM_UP_S):
            try:
                return here(document)
            finally:
                free_threads.release()
        crew.hold_models = True
        try:
            results: list[Result | Failure] = list(crew.run(None, there, document))
        except Lost as lost:
            return Failure(document.id, document.source, f"the process that was on it {lost}")
        return results[0]

    with Crew() as crew:
        yield from ordered_map(work, pieces, jobs)
