"""One report with no scripts and no outside files, and the same view for a notebook."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import BinaryIO

from yaosu.document import Failure
from yaosu.events import Argument, Event, Result
from yaosu.schema import Schema
from yaosu.write.display import byline, counted, shown, written
from yaosu.write.markup import Mark, Markup, colour_of
from yaosu.write.target import emit, encodable

_DOUBTFUL = 0.7
_HEAD = """<!DOCTYPE html>
<html lang="zh"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>yaosu events</title>
"""


@cache
def _style() -> str:
    return f"<style>{Path(__file__).with_name('report.css').read_text('utf-8')}</style>"


def render(result: Result) -> str:
    """A fragment whose styles touch nothing outside it."""
    # Several fragments share a notebook's page, and their links must not cross.
    prefix = "ys" + hashlib.sha256(ascii(result).encode()).hexdigest()[:8]
    return encodable(f'<div class="yaosu">{_style()}{_document(result, prefix, True)}</div>')


def write(results: Iterable[Result | Failure], schema: Schema, out: BinaryIO) -> None:
    emit(out, f'{_HEAD}{_style()}</head><body class="yaosu ys-report">\n')
    numbers = {name: number for number, name in enumerate(schema.types)}
    events: Counter[str] = Counter()
    documents = failures = 0
    for result in results:
        if isinstance(result, Failure):
            failures += 1
            emit(out, _failure(result))
            continue
        documents += 1
        events.update(event.type for event in result.events)
        found = sorted({numbers.setdefault(e.type, len(numbers)) for e in result.events})
        classes = "".join(f" ys-has-{number}" for number in found)
        emit(out, _document(result, f"d{documents}", bool(result.events), classes))
    filters = {str(n): (name, events[name]) for name, n in numbers.items() if events[name]}
    if failures:
        filters["failure"] = "failures", failures
    # The counts are known only now; the style sheet lifts them to the top of the page.
    emit(out, f"{_summary(documents, events.total(), failures, filters)}</body></html>\n")


def _summary(
    documents: int, events: int, failures: int, filters: Mapping[str, tuple[str, int]]
) -> str:
    totals = {"document": documents, "event": events, "failure": failures}
    chips = "".join(
        f'<label><input type="radio" name="show" id="show-{key}">{escape(name)} <b>{count:,}</b>'
        f"</label><style>body:has(#show-{key}:checked) .ys-doc:not(.ys-has-{key})"
        "{display:none}</style>"
        for key, (name, count) in filters.items()
    )
    return (
        '<header class="ys-summary"><h1>yaosu 要素</h1>'
        f"<p>{' · '.join(counted(count, noun) for noun, count in totals.items())}</p>"
        f'<nav><label><input type="radio" name="show" checked>all</label>{chips}</nav></header>'
    )


def _failure(failure: Failure) -> str:
    return (
        '<section class="ys-doc ys-has-failure">'
        f"{_heading(failure.id, [failure.source or ''], 'not read')}"
        f'<p class="ys-error">{escape(failure.error)}</p></section>\n'
    )


def _heading(title: str, facts: list[str], note: str) -> str:
    about = " · ".join(fact for fact in dict.fromkeys(facts) if fact and fact != title)
    return (
        f'<span class="ys-head"><b>{escape(title)}</b><span class="ys-note">{note}</span>'
        f"<small>{escape(about)}</small></span>"
    )


def _document(result: Result, prefix: str, unfolded: bool, classes: str = "") -> str:
    roles = dict.fromkeys(a.role for event in result.events for a in event.arguments)
    colours = {role: colour_of(number) for number, role in enumerate(roles)}
    text = Markup(result.text, _spans(result, colours), prefix).body(result.tables)
    cards = "".join(_card(event, colours, prefix) for event in result.events)
    heading = _heading(
        str(result.meta.get("title") or result.id),
        [*byline(result), result.id, result.source or ""],
        counted(len(result.events), "event"),
    )
    return (
        f'<details class="ys-doc{classes}"{" open" * unfolded}><summary>{heading}</summary>'
        f'<div class="ys-panes"><div class="ys-text">{"".join(text)}</div>'
        + (f'<div class="ys-events">{cards}</div>' if cards else "")
        + "</div></details>\n"
    )


def _spans(result: Result, colours: Mapping[str, str]) -> Iterator[Mark]:
    for event in result.events:
        if event.trigger:
            yield Mark(event.trigger.start, event.trigger.end, event.type, "ys-trigger")
        for a in event.arguments:
            yield Mark(a.start, a.end, f"{event.type} · {a.role}", colours[a.role])


def _card(event: Event, colours: Mapping[str, str], prefix: str) -> str:
    trigger = ""
    if event.trigger:
        link = f"#{prefix}-{event.trigger.start}"
        trigger = f'<a class="ys-trigger" href="{link}">{escape(event.trigger.text)}</a>'
    status = escape(event.status)
    lines = "".join(_line(a, colours[a.role], prefix) for a in event.arguments)
    return (
        f'<div class="ys-event"><div class="ys-type"><b>{escape(event.type)}</b>{trigger}'
        f'<span class="ys-status ys-{status}">{status}</span>{_confidence(event.confidence)}</div>'
        f"<dl>{lines}</dl></div>"
    )


def _line(argument: Argument, colour: str, prefix: str) -> str:
    value, words = shown(argument), written(argument)
    same = argument.value is None or value.replace(" ", "") == words.replace(" ", "")
    notes = [] if same else [escape(words)]
    if argument.page:
        notes.append(f"p.&nbsp;{argument.page:d}")
    if argument.confidence < _DOUBTFUL:
        notes.append(_confidence(argument.confidence))
    unsettled = ' class="ys-unsettled"' if argument.value is None else ""
    return (
        f'<dt><span class="{colour}">{escape(argument.role)}</span></dt>'
        f'<dd><a href="#{prefix}-{argument.start}"{unsettled}>{escape(value)}</a> '
        f"<small>{' · '.join(notes)}</small></dd>"
    )


def _confidence(confidence: float) -> str:
    classes = "ys-score" + " ys-doubtful" * (confidence < _DOUBTFUL)
    return f'<span class="{classes}" title="confidence">{confidence:.2f}</span>'
