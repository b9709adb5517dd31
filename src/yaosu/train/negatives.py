"""Texts without events. Labelled sets have almost none, and a model must learn to say nothing."""

from collections.abc import Collection, Iterator
from pathlib import Path

from yaosu.document import Document
from yaosu.labels.example import Example
from yaosu.labels.load import every_role
from yaosu.schema import Schema, builtin_schema


def negatives(schema: Schema, types: Collection[str], draws: float) -> Iterator[Example]:
    """About `draws` an epoch. To a new type, sentences of the built-in types are negatives too."""
    new = [name for name in types if name not in builtin_schema()]
    denied = [(text, types) for text in _lines("ordinary.txt")]
    denied += [(text, new) for text in _lines("other_events.txt") if new]
    roles = every_role(schema)
    for text, names in denied:
        labelled = {name: roles[name] for name in names}
        yield Example(Document(text), (), labelled, weight=min(1.0, draws / len(denied)))


def _lines(name: str) -> list[str]:
    return Path(__file__).with_name(name).read_text("utf-8").split()
