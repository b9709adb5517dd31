"""A label file as entries, whatever its format and encoding."""

import io
import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile

from yaosu.errors import InputError
from yaosu.labels.entry import Entry
from yaosu.labels.items import entry_of
from yaosu.labels.sheet import sheet_entries
from yaosu.read import limits
from yaosu.read.archive import member_names, open_zip
from yaosu.read.decode import decode
from yaosu.read.formats import format_of
from yaosu.schema import Schema

_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".et")
_JSON = (".json", ".jsonl")


def read_entries(path: Path, schema: Schema) -> list[Entry]:
    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".zip":
            return list(_packed(data, str(path), schema))
        if path.suffix.lower() in _SHEETS:
            return list(sheet_entries(data, format_of(path.name, data[:1024]), str(path), schema))
        return list(_json(data, str(path), schema))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
    except (ValueError, BadZipFile, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error


def _packed(data: bytes, source: str, schema: Schema) -> Iterator[Entry]:
    """doccano's download is a zip archive."""
    with open_zip(io.BytesIO(data), limits.FILE_BYTES) as archive:
        for name, member in member_names(archive):
            inner = PurePosixPath(name)
            if inner.name.startswith("."):
                continue
            if inner.suffix.lower() not in _JSON or member.flag_bits & 1:
                raise InputError(f"{name} in it is not plain JSON; unpack it and name the files")
            yield from _json(archive.read(member), f"{source}/{name}", schema)


def _json(data: bytes, source: str, schema: Schema) -> Iterator[Entry]:
    text = decode(data)
    if text.lstrip().startswith("["):
        try:
            items = json.loads(text)
        except json.JSONDecodeError as error:
            yield _invalid(f"{source}, line {error.lineno}", error)
            return
        for number, item in enumerate(items, 1):
            yield entry_of(item, number, f"{source}, item {number}", schema)
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            place = f"{source}, line {number}"
            try:
                yield entry_of(json.loads(line), number, place, schema)
            except json.JSONDecodeError as error:
                yield _invalid(place, error)


def _invalid(place: str, error: json.JSONDecodeError) -> Entry:
    return Entry(place, faults=(f"not valid JSON ({error.msg}, column {error.colno})",))
