"""`yaosu schema`."""

import json
from typing import Annotated

from typer import Option

from yaosu.cli.options import Models, Types
from yaosu.model.folder import joint_schema, open_folders

_FAMILIES = {
    "sentence": "one event a trigger",
    "one": "one record a document",
    "many": "one record a count",
}


def schema(
    model: Models = None,
    types: Types = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """List the event types that a model knows, with their roles."""
    shown = joint_schema(open_folders(model)).only(types)
    if as_json:
        print(json.dumps(shown.to_dict(), ensure_ascii=False))
        return
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, highlight=False)
    for kind in shown:
        console.print(f"{kind.name}  {kind.label}  ({_FAMILIES[kind.family]})", style="bold")
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        for role in kind.roles:
            table.add_row(role.name, role.kind, role.label)
        console.print(table, "")
