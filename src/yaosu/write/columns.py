"""The columns of the flat formats, and the sort of value that each holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Literal

from yaosu.document import Failure
from yaosu.errors import UsageError
from yaosu.events import Result
from yaosu.schema import Kind, Role, Schema
from yaosu.write.lines import to_json
from yaosu.write.target import encodable

Sort = Literal["text", "number", "integer", "date", "flag"]
Columns = dict[str, Sort]
Row = dict[str, Any]

META: Columns = {
    "stock_code": "text",
    "short_name": "text",
    "company": "text",
    "number": "text",
    "title": "text",
    "date": "date",
    "ocr": "flag",
}
FAILURE: Columns = {"id": "text", "source": "text", "error": "text"}
DOCUMENT: Columns = {"id": "text", "source": "text", "events": "integer", "types": "text", **META}

_BEFORE: Columns = {
    "id": "text",
    "stock_code": "text",
    "short_name": "text",
    "date": "date",
    "type": "text",
    "status": "text",
}
_AFTER: Columns = {
    "notes": "text",
    "confidence": "number",
    "page": "integer",
    "evidence": "text",
    **{name: sort for name, sort in META.items() if name not in _BEFORE},
    "source": "text",
    "key": "text",
}
_SORTS: dict[Kind, Sort] = {"name": "text", "text": "text", "date": "date", "flag": "flag"}
_WITH_UNIT = ("shares", "money", "price", "count")
_MOST_PASSED = 1000


def sort_of(role: Role) -> Sort:
    return _SORTS.get(role.kind, "number")


class Layout:
    """A role's column has the role's name, so types that share a name share a column.

    It is `type.role` where the bare name is taken, or would hold two sorts of value.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        sorts = defaultdict(set)
        for type in schema:
            for role in type.roles:
                sorts[role.name].add(sort_of(role))
        fixed = {*_BEFORE, *_AFTER, *FAILURE, "meta"}
        self._unclear = {
            name
            for name, found in sorts.items()
            if len(found) > 1 or name in fixed or name.endswith("_unit") or name.startswith("meta.")
        }

    def roles(self, type: str) -> Iterator[tuple[Role, str, str | None]]:
        """Each role, its column, and the column of its unit if it has one."""
        if type not in self.schema:
            raise UsageError(f"the schema has no type {type}. Pass the schema of the model used.")
        for role in self.schema[type].roles:
            name = f"{type}.{role.name}" if role.name in self._unclear else role.name
            yield role, name, f"{name}_unit" if role.kind in _WITH_UNIT else None

    def columns(self, *types: str) -> Columns:
        middle: Columns = {}
        for role, name, unit in chain.from_iterable(map(self.roles, types)):
            middle[name] = sort_of(role)
            if unit:
                middle[unit] = "text"
        return _BEFORE | middle | _AFTER

    def one_table(self, passed: Columns) -> Columns:
        """For a format that holds every type, and the failures, in one table."""
        return self.columns(*self.schema.types) | FAILURE | passed


def passed_columns(
    results: Iterable[Result | Failure],
) -> tuple[Columns, Iterator[Result | Failure]]:
    """The user's own columns, and the results again.

    A header is written before the rest is known, so the first document chooses the columns, and
    `meta` takes whatever else later ones bring.
    """
    rest = iter(results)
    seen: list[Result | Failure] = []
    names: list[str] = []
    for result in rest:
        seen.append(result)
        if isinstance(result, Result):
            names = [f"meta.{key}" for key in result.meta if key not in META]
            break
    passed: Columns = dict.fromkeys([*map(encodable, names[:_MOST_PASSED]), "meta"], "text")
    return passed, chain(seen, rest)


def cells(row: Row, columns: Columns) -> list[Any]:
    """A row's values in the columns' order."""
    if extra := {k.removeprefix("meta."): v for k, v in row.items() if k not in columns}:
        row = row | {"meta": to_json(extra)}
    return [row.get(name) for name in columns]
