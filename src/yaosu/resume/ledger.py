"""What a run has read, in SQLite: its files, their pieces, and where each piece's line is."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

# A file's stamp is null while it is being split, and a piece's digest until it has a good result.
_TABLES = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, name BLOB UNIQUE, stamp TEXT);
CREATE TABLE IF NOT EXISTS pieces (
    file INTEGER, number INTEGER, digest BLOB, start INTEGER, size INTEGER,
    PRIMARY KEY (file, number)
) WITHOUT ROWID;
CREATE TEMP TABLE met (name BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID;
"""

Place = tuple[int, int]


class Ledger:
    """Opening it takes a lock that lasts until `close`. Changes wait for `commit`."""

    def __init__(self, path: Path) -> None:
        database = sqlite3.connect(path, timeout=0)
        self._run, self.commit, self.close = database.execute, database.commit, database.close
        try:
            database.executescript(f"PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; {_TABLES}")
            database.commit()
        except sqlite3.Error:
            database.close()
            raise

    def fact(self, name: str) -> str | None:
        row = self._run("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def note(self, name: str, value: str | None) -> None:
        self._run("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def clear(self) -> None:
        for table in ("facts", "files", "pieces"):
            self._run(f"DELETE FROM {table}")

    def meet(self, name: bytes) -> tuple[int, str | None]:
        """A file's id and its stamp when last read. Named twice in one run, it is two files."""
        self._run(
            "INSERT INTO met VALUES (?, 0) ON CONFLICT DO UPDATE SET times = times + 1", (name,)
        )
        name += b"\0" * self._run("SELECT times FROM met WHERE name = ?", (name,)).fetchone()[0]
        self._run("INSERT OR IGNORE INTO files (name) VALUES (?)", (name,))
        file, stamp = self._run("SELECT id, stamp FROM files WHERE name = ?", (name,)).fetchone()
        return file, stamp

    def is_whole(self, file: int) -> bool:
        query = "SELECT count(*) AND count(*) = count(digest) FROM pieces WHERE file = ?"
        return bool(self._run(query, (file,)).fetchone()[0])

    def begin_file(self, file: int) -> None:
        self._run("UPDATE files SET stamp = NULL WHERE id = ?", (file,))

    def end_file(self, file: int, stamp: str | None, pieces: int) -> None:
        self._run("DELETE FROM pieces WHERE file = ? AND number >= ?", (file, pieces))
        self._run("UPDATE files SET stamp = ? WHERE id = ?", (stamp, file))

    def wants(self, place: Place, digest: bytes) -> bool:
        """Whether this piece lacks a result. If so, it is marked as waiting for one."""
        query = "SELECT 1 FROM pieces WHERE file = ? AND number = ? AND digest = ?"
        if self._run(query, (*place, digest)).fetchone():
            return False
        self._run(
            "INSERT INTO pieces (file, number) VALUES (?, ?) "
            "ON CONFLICT DO UPDATE SET digest = NULL",
            place,
        )
        return True

    def record(self, place: Place, digest: bytes | None, start: int, size: int) -> None:
        self._run("REPLACE INTO pieces VALUES (?, ?, ?, ?, ?)", (*place, digest, start, size))

    def count(self) -> int:
        return int(self._run("SELECT count(start) FROM pieces").fetchone()[0])

    def lines(self) -> Iterator[tuple[int, int]]:
        """Each line's start and size, with the files in the order in which they were first met."""
        return self._run("SELECT start, size FROM pieces WHERE size ORDER BY file, number")

    def close_up(self) -> None:
        """Give each line the start that it has when they stand in order with no gaps."""
        self._run(
            "UPDATE pieces SET start = after - size FROM ("
            "  SELECT file AS f, number AS n, sum(size) OVER (ORDER BY file, number) AS after"
            "  FROM pieces"
            ") WHERE file = f AND number = n"
        )
