"""`yaosu evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import yaosu
from yaosu.cli.options import Models
from yaosu.errors import UsageError


def evaluate(
    gold: Annotated[list[Path], Argument(metavar="GOLD...", help="Labelled files, scored as one.")],
    model: Models = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Score this output of `extract`, not a model.")
    ] = None,
    inputs: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Where the documents are, if the gold file only names them."),
    ] = None,
    errors: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write each missed and extra value, as JSON Lines."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a model, or a file of predictions, against labels."""
    from yaosu.evaluate import run
    from yaosu.evaluate.show import show_errors, show_scores
    from yaosu.model.folder import joint_schema, open_folders
    from yaosu.write.lines import write_json

    schema = joint_schema(open_folders(model))
    if errors and errors.resolve() in [path.resolve() for path in (*gold, predictions) if path]:
        raise UsageError(f"{errors} is both input and output. Choose another name for --errors.")
    examples = [example for path in gold for example in run.load_gold(path, schema)]
    if predictions:
        report = run.score_predictions(run.load_predictions(predictions, schema), examples, schema)
    else:
        examples = run.with_texts(examples, inputs or sorted({path.parent for path in gold}))
        report = run.score_model(yaosu.load(model), examples)
    if errors:
        write_json(errors, report.errors)
    if as_json:
        print(json.dumps(report.to_dict(), ensure_ascii=False))
    else:
        show_scores(report)
        show_errors(report)
