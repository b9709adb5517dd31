"""What the page is given to show."""

from collections.abc import Iterator
from typing import Any

from yaosu.schema import Schema
from yaosu.serve.review.work import Entry, Work
from yaosu.write.display import byline, shown, written
from yaosu.write.markup import Mark, Markup, colour_of


class _Located(Markup):
    """Each paragraph and cell says where it starts, so that a selection has offsets."""

    def _pieces(self, start: int, end: int) -> Iterator[str]:
        yield f'<span data-at="{start:d}">'
        for piece in super()._pieces(start, end):
            # An HTML parser drops NUL and makes one character of CR LF; later offsets would slip.
            yield piece.replace("\0", "\ufffd").replace("\r", "&#13;")
        yield "</span>"


def types_view(schema: Schema, model: Schema) -> list[dict[str, Any]]:
    return [
        {
            "name": kind.name,
            "label": kind.label,
            "family": kind.family,
            "anchor": kind.anchor,
            "own": kind.name not in model,
            "roles": [
                {"name": role.name, "label": role.label, "kind": role.kind, "colour": colour_of(at)}
                for at, role in enumerate(kind.roles)
            ],
        }
        for kind in schema
    ]


def work_view(work: Work, schema: Schema) -> dict[str, Any]:
    found = work.found
    return {
        "number": work.number,
        "revision": work.revision,
        "reviewed": work.labelled is not None,
        "title": str(found.meta.get("title") or found.id),
        "byline": byline(found) + [found.id] * bool(found.meta.get("title")),
        "unread_pages": found.meta.get("unread_pages"),
        "html": "".join(_Located(found.text, _spans(work, schema), "at").body(found.tables)),
        "events": [_entry_view(entry, schema) for entry in work.entries],
    }


def _entry_view(entry: Entry, schema: Schema) -> dict[str, Any]:
    return entry.event.to_dict() | {
        "accepted": entry.accepted,
        "lacks": entry.lacks(schema),
        "arguments": [
            a.to_dict() | {"shown": shown(a), "written": written(a)} for a in entry.event.arguments
        ],
    }


def _spans(work: Work, schema: Schema) -> Iterator[Mark]:
    """A role's colour goes by its place in its type, so that no correction changes another's."""
    for event in (entry.event for entry in work.entries):
        if event.trigger:
            yield Mark(event.trigger.start, event.trigger.end, event.type, "ys-trigger")
        roles = [role.name for role in schema[event.type].roles]
        for a in event.arguments:
            yield Mark(a.start, a.end, f"{event.type} · {a.role}", colour_of(roles.index(a.role)))
