"""Events as tables in a terminal, printed document by document."""

import io
import re
import shutil
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from yaosu.document import Failure
from yaosu.events import Event, Result
from yaosu.schema import Schema
from yaosu.write.display import byline, shown, written
from yaosu.write.target import emit

# Control characters, marks that reverse the text's direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FILE_WIDTH = 120
# In less room than this, rich drops whole columns; it is better that the terminal wraps lines.
_LEAST_WIDTH = 40


def write(results: Iterable[Result | Failure], schema: Schema, out: BinaryIO) -> None:
    terminal = out.isatty()
    width = max(shutil.get_terminal_size().columns, _LEAST_WIDTH) if terminal else _FILE_WIDTH
    console = Console(file=io.StringIO(), width=width, force_terminal=terminal, force_jupyter=False)
    for result in results:
        with console.capture() as captured:
            for part in _document(result):
                console.print(part)
        emit(out, captured.get() + "\n")


def _text(text: str, style: str = "") -> Text:
    """`Text` is never read as markup, and what a terminal would obey is spelled out."""
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text), style, overflow="fold")


def _document(result: Result | Failure) -> Iterator[RenderableType]:
    names = [_text(result.id, "bold")] if result.id else []
    if result.source and result.source != result.id:
        names.append(_text(result.source, "dim"))
    if names:
        yield Text("  ").join(names)
    if isinstance(result, Failure):
        yield _text(f"error: {result.error}", "red")
        return
    for line in filter(None, (result.meta.get("title"), " · ".join(byline(result)))):
        yield _text(str(line), "dim")
    if not result.events:
        yield _text("no events", "dim")
    for event in result.events:
        yield _heading(event)
        if event.arguments:
            yield _arguments(event)


def _heading(event: Event) -> Text:
    parts = [
        _text(event.type, "bold cyan"),
        _text(event.status, "green" if event.status == "done" else "yellow"),
        _text(f"confidence {event.confidence:.2f}", "dim"),
    ]
    if event.trigger:
        parts.append(_text(f"trigger {event.trigger.text}", "dim"))
    return Text("  ").join(parts)


def _arguments(event: Event) -> Table:
    paged = any(argument.page for argument in event.arguments)
    headers = ["role", "value", "as written", *["page"] * paged]
    columns = [Column(header, overflow="fold") for header in headers]
    table = Table(*columns, box=box.ROUNDED, border_style="dim", header_style="dim")
    for argument in event.arguments:
        cells = [_text(argument.role), _text(shown(argument), "bold"), _text(written(argument))]
        table.add_row(*cells, *[_text(str(argument.page or ""))] * paged)
    return table
