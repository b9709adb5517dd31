"""Two queues with their own threads, so that a slow file never stands before a short text."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from yaosu.serve import limits
from yaosu.threads import usable_cores

Made = TypeVar("Made")

_STOPPING = "the service is stopping"


class Lane:
    """`places` counts the requests that are arriving, waiting or being worked on."""

    def __init__(self, places: int) -> None:
        self.free = places
        self._closed = False
        self._pool = ThreadPoolExecutor(usable_cores())

    @contextmanager
    def place(self) -> Iterator[None]:
        """Only the event loop's thread comes here, so the count needs no lock."""
        if not self.free:
            raise _unavailable("the service is busy; try again in a moment")
        self.free -= 1
        try:
            yield
        finally:
            self.free += 1

    async def run(self, work: Callable[[], Made]) -> Made:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except asyncio.CancelledError:
            # Only a shutdown cancels a request, and uvicorn would print it as a crash.
            raise _unavailable(_STOPPING) from None

    def while_open(self, items: Iterable[Made]) -> Iterator[Made]:
        """Python waits for its threads at exit, so a long batch has to notice the end."""
        for item in items:
            if self._closed:
                raise _unavailable(_STOPPING)
            yield item

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class Lanes:
    short: Lane = field(default_factory=lambda: Lane(limits.SHORT_PLACES))
    long: Lane = field(default_factory=lambda: Lane(limits.LONG_PLACES))

    def choose(self, headers: Headers) -> Lane:
        """By the headers alone, so that a refusal need not wait for the body. A file's size says
        little of its cost: a small one may be a scan or an archive."""
        size = limits.stated_size(headers)
        short = size is not None and size <= limits.SHORT_BYTES and not limits.is_upload(headers)
        return self.short if short else self.long

    def close(self) -> None:
        self.short.close()
        self.long.close()


def _unavailable(cause: str) -> HTTPException:
    return HTTPException(503, cause, {"Retry-After": "1"})
