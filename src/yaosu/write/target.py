"""Where output goes: standard output, a device or pipe, or a file that is replaced whole."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from yaosu.errors import UsageError

_ADVICE = {
    errno.ENOENT: "Create the folder first.",
    errno.EISDIR: "Name a file inside it.",
    errno.EACCES: "Close the file if another program has it open, or choose another place.",
    errno.ENOSPC: "Free some space there and in the temporary folder, then run again.",
}


def describe(path: Path | None, error: OSError) -> str:
    advice = _ADVICE.get(error.errno or 0, "Choose another place with -o.")
    return f"cannot write {path or 'standard output'}: {error.strerror or error}. {advice}"


def emit(out: BinaryIO, text: str) -> None:
    """A lone surrogate, as in a file name that is not UTF-8, comes out as its JSON escape."""
    out.write(text.encode("utf-8", "backslashreplace"))
    out.flush()


@contextmanager
def opened(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        target = Path(os.path.realpath(path))
        draft = None if _is_stream(path) else _draft_for(target)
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


def _is_stream(path: Path) -> bool:
    """/dev/stdout may lead to a regular file, but one that the shell opened and still holds."""
    return (
        path.as_posix() in ("/dev/stdout", "/dev/stderr")
        or path.parent.as_posix() in ("/dev/fd", "/proc/self/fd")
        or (path.exists() and not path.is_file())
    )


def _draft_for(target: Path) -> Path:
    if target.exists():
        # A read-only file, or one that Excel has locked, fails now and not after the run.
        target.open("r+b").close()
    return target.with_name(f".yaosu-{os.urandom(6).hex()}.part")
