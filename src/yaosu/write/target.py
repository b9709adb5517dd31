"""Where output goes: standard output, a device or pipe, or a file that is replaced whole."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

from yaosu.errors import UsageError, YaosuError

Item = TypeVar("Item")

_ADVICE = {
    errno.ENOENT: "Create the folder first.",
    errno.EISDIR: "Name a file inside it.",
    errno.EACCES: "Close the file if another program has it open, or choose another place.",
    errno.ENOSPC: "Free some space there and in the temporary folder, then run again.",
}


def describe(path: Path | None, error: OSError) -> str:
    advice = _ADVICE.get(error.errno or 0, "Choose another place with -o.")
    return f"cannot write {path or 'standard output'}: {error.strerror or error}. {advice}"


def encoded(text: str) -> bytes:
    """A lone surrogate, as in a file name that is not UTF-8, comes out as its JSON escape."""
    return text.encode("utf-8", "backslashreplace")


def encodable(text: str) -> str:
    return encoded(text).decode()


def emit(out: BinaryIO, text: str) -> None:
    out.write(encoded(text))
    out.flush()


def send(
    path: Path | None,
    items: Iterable[Item],
    writer: Callable[[Iterator[Item], BinaryIO], None],
    drafts: Path | None = None,
) -> None:
    """Have `writer` put `items` in a file, or on standard output for None.

    A wrong place is refused before the first item is asked for. A file is drafted in the folder
    `drafts`, by default its own.
    """
    not_ours: list[OSError] = []

    def watched() -> Iterator[Item]:
        try:
            yield from items
        except OSError as error:
            not_ours.append(error)
            raise

    try:
        with _opened(path, drafts) as out:
            writer(watched(), out)
    except OSError as error:
        # A closed pipe is `| head` having seen enough, which a command ends on quietly.
        if error in not_ours or isinstance(error, BrokenPipeError):
            raise
        raise YaosuError(describe(path, error)) from error


@contextmanager
def _opened(path: Path | None, drafts: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        target = Path(os.path.realpath(path))
        draft = None if is_stream(path) else _draft_for(target, drafts or target.parent)
        out = draft.open("xb") if draft else path.open("ab")
    except OSError as error:
        raise UsageError(describe(path, error)) from error
    if draft is None:
        with out:
            yield out
        return
    try:
        with out:
            if target.exists():
                shutil.copymode(target, draft)
            yield out
            out.flush()
            os.fsync(out.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """/dev/stdout may lead to a regular file, but one that the shell opened and still holds."""
    return (
        path.as_posix() in ("/dev/stdout", "/dev/stderr")
        or path.parent.as_posix() in ("/dev/fd", "/proc/self/fd")
        or (path.exists() and not path.is_file())
    )


def _draft_for(target: Path, folder: Path) -> Path:
    if target.exists():
        # A read-only file, or one that Excel has locked, fails now and not after the run.
        target.open("r+b").close()
    return folder / f".yaosu-{os.urandom(6).hex()}.part"
