"""A run that keeps its results beside its output, so that another run can go on from them."""

import hashlib
import json
import os
import shutil
import sqlite3
import stat
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from yaosu.batch.items import pieces_of
from yaosu.document import Document, Failure
from yaosu.errors import UsageError, YaosuError
from yaosu.events import Result
from yaosu.read import Columns, Piece, Unread
from yaosu.resume.ledger import Ledger, Place
from yaosu.schema import Schema
from yaosu.write import write
from yaosu.write.lines import to_json
from yaosu.write.target import describe, encoded, send

Extract = Callable[[Iterable[Piece]], Iterable[Result | Failure]]

_COMMIT_EVERY_S = 1.0


@dataclass(frozen=True)
class Job:
    output: Path
    format: str
    model: str
    schema: Schema
    columns: Columns

    @property
    def options(self) -> dict[str, str]:
        """What must stay the same for old results and new ones to belong in one file."""
        return {
            "model": self.model,
            "--types": ",".join(self.schema.types),
            "--format": self.format,
            "choice of columns": ",".join(name or "-" for name in vars(self.columns).values()),
        }


def run_journaled(job: Job, files: Iterable[Path], extract: Extract, resume: bool) -> int:
    """Write `job.output`. Gives the number of its lines that come from earlier runs."""
    target = Path(os.path.realpath(job.output))
    folder = target.with_name(f".{target.name}.resume")
    with _explained(job.output, folder):
        # It holds the documents' texts, so nobody else may read it.
        folder.mkdir(mode=0o700, exist_ok=True)
        if _is_planted(folder):
            raise UsageError(f"{folder} is another user's. Choose another -o.")
        with _locked(folder) as ledger:
            journal = _Journal(job, folder, ledger)
            lines = journal.lines(files, extract, resume)
            if job.format == "jsonl":
                send(job.output, lines, lambda given, out: out.writelines(given), folder)
            else:
                write(map(_parsed, lines), job.format, job.schema, job.output, folder)
            kept = ledger.count() - journal.added
            journal.finish(resume)
    return kept


def _is_planted(folder: Path) -> bool:
    """In a place such as /tmp, anyone could have made the folder in order to read it later."""
    return (
        bool(folder.parent.stat().st_mode & stat.S_ISVTX) and folder.lstat().st_uid != os.getuid()
    )


@contextmanager
def _locked(folder: Path) -> Iterator[Ledger]:
    """The folder goes afterwards if its ledger records no run."""
    ledger = Ledger(folder / "ledger.sqlite")
    try:
        for draft in folder.glob("*.part"):
            draft.unlink()
        yield ledger
    finally:
        with closing(ledger):
            unused = ledger.fact("options") is None
        if unused:
            shutil.rmtree(folder)


