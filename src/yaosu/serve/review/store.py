"""Documents under review, in and out of the review file."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from starlette.exceptions import HTTPException

from yaosu.events import Event, Result
from yaosu.prepare.clean import fold
from yaosu.schema import Schema
from yaosu.serve.review import kinds
from yaosu.serve.review.database import Database
from yaosu.serve.review.work import Entry, Work
from yaosu.write.display import byline
from yaosu.write.lines import to_json

_OPENING = 60
_COMPANY = ("stock_code", "short_name", "company")


class Store:
    def __init__(self, path: Path, model: Schema) -> None:
        self.database, self.model = Database(path), model

    def schema(self) -> Schema:
        with self.database.transaction() as db:
            return kinds.all_types(db, self.model)

    def add(self, found: Result, pages: tuple[tuple[int, int], ...]) -> tuple[int, bool]:
        """Its number, and whether it is new. One that is already here keeps its corrections."""
        digest = hashlib.sha256(to_json([found.id, found.text]).encode()).hexdigest()
        title = found.meta.get("title") or " ".join(found.text.split(None, _OPENING))[:_OPENING]
        heading = to_json({"title": str(title), "byline": [*byline(found), found.id]})
        with self.database.transaction(writes=True) as db:
            known = db.execute("SELECT number FROM documents WHERE digest = ?", (digest,))
            if row := known.fetchone():
                return row[0], False
            [(number,)] = db.execute(
                "INSERT INTO documents (digest, heading, names) VALUES (?, ?, ?) RETURNING number",
                (digest, heading, _searchable(found.meta.get(key) for key in _COMPANY)),
            )
            line = to_json(found.to_dict())
            db.execute("INSERT INTO texts VALUES (?, ?, ?)", (number, line, to_json(pages)))
            self._put_events(db, number, [Entry(event) for event in found.events])
        return number, True

    def get(self, number: int) -> Work:
        with self.database.transaction() as db:
            row = db.execute(
                "SELECT revision, labelled, line, pages FROM documents"
                " JOIN texts ON document = number WHERE number = ?",
                (number,),
            ).fetchone()
            events = db.execute(
                "SELECT event, accepted FROM events WHERE document = ? ORDER BY position", (number,)
            ).fetchall()
        if row is None:
            raise HTTPException(404, f"document {number} is not in the review; it may be removed")
        revision, labelled, line, pages = row
        return Work(
            number,
            revision,
            Result.from_dict(json.loads(line)),
            tuple((offset, page) for offset, page in json.loads(pages)),
            tuple(Entry(Event.from_dict(json.loads(e)), bool(accepted)) for e, accepted in events),
            labelled and json.loads(labelled),
        )

    def save(self, work: Work) -> Work:
        """Refused if another window has saved since `work.revision` was read."""
        with self.database.transaction(writes=True) as db:
            changed = db.execute(
                "UPDATE documents SET revision = revision + 1, labelled = ?"
                " WHERE number = ? AND revision = ?",
                (work.labelled and to_json(work.labelled), work.number, work.revision),
            )
            if not changed.rowcount:
                raise HTTPException(409, "the document was changed elsewhere; load it again")
            db.execute("DELETE FROM events WHERE document = ?", (work.number,))
            self._put_events(db, work.number, work.entries)
        return replace(work, revision=work.revision + 1)

    def remove(self, number: int) -> None:
        with self.database.transaction(writes=True) as db:
            db.execute("DELETE FROM documents WHERE number = ?", (number,))

    def _put_events(self, db: sqlite3.Connection, number: int, entries: Iterable[Entry]) -> None:
        schema, used = kinds.all_types(db, self.model), set()
        for position, entry in enumerate(entries):
            event, kind = entry.event, schema[entry.event.type]
            named = [a for a in event.arguments if kind.role(a.role).kind == "name"]
            names = _searchable(name for a in named for name in (a.text, a.value))
            row = (event.type, event.confidence, entry.accepted, names, to_json(event.to_dict()))
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", (number, position, *row))
            used.add(event.type)
        for name in used:
            kinds.keep(db, schema[name])


def _searchable(names: Iterable[object]) -> str:
    return "\n".join(fold(str(name)) for name in names if name)
