"""Unlabelled texts as training lines, labelled by models."""

from collections.abc import Sequence
from typing import Any

from yaosu.document import Document
from yaosu.events import Result
from yaosu.extractor import Extractor


def agreed_line(
    members: Sequence[Extractor], types: Sequence[str], document: Document
) -> dict[str, Any] | None:
    """A training line if all members find just the same events, or all find none."""
    first = members[0].extract(document, types=types)
    if any(_spans(other.extract(document, types=types)) != _spans(first) for other in members[1:]):
        return None
    # A covered event is left out of a result although it is there, so its type stays unknown.
    covered = {name for event in first.events for name in members[0].schema[event.type].covers}
    covered -= {event.type for event in first.events}
    return {
        "id": first.id,
        "text": first.text,
        "events": [event.to_dict() for event in first.events],
        "labelled": [name for name in types if name not in covered],
        "labelled_by": "+".join(member.name for member in members),
    }


def _spans(result: Result) -> set[object]:
    return {
        (event.type, event.trigger, frozenset((a.role, a.start, a.end) for a in event.arguments))
        for event in result.events
    }
