"""Time and memory as the input grows: python -m benchmarks.scale DATA [CASE...]."""

import json
import random
import sys
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from benchmarks.command import run_extract
from benchmarks.inputs import PDF_FOLDERS, contents, typed


def _shuffled(*files: Path) -> list[str]:
    texts = contents(*files)
    return random.Random(0).sample(texts, len(texts))


@cache
def _typed_filings(data: Path) -> list[Path]:
    """A fixed sample of the PDFs that need no OCR."""
    paths = sorted(path for name in PDF_FOLDERS for path in (data / "pdf" / name).iterdir())
    return list(islice(typed(random.Random(0).sample(paths, len(paths))), 250))


def sentences(data: Path, count: int, folder: Path) -> None:
    texts = _shuffled(*sorted((data / "fewfc/full").glob("train_*")))[:5000]
    with (folder / "news.jsonl").open("w") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in islice(cycle(texts), count))


def filings(data: Path, count: int, folder: Path) -> None:
    for number, path in enumerate(islice(cycle(_typed_filings(data)), count)):
        (folder / f"{number:06}.pdf").symlink_to(path)


def pages(data: Path, count: int, folder: Path) -> None:
    """One PDF: the same 50 pages of pledge filings, over and over."""
    some, book = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument.new()
    for path in _typed_filings(data):
        if path.parent.name == "pledge" and len(some) < 50:
            some.import_pages(pypdfium2.PdfDocument(path))
    while len(book) < count:
        book.import_pages(some, list(range(50)))
    book.save(folder / "long.pdf")


def characters(data: Path, count: int, folder: Path) -> None:
    """One text: the same 500,000 characters of announcements, over and over."""
    text = "\n".join(_shuffled(data / "ccks2020/train.jsonl"))[:500_000]
    (folder / "long.txt").write_text(text * (count // len(text)), "utf-8")


CASES: dict[Callable[[Path, int, Path], None], int] = {
    sentences: 100_000,
    filings: 5_000,
    pages: 500,
    characters: 5_000_000,
}


def measure(data: Path, names: list[str]) -> None:
    for make, size in CASES.items():
        for count in (size // 10, size) if make.__name__ in names or not names else ():
            with TemporaryDirectory() as given, TemporaryDirectory() as made:
                make(data, count, Path(given))
                run = run_extract(given, "-o", Path(made, "events.jsonl"))
            each = {"ms_each": round(1000 * run["seconds"] / count, 4)}
            print(json.dumps({make.__name__: count} | run | each), flush=True)


if __name__ == "__main__":
    measure(Path(sys.argv[1]), sys.argv[2:])