class _Journal:
    """Lines are appended to a spool as they come. Finished JSON Lines output stands in for it."""

    def __init__(self, job: Job, folder: Path, ledger: Ledger) -> None:
        self._job, self._ledger = job, ledger
        self._spool = folder / "lines.jsonl"
        self._waiting: deque[tuple[Place, bytes]] = deque()
        self.added = 0

    def lines(self, files: Iterable[Path], extract: Extract, resume: bool) -> Iterator[bytes]:
        """Nothing changes before the first is asked for, by when the output is known to be fine."""
        self._start(resume)
        with self._spool.open("a+b") as spool:
            committed = time.monotonic()
            for result in extract(piece for path in files for piece in self._new_pieces(path)):
                place, digest = self._waiting.popleft()
                start = spool.tell()
                size = spool.write(encoded(to_json(result.to_dict()) + "\n"))
                # A failure is tried again next time, as its cause may have been mended.
                good = isinstance(result, Result)
                self._ledger.record(place, digest if good else None, start, size)
                self.added += 1
                if time.monotonic() - committed > _COMMIT_EVERY_S:
                    committed = self._commit(spool)
            self._commit(spool)
            for start, size in self._ledger.lines():
                spool.seek(start)
                yield spool.read(size)

    def _commit(self, spool: BinaryIO) -> float:
        spool.flush()
        os.fsync(spool.fileno())
        self._ledger.commit()
        return time.monotonic()

    def _start(self, resume: bool) -> None:
        ledger, output = self._ledger, self._job.output
        options, written = ledger.fact("options"), ledger.fact("written")
        if resume and options is None and output.exists() and output.stat().st_size:
            raise UsageError(
                f"there is no record of how {output} was made, so it cannot be resumed. Move it "
                "away or choose another -o, and give --resume from the first run on."
            )
        if not resume or options is None or (written and not output.exists()):
            ledger.clear()
            ledger.commit()
            self._spool.write_bytes(b"")
        else:
            self._refuse_changes(json.loads(options), written)
            if written and self._job.format == "jsonl":
                with output.open("rb") as old, self._spool.open("wb") as spool:
                    shutil.copyfileobj(old, spool)
                    self._commit(spool)
            elif not self._spool.exists():
                raise UsageError(f"{self._spool} is gone. Leave out --resume to start again.")
        ledger.note("options", json.dumps(self._job.options))
        ledger.note("written", None)
        ledger.commit()

    def _refuse_changes(self, options: Mapping[str, str], written: str | None) -> None:
        output, cure = self._job.output, "choose another -o, or leave out --resume to start again"
        for name, now in self._job.options.items():
            if options[name] != now:
                raise UsageError(
                    f"{output} was begun with another {name} ({options[name]}). Use that, {cure}."
                )
        if written and written != _digest(output).hex():
            raise UsageError(f"{output} has changed since yaosu wrote it. Put it back, {cure}.")

    def _new_pieces(self, path: Path) -> Iterator[Piece]:
        ledger = self._ledger
        file, last_stamp = ledger.meet(_name(path, self._spool.parent))
        stamp = None
        with suppress(OSError, ValueError):
            status = path.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns}"
        # A file that has gone since it was read keeps its results.
        if last_stamp and (stamp is None or (stamp == last_stamp and ledger.is_whole(file))):
            return
        ledger.begin_file(file)
        count = 0
        for count, piece in enumerate(pieces_of([path], self._job.columns), 1):
            place, digest = (file, count - 1), _digest_of(piece)
            if ledger.wants(place, digest):
                self._waiting.append((place, digest))
                yield piece
        ledger.end_file(file, stamp, count)

    def finish(self, resume: bool) -> None:
        """No second copy of the texts stays behind unless --resume needs one."""
        if self._job.format == "jsonl":
            self._ledger.close_up()
        elif not resume:
            self._ledger.clear()
        self._ledger.note("written", _digest(self._job.output).hex())
        self._ledger.commit()
        if self._job.format == "jsonl":
            self._spool.unlink()


def _name(path: Path, folder: Path) -> bytes:
    """Relative to the output, so that the two can move together and be named from anywhere."""
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        return os.fsencode(os.path.relpath(path, folder))
    return os.fsencode(path.absolute())


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()[:16]


def _digest_of(piece: Piece) -> bytes:
    data = b""
    if isinstance(piece, Document):
        data = encoded(to_json([piece.id, piece.text, piece.meta]))
    elif isinstance(piece, Unread) and isinstance(piece.content, bytes):
        data = encoded(Path(piece.source).name) + piece.content
    elif isinstance(piece, Unread) and isinstance(piece.content, Path):
        with suppress(OSError):  # Reading it will name the fault.
            return _digest(piece.content)
    return hashlib.sha256(data).digest()[:16]


def _parsed(line: bytes) -> Result | Failure:
    fields = json.loads(line)
    return Failure(**fields) if "error" in fields else Result.from_dict(fields)


@contextmanager
def _explained(output: Path, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise YaosuError(describe(output, error)) from error
    except sqlite3.Error as error:
        causes = {
            sqlite3.SQLITE_BUSY: "another run is writing it. Wait for that one to end.",
            sqlite3.SQLITE_FULL: "the disk is full. Free some space, then add --resume.",
        }
        other = f"{error} in {folder}. Check the disk, or delete that folder to start again."
        cause = causes.get(error.sqlite_errorcode, other)
        raise YaosuError(f"cannot write {output}: {cause}") from error
