"""Texts and files to time."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from yaosu.batch.crew import read_apart
from yaosu.document import Document
from yaosu.read import split_file

PDF_FOLDERS = ("pledge", "szse", "hkex")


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
