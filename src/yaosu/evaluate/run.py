"""Gold files scored against a model or a file of predictions."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from yaosu.batch.crew import read_apart
from yaosu.document import Document, Failure
from yaosu.errors import InputError
from yaosu.evaluate.report import Report
from yaosu.events import Argument, Result
from yaosu.extractor import Extractor
from yaosu.labels.example import TRIGGER, Example, Format, Label, Record
from yaosu.labels.load import every_role, load_examples
from yaosu.read import find_files, split_file
from yaosu.read.decode import decode
from yaosu.schema import Role, Schema
from yaosu.write.lines import contest_string


def load_gold(path: Path, schema: Schema) -> list[Example]:
    return [_counted(e, schema) if e.format == "types" else e for e in load_examples(path, schema)]


def _counted(example: Example, schema: Schema) -> Example:
    """Any event is an alarm in news. In a file, only the announcement data sets' types are."""
    in_file = example.document.source == example.document.id
    roles = every_role(schema)
    return replace(
        example, labelled={t.name: roles[t.name] for t in schema if t.names or not in_file}
    )


def with_texts(gold: Sequence[Example], inputs: Sequence[Path]) -> list[Example]:
    """Give the items that only name a file or an id their documents, found among `inputs`."""
    wanted = {Path(e.document.id).name for e in gold if not e.inline}
    found: dict[str, Document] = {}
    files = sorted(find_files(inputs), key=lambda path: path.name not in wanted) if wanted else []
    for path in files:
        if len(found) < len(wanted):
            for document in read_apart(split_file(path)):
                if document.id in wanted:
                    if isinstance(document, Failure):
                        raise InputError(f"{document.source}: {document.error}")
                    found.setdefault(document.id, document)
    if missing := sorted(wanted - set(found)):
        raise InputError(
            f"{len(missing)} labelled items have no text, such as {missing[0]!r}. "
            "Give --inputs with the folder or file that holds them."
        )
    return [e if e.inline else replace(e, document=found[Path(e.document.id).name]) for e in gold]


def score_model(extractor: Extractor, gold: Iterable[Example]) -> Report:
    """Each example is asked for the types that it labels, as if `--types` named them."""
    report = Report(extractor.schema)
    for types, run in groupby(gold, key=lambda example: set(example.labelled)):
        examples, known = list(run), [name for name in types if name in extractor.schema]
        results = extractor.extract_many((e.document for e in examples), types=known)
        for example, result in zip(examples, results, strict=True):
            if isinstance(result, Failure):
                raise InputError(f"{result.source}: {result.error}")
            report.add(example, list(records_from(result, example.format, extractor.schema)))
    return report


def load_predictions(path: Path, schema: Schema) -> dict[str, Result | Example]:
    """By id: our own output lines whole, since they hold values and status; others as labels."""
    examples = load_examples(path, schema)
    # Labels in our own format may leave out what an output line always has.
    with suppress(KeyError, TypeError, ValueError):
        if examples[0].format == "yaosu":
            lines = map(json.loads, filter(str.strip, decode(path.read_bytes()).split("\n")))
            return {str(one["id"]): Result.from_dict(one) for one in lines if "error" not in one}
    return {example.document.id: example for example in examples}


def score_predictions(
    predicted: Mapping[str, Result | Example], gold: Sequence[Example], schema: Schema
) -> Report:
    """An item without a prediction counts as one with no events."""
    report = Report(schema)
    found = [predicted.get(e.document.id) or predicted.get(Path(e.document.id).name) for e in gold]
    if not any(found):
        raise InputError(
            f"no prediction has the id of a gold item, such as {gold[0].document.id!r}"
        )
    for example, prediction in zip(gold, found, strict=True):
        if isinstance(prediction, Result):
            report.add(example, list(records_from(prediction, example.format, schema)))
        else:
            report.add(example, prediction.records if prediction else ())
    return report


def records_from(result: Result, format: Format, schema: Schema) -> Iterator[Record]:
    """A result's events, spelled as a gold file of this format spells them."""
    for event in result.events:
        if event.type not in schema:
            continue
        kind = schema[event.type]
        if event.status == "done" or format in ("fewfc", "yaosu", "sheet", "types"):
            labels = [_label(a, kind.role(a.role), format) for a in event.arguments]
            if event.trigger:
                span = event.trigger.start, event.trigger.end
                labels.insert(0, Label(TRIGGER, event.trigger.text, span))
            yield Record(event.type, tuple(label for label in labels if label.text))


def _label(argument: Argument, role: Role, format: Format) -> Label:
    if format == "values":
        return Label(role.name, "" if argument.value is None else str(argument.value))
    if format in ("ccks", "chfinann"):
        return Label(role.name, contest_string(argument, role))
    return Label(role.name, argument.text, (argument.start, argument.end))
