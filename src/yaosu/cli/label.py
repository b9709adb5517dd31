"""`yaosu label`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import yaosu
from yaosu.cli.inputs import files_in
from yaosu.cli.options import Column, Models, Types
from yaosu.document import Failure
from yaosu.errors import UsageError
from yaosu.read import Columns


def label(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Unlabelled files or folders.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The training file, as JSON Lines.")
    ],
    model: Models = None,
    types: Types = None,
    column: Column = None,
    voted: Annotated[
        bool, Option("--voted", help="Keep every text, with the events that win the vote.")
    ] = False,
) -> None:
    """Make training data of the texts on which several models agree."""
    from yaosu.batch.crew import read_apart
    from yaosu.batch.items import pieces_of
    from yaosu.labels.pseudo import agreed_line
    from yaosu.threads import ordered_map, usable_cores
    from yaosu.write.lines import write_json
    from yaosu.write.tally import say

    members = [yaosu.load(model)] if voted or not model else [yaosu.load(one) for one in model]
    chosen = [
        name
        for name in members[0].schema.select(types)
        if types or all(name in member.schema for member in members)
    ]
    if not chosen:
        raise UsageError("these models have no event type in common, so they cannot agree")
    files = files_in(inputs, output)
    answers: Iterator[Failure | dict[str, Any] | None] = ordered_map(
        lambda one: one if isinstance(one, Failure) else agreed_line(members, chosen, one),
        read_apart(pieces_of(files, Columns(column))),
        usable_cores(),
    )
    counts: Counter[str] = Counter()

    def lines() -> Iterator[dict[str, Any]]:
        for answer in answers:
            if isinstance(answer, Failure):
                counts["failed"] += 1
                say(f"{answer.source}: {answer.error}")
                continue
            counts["read"] += 1
            if answer:
                counts.update(kept=1, eventful=bool(answer["events"]))
                yield answer

    write_json(output, lines())
    say(f"kept {counts['kept']:,} of {counts['read']:,} texts, {counts['eventful']:,} with events")
    raise Exit(1 if counts["failed"] else 0)
