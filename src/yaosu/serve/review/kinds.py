"""The types that a reviewer can use: the model's, and those that the review file keeps."""

import json
import sqlite3
from dataclasses import replace

from yaosu.errors import UsageError
from yaosu.schema import EventType, Schema, parse_schema


def all_types(db: sqlite3.Connection, model: Schema) -> Schema:
    """A model trained on an export knows only the roles that had examples; the rest are added."""
    types = dict(model.types)
    kept = {name: json.loads(text) for name, text in db.execute("SELECT name, settings FROM types")}
    for kind in parse_schema({"types": kept}) if kept else ():
        known = types.setdefault(kind.name, kind)
        names = [role.name for role in known.roles]
        more = tuple(role for role in kind.roles if role.name not in names)
        types[kind.name] = replace(known, roles=known.roles + more)
    return Schema(types)


def keep(db: sqlite3.Connection, kind: EventType) -> None:
    """Each type in use is kept, so that the file opens under a model that lacks it."""
    roles = {role.name: {"kind": role.kind} for role in kind.roles}
    settings = {"family": kind.family, "anchor": kind.anchor, "roles": roles}
    db.execute(
        "INSERT INTO types VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET settings = ?2",
        (kind.name, json.dumps(settings, ensure_ascii=False)),
    )


def define(db: sqlite3.Connection, model: Schema, kind: EventType) -> None:
    """Add a type, or change one. Once it has events, it can only gain roles."""
    _require_own(model, kind.name)
    if _in_use(db, kind.name):
        old = all_types(db, model)[kind.name]
        if kind.family != old.family or any(role not in kind.roles for role in old.roles):
            raise UsageError(f"{kind.name} has events, so it can gain roles but not change")
    keep(db, kind)


def forget(db: sqlite3.Connection, model: Schema, name: str) -> None:
    _require_own(model, name)
    if _in_use(db, name):
        raise UsageError(f"{name} has events; delete them first")
    db.execute("DELETE FROM types WHERE name = ?", (name,))


def _require_own(model: Schema, name: str) -> None:
    if name in model:
        raise UsageError(f"{name} is one of the model's types; choose another name")


def _in_use(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM events WHERE type = ?", (name,)).fetchone() is not None
