"""Texts and files to time and score."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from yaosu.batch.crew import read_apart
from yaosu.document import Document
from yaosu.evaluate.run import load_gold
from yaosu.labels.example import Example
from yaosu.read import split_file
from yaosu.schema import builtin_schema

PDF_FOLDERS = ("pledge", "szse", "hkex")


def fewfc_files(data: Path, split: str) -> list[Path]:
    return [data / f"fewfc/full/{split}_{half}.jsonl" for half in ("base", "trans")]


def fewfc_gold(data: Path, split: str) -> list[Example]:
    return [e for path in fewfc_files(data, split) for e in load_gold(path, builtin_schema())]


def contents(*files: Path) -> list[str]:
    """The distinct texts of files in the contests' formats."""
    lines = (line for file in files for line in file.read_text("utf-8").split("\n") if line)
    return list(dict.fromkeys(json.loads(line)["content"] for line in lines))


def typed(paths: Iterable[Path]) -> Iterator[Path]:
    """The PDFs that need no OCR."""
    return (
        path.absolute()
        for path in paths
        for read in read_apart(split_file(path))
        if isinstance(read, Document) and not read.meta["ocr"] and "unread_pages" not in read.meta
    )
