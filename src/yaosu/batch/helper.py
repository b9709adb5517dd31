"""A second Python process that runs functions for us, and can hang or crash without harm.

`multiprocessing` would import the caller's script again, which a library cannot ask of its users.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from yaosu.errors import YaosuError

# A task's first argument is a function to call now and then, to show that it is still working.
Task = Callable[..., Iterable[Any]]

_BEAT, _ITEM, _RAISED, _DONE = range(4)


class Lost(Exception):
    """The helper hung or died. The message says which."""


class Helper:
    def __init__(self) -> None:
        paths = [*filter(None, map(str, sys.path)), str(Path(__file__).parents[2])]
        # -P keeps a user's csv.py in the current folder from standing in for the real one.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        )
        self._killed = False
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        try:
            self._receive(None)
        except Lost as lost:
            raise YaosuError(f"cannot start a second process of {sys.executable}") from lost

    def run(self, patience: float | None, task: Task, *arguments: Any) -> Iterator[Any]:
        """What `task` yields. The helper is killed after `patience` seconds without a sign."""
        with suppress(OSError):  # If it has died, the reply says so.
            _send(self._tasks, (task, arguments))
        while (reply := self._receive(patience))[0] != _DONE:
            if reply[0] == _RAISED:
                raise reply[1]
            if reply[0] == _ITEM:
                yield reply[1]

    def _receive(self, patience: float | None) -> tuple[int, Any]:
        watchdog = threading.Timer(patience or 0, self.kill)
        if patience:
            watchdog.start()
        try:
            return cast(tuple[int, Any], pickle.load(self._replies))
        except (EOFError, pickle.UnpicklingError):
            code = self._process.wait()
            if patience and self._killed:
                raise Lost(f"made no progress for {patience:.0f} seconds") from None
            how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise Lost(f"crashed ({how})") from None
        finally:
            watchdog.cancel()

    def kill(self) -> None:
        self._killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._tasks.close()
        self._replies.close()
        self._process.wait()


def _send(stream: IO[bytes], message: Any) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _serve() -> None:
    """Runs until the parent closes the pipe, which its death does too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a native library prints must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), replies:
        while True:
            _send(replies, (_DONE, None))
            task, arguments = pickle.load(sys.stdin.buffer)
            try:
                for item in task(lambda: _send(replies, (_BEAT, None)), *arguments):
                    _send(replies, (_ITEM, item))
            except YaosuError as error:
                _send(replies, (_RAISED, error))


if __name__ == "__main__":
    _serve()
