"""The review file's format. Every later release must open it: change it only under a new FORMAT."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from yaosu.errors import UsageError, YaosuError

FORMAT = 1
_APPLICATION = int.from_bytes(b"yaos")
_WAIT_SECONDS = 30

_TABLES = (
    """CREATE TABLE documents (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        digest TEXT NOT NULL UNIQUE,           -- of the id and the text
        heading TEXT NOT NULL,                 -- JSON: title and byline, for the list
        names TEXT NOT NULL,                   -- folded, for the company filter
        revision INTEGER NOT NULL DEFAULT 0,
        labelled TEXT                          -- JSON: each type's roles; NULL until reviewed
    )""",
    """CREATE TABLE texts (
        document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        line TEXT NOT NULL,                    -- JSON: the model's output line, never changed
        pages TEXT NOT NULL                    -- JSON: [offset, page] where the page changes
    )""",
    """CREATE TABLE events (
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        position INTEGER NOT NULL,
        type TEXT NOT NULL,
        confidence REAL NOT NULL,
        accepted INTEGER NOT NULL,
        names TEXT NOT NULL,
        event TEXT NOT NULL,                   -- JSON: the event as corrected
        PRIMARY KEY (document, position)
    )""",
    """CREATE TABLE types (
        name TEXT PRIMARY KEY,
        settings TEXT NOT NULL                 -- JSON: family, anchor and roles, as in a schema
    )""",
)


class Database:
    """The file is made on first use, so a service that only answers /v1 writes nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if path.exists():
            with self._connect() as db:
                self._is_blank(db)

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
        """All of it is on the disk when the block ends, or none of it."""
        with self._connect() as db, db:
            db.execute("BEGIN IMMEDIATE" if writes or self._is_blank(db) else "BEGIN")
            if self._is_blank(db):
                for table in _TABLES:
                    db.execute(table)
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
            yield db

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(0o600)
            with closing(sqlite3.connect(self._path, _WAIT_SECONDS, isolation_level=None)) as db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA synchronous = FULL")
                yield db
        except (OSError, sqlite3.Error) as error:
            raise YaosuError(
                f"cannot keep the review in {self._path}: {error}. "
                "Check the file and its disk, or name another with --database."
            ) from error

    def _is_blank(self, db: sqlite3.Connection) -> bool:
        """It refuses a file that is neither blank nor in a format that this release reads."""
        application, version, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION:
            raise UsageError(
                f"{self._path} is another program's database. Name another with --database."
            )
        if version > FORMAT:
            raise UsageError(
                f"{self._path} has review format {version}, and this yaosu reads up to {FORMAT}. "
                "Upgrade yaosu."
            )
        return not tables
