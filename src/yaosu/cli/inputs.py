"""The files that a command's INPUT arguments stand for."""

from collections.abc import Iterator
from pathlib import Path

from yaosu.errors import UsageError
from yaosu.read import find_files

STDIN = Path("-")


def files_in(inputs: list[Path], output: Path | None) -> Iterator[Path]:
    """An output inside an input folder is not input; one that is named as both is a mistake."""
    target = output and output.resolve()
    for path in inputs:
        if path.resolve() == target and path.is_file():
            raise UsageError(f"{path} is both input and output. Choose another name for -o.")
    found = (file for path in inputs for file in ([path] if path == STDIN else find_files([path])))
    return (path for path in found if target is None or not path.resolve().is_relative_to(target))
