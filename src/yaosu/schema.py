"""Event types and their roles, read from TOML. docs/event-types.md explains each key."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from yaosu.errors import UsageError

Kind = Literal["name", "shares", "money", "price", "ratio", "date", "count", "flag", "text"]
Family = Literal["sentence", "one", "many"]


@dataclass(frozen=True)
class Role:
    name: str
    kind: Kind = "text"
    label: str = ""
    code: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    headers: tuple[str, ...] = ()
    fallback: Literal["", "issuer", "date", "others"] = ""

    @property
    def slot(self) -> str:
        """Roles with one slot share the model's output, and so their training."""
        return self.code or self.name


@dataclass(frozen=True)
class EventType:
    name: str
    roles: tuple[Role, ...]
    family: Family = "sentence"
    label: str = ""
    anchor: str = ""
    period: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    asked_with: tuple[str, ...] = ()
    table_words: tuple[str, ...] = ()
    table_skips: tuple[str, ...] = ()
    running_total: bool = False
    names: Mapping[str, str] = field(default_factory=dict)

    def role(self, name: str) -> Role:
        return {role.name: role for role in self.roles}[name]


@dataclass(frozen=True)
class Schema:
    types: Mapping[str, EventType]

    def __iter__(self) -> Iterator[EventType]:
        return iter(self.types.values())

    def __getitem__(self, name: str) -> EventType:
        return self.types[name]

    def __contains__(self, name: str) -> bool:
        return name in self.types

    def select(self, names: Iterable[str] | None) -> tuple[str, ...]:
        """The named types (or their English labels) in the schema's order; all for None."""
        if names is None:
            return tuple(self.types)
        known = {t.label.lower(): t.name for t in self if t.label} | {t.name: t.name for t in self}
        chosen = set()
        # A Chinese keyboard gives ， or 、 for the comma.
        given = [names] if isinstance(names, str) else names
        listed = ([n] if n in known else re.split("[,，、]", n.strip(",，、 ")) for n in given)
        for name in (name.strip() for some in listed for name in some):
            if not (found := known.get(name) or known.get(name.lower())):
                close = get_close_matches(name, known, n=1, cutoff=0.5)
                hint = f" Did you mean {close[0]}?" if close else ""
                raise UsageError(
                    f"unknown event type {name!r}.{hint} "
                    f"Choose from {', '.join(self.types)}; `yaosu schema` describes them."
                )
            chosen.add(found)
        return tuple(name for name in self.types if name in chosen)

    def only(self, names: Iterable[str] | None) -> "Schema":
        return Schema({name: self[name] for name in self.select(names)})

    def to_dict(self) -> dict[str, Any]:
        """The form that `parse_schema` reads."""
        return {
            "types": {
                t.name: _settings(t) | {"roles": {role.name: _settings(role) for role in t.roles}}
                for t in self
            }
        }


def _settings(item: EventType | Role) -> dict[str, Any]:
    return {key: value for key, value in vars(item).items() if value and key != "name"}


def load_schema(path: Path) -> Schema:
    try:
        return parse_schema(tomllib.loads(path.read_text("utf-8-sig")))
    except (OSError, ValueError) as error:
        raise UsageError(f"{path} is not a usable schema: {error}") from error


@cache
def builtin_schema() -> Schema:
    return load_schema(Path(__file__).with_name("schema.toml"))


def parse_schema(table: Mapping[str, Any]) -> Schema:
    types = table.get("types")
    if not isinstance(types, Mapping) or not types:
        raise ValueError('it has no types; start one with a line such as [types."名称".roles]')
    return Schema({name: _parse_type(name, settings) for name, settings in types.items()})


def _parse_type(name: str, settings: Any) -> EventType:
    if not isinstance(settings, Mapping) or not isinstance(settings.get("roles"), Mapping):
        raise ValueError(f"type {name} needs a table of roles")
    roles = tuple(Role(r, **_checked(Role(r), given)) for r, given in settings["roles"].items())
    rest = {key: value for key, value in settings.items() if key != "roles"}
    parsed = EventType(name, roles, **_checked(EventType(name, roles), rest))
    if (parsed.family == "many") != bool(parsed.anchor):
        raise ValueError(f'type {name}: `anchor` and family = "many" go together')
    if len(parsed.period) not in (0, 2):
        raise ValueError(f"type {name}: `period` names two roles, the first day and the last")
    for role in filter(None, (parsed.anchor, *parsed.period)):
        if role not in settings["roles"]:
            raise ValueError(f"type {name} names {role}, which is not one of its roles")
    if len({role.slot for role in roles}) < len(roles):
        raise ValueError(f"type {name}: two of its roles have the same code")
    for pattern in (
        *parsed.table_words,
        *parsed.table_skips,
        *(h for r in roles for h in r.headers),
    ):
        try:
            re.compile(pattern.lstrip("?!"))
        except (re.error, AttributeError) as error:
            raise ValueError(f"type {name}: {pattern!r} is not a regular expression") from error
    return parsed


def _checked(blank: EventType | Role, given: Any) -> dict[str, Any]:
    """`given`, once each key is known and each value is of its default's type."""
    if not isinstance(given, Mapping):
        raise ValueError(f'{blank.name} needs a table, such as {{ kind = "name" }}')
    defaults = {k: v for k, v in vars(blank).items() if k not in ("name", "roles")}
    checked = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
    for key, value in checked.items():
        if key not in defaults:
            raise ValueError(f"{blank.name} has an unknown key {key!r}; use {', '.join(defaults)}")
        if not isinstance(value, type(defaults[key])):
            raise ValueError(f"{blank.name}: {key} cannot be {value!r}")
        hint = type(blank).__annotations__[key]
        if isinstance(value, str) and get_args(hint) and value not in get_args(hint):
            raise ValueError(f"{blank.name}: {key} is {value!r}; use one of {get_args(hint)}")
    return checked
