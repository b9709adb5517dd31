"""Label files to examples."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from yaosu.document import Document
from yaosu.errors import InputError
from yaosu.labels.example import TRIGGER, Example, Format, Labelled, Record
from yaosu.labels.formats import Item, format_of, records_of, text_of
from yaosu.schema import Schema

_CCKS_CAP = 5
_SHOWN = 20


def load_examples(path: Path, schema: Schema) -> list[Example]:
    """Every fault in the file is reported at once, each with its line."""
    parsed: list[tuple[Item, Document, tuple[Record, ...], Labelled | None]] = []
    formats: set[Format] = set()
    faults = []
    for place, raw in _items(path):
        try:
            item = json.loads(raw) if isinstance(raw, str) else {"id": raw[0], **raw[1]}
            if not isinstance(item, dict):
                raise ValueError("it is not a JSON object")
            if item.get("skip") or "error" in item:
                continue
            format = format_of(item)
            records = tuple(records_of(item, format, schema)) if format else ()
            name = item.get("id", item.get("doc_id", item.get("file", place.split()[1])))
            text = text_of(item)
            if text is not None:
                _check_spans(records, text)
            source = item.get("file", f"{path}, {place}")
            parsed.append((item, Document(text or "", str(name), source), records, _said(item, schema)))
            formats.update([format] if format else [])
        except KeyError as error:
            faults.append(f"{path}, {place}: the key {error} is missing")
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            faults.append(f"{path}, {place}: {error}")
    report_faults(faults)
    if not parsed:
        raise InputError(f"{path} holds no labelled items")
    if len(formats) > 1:
        raise InputError(f"{path} mixes the formats {sorted(formats)}; give each its own file")

    format = formats.pop() if formats else "yaosu"
    occurring: dict[str, frozenset[str]] = defaultdict(frozenset)
    for _, _, records, _ in parsed:
        for record in records:
            occurring[record.type] |= {label.role for label in record.labels} - {TRIGGER}
    default = dict(occurring) or every_role(schema)
    return [
        Example(
            document,
            records,
            default if said is None else said,
            format,
            capped=format == "ccks" and len(records) >= _CCKS_CAP,
            inline=text_of(item) is not None,
        )
        for item, document, records, said in parsed
    ]


def every_role(schema: Schema) -> dict[str, frozenset[str]]:
    """What an example known to hold no event labels."""
    return {kind.name: frozenset(role.name for role in kind.roles) for kind in schema}


def report_faults(faults: list[str]) -> None:
    if faults:
        more = [f"… and {len(faults) - _SHOWN} more"] if len(faults) > _SHOWN else []
        raise InputError("\n".join(faults[:_SHOWN] + more))


def _items(path: Path) -> Iterator[tuple[str, str | list[Item]]]:
    try:
        text = path.read_text("utf-8-sig")
        whole = json.loads(text) if text.lstrip().startswith("[") else None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as JSON labels in UTF-8: {error}") from error
    if whole is not None:
        for number, item in enumerate(whole, 1):
            yield f"item {number}", item if isinstance(item, list) else json.dumps(item)
    else:
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield f"line {number}", line


def _said(item: Item, schema: Schema) -> Labelled | None:
    """The `labelled` key: a list of types, or the roles of each type."""
    said = item.get("labelled")
    if isinstance(said, list):
        known = every_role(schema)
        return {name: known.get(name, frozenset()) for name in said}
    return said and {name: frozenset(roles) for name, roles in said.items()}


def _check_spans(records: tuple[Record, ...], text: str) -> None:
    for record in records:
        for label in record.labels:
            if label.span and (found := text[slice(*label.span)]) != label.text:
                raise ValueError(
                    f"{label.role} is {label.text!r}, but the text at {list(label.span)} is "
                    f"{found!r}; offsets count characters from 0 and leave out the end"
                )
