"""The sentences and table rows that an event was read from."""

import re

from yaosu.events import Argument, Event, Trigger

# Text without punctuation would otherwise be quoted whole, once for each of its events.
_REACH = 300
_ROW_END = re.compile(r"[\r\n]")
_SENTENCE_END = re.compile(r"[。！？!?\r\n]")


def spans(event: Event) -> list[Trigger | Argument]:
    return [*([event.trigger] if event.trigger else []), *event.arguments]


def evidence(text: str, event: Event) -> str:
    """Each sentence or row that holds a part of the event, one a line, in the text's order."""
    places: list[tuple[int, int]] = []
    for start, end in sorted(_around(text, span.start, span.end) for span in spans(event)):
        if places and start < places[-1][1]:
            places[-1] = places[-1][0], max(end, places[-1][1])
        else:
            places.append((start, end))
    return "\n".join(_quote(text, start, end) for start, end in places)


def _around(text: str, start: int, end: int) -> tuple[int, int]:
    left, right = _widen(text, start, end, _ROW_END)
    # A row has tabs between its cells; a paragraph may only be indented by one.
    if "\t" in text[left:right].strip():
        return left, right
    return _widen(text, start, end, _SENTENCE_END)


def _widen(text: str, start: int, end: int, stop: re.Pattern[str]) -> tuple[int, int]:
    low, high = max(0, start - _REACH), min(len(text), end + _REACH)
    left = max((found.end() for found in stop.finditer(text, low, start)), default=low)
    after = stop.search(text, max(start, end - 1), high)
    return left, after.end() if after else high


def _quote(text: str, start: int, end: int) -> str:
    opening = "…" if start and not _SENTENCE_END.match(text, start - 1) else ""
    closing = "…" if end < len(text) and not _SENTENCE_END.match(text, end - 1) else ""
    return opening + " ".join(text[start:end].strip().replace("\t", " | ").split()) + closing
