"""Extraction on Ray Data, from files to a folder of Parquet files."""

import logging
import os
import pickle
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from yaosu.batch.items import pieces_of
from yaosu.document import Document
from yaosu.errors import UsageError, YaosuError, needs_extra
from yaosu.extractor import Address, Extractor, load_again
from yaosu.read import Columns, Piece
from yaosu.schema import Schema
from yaosu.write import columns as flat
from yaosu.write.parquet import write_with
from yaosu.write.tally import Tally
from yaosu.write.target import describe, send

# A lot is one task and one output file: about half a minute of a core.
_LOT_CHARACTERS = 250_000
_FILE_CHARACTERS = 2_500
_MOST_FILES = _LOT_CHARACTERS // _FILE_CHARACTERS

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"


@dataclass(frozen=True)
class _Order:
    model: Address
    schema: Schema
    columns: Columns
    passed: flat.Columns
    draft: Path


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray started in here listens on loopback, wants a token, and contacts nobody.

    Ray reads these settings when it is first imported.
    """
    settings = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }
    # Ray's API server asks the clouds' metadata addresses where it is, even with statistics off.
    with patch.dict(os.environ, settings), patch("ray._private.node.Node.start_api_server"):
        yield


def run_on_ray(
    extractor: Extractor,
    files: Iterable[Path],
    output: Path,
    schema: Schema,
    columns: Columns,
    address: str | None,
    tally: Tally,
) -> None:
    """`output` appears, whole, only when every file has been read."""
    paths = [path.absolute() for path in files]
    passed, _ = flat.passed_columns(
        extractor.extract_many(paths, types=(), columns=columns, jobs=1)
    )
    with _drafted(output) as draft, _connected(address) as ray:
        order = _Order(extractor.address, schema, columns, passed, draft)
        cores = int(ray.cluster_resources().get("CPU", 1))
        size = max(1, min(_MOST_FILES, len(paths) // (4 * cores)))
        groups = [
            {"group": pickle.dumps((start, paths[start : start + size]))}
            for start in range(0, len(paths) or 1, size)
        ]
        # Tasks, not actors: a lost node's actors wait for a free core, which may never come.
        reports = (
            ray.data.from_items(groups)
            .flat_map(partial(_lots, order))
            .repartition(target_num_rows_per_block=1)
            .map(partial(_extract, order))
        )
        for row in reports.iter_rows():
            report = pickle.loads(row["report"])
            if isinstance(report, YaosuError):
                raise report
            tally.add(*report)
        for unfinished in draft.glob(".*"):
            unfinished.unlink()


@contextmanager
def _drafted(output: Path) -> Iterator[Path]:
    draft = output.absolute().with_name(f".yaosu-{secrets.token_hex(6)}.part")
    try:
        if output.exists() and (output.is_file() or any(output.iterdir())):
            raise UsageError(f"{output} is in use. Give -o a new or empty folder.")
        draft.mkdir()
        yield draft
        if output.exists():
            output.rmdir()
        draft.rename(output)
    except OSError as error:
        raise YaosuError(describe(output, error)) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    with needs_extra("ray"), nullcontext() if address else private_ray():
        import ray.data

        try:
            ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
            raise UsageError(f"cannot reach a Ray cluster at {address}: {error}") from error
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            yield ray
        except ray.exceptions.RayError as error:
            raise YaosuError(f"the run on Ray failed: {error}") from error
        finally:
            ray.shutdown()


def _lots(order: _Order, row: dict[str, Any]) -> Iterator[dict[str, bytes]]:
    """A lot's name depends on the input alone, so a repeated task replaces its own file."""
    start, paths = pickle.loads(row["group"])
    lot: list[Piece] = []
    number = size = 0
    for piece in pieces_of(paths, order.columns):
        if size >= _LOT_CHARACTERS:
            yield {"lot": pickle.dumps((f"part-{start:09}-{number:06}", lot))}
            lot, number, size = [], number + 1, 0
        lot.append(piece)
        size += 1 + len(piece.text) if isinstance(piece, Document) else _FILE_CHARACTERS
    yield {"lot": pickle.dumps((f"part-{start:09}-{number:06}", lot))}


def _extract(order: _Order, row: dict[str, Any]) -> dict[str, bytes]:
    """A worker keeps its model between tasks."""
    name, pieces = pickle.loads(row["lot"])
    remarks: list[str] = []
    tally = Tally(say=remarks.append)
    try:
        if not order.draft.is_dir():
            raise UsageError(f"a node cannot see {order.draft.parent}. Put -o on shared storage.")
        extractor = load_again(order.model)
        results = tally.watch(extractor.extract_many(pieces, types=order.schema.types, jobs=1))
        send(
            order.draft / f"{name}.parquet",
            results,
            partial(write_with, order.passed, order.schema),
        )
    except YaosuError as error:
        return {"report": pickle.dumps(error)}
    return {"report": pickle.dumps((tally.counts, remarks))}
