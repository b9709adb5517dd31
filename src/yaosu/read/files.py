"""Finding the inputs, choosing each one's reader, and turning what goes wrong into a Failure."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipInfo

from yaosu.document import Document, Failure
from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.archive import member_names, open_zip
from yaosu.read.decode import writable
from yaosu.read.formats import format_of, read_whole
from yaosu.read.lines import read_json, read_json_lines, text_lines
from yaosu.read.rows import Columns
from yaosu.read.sheets import read_csv, read_xlsx

_Items = Iterator[Document | Failure]
_USUAL = Columns()
_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*["}]')
_ENCRYPTED = 0x1


def find_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Each path, with folders replaced by their files in order of name."""
    for path in paths:
        yield from _walk(path, frozenset())


def _walk(path: Path, parents: frozenset[Path]) -> Iterator[Path]:
    try:
        children = sorted(path.iterdir(), key=lambda child: child.name)
    except (OSError, ValueError):
        yield path  # A file, or something whose fault `read_file` will name.
        return
    if (real := path.resolve()) not in parents:
        for child in children:
            # Opening a named pipe would wait for ever.
            if not _is_hidden(child.name) and not child.is_fifo():
                yield from _walk(child, parents | {real})


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def read_file(path: Path, columns: Columns = _USUAL) -> _Items:
    def read(source: str) -> _Items:
        with path.open("rb") as stream:
            if stream.seekable():
                yield from _read(stream, os.fstat(stream.fileno()).st_size, source, columns)
            else:
                yield from _read_live(stream, source, columns)

    return _guarded(str(path), read)


def read_bytes(data: bytes, name: str, columns: Columns = _USUAL) -> _Items:
    """`name` gives the format, the id and the source. It is never opened."""
    return _guarded(name, lambda source: _read(io.BytesIO(data), len(data), source, columns))


def read_stream(stream: IO[bytes], columns: Columns = _USUAL) -> _Items:
    """JSON Lines, each read as it arrives, if the stream starts with an object; else one text."""
    return _guarded("-", lambda source: _read_live(stream, source, columns))


def _name(source: str) -> str:
    return PurePosixPath(source.replace(os.sep, "/")).name or source


def _guarded(source: str, read: Callable[[str], _Items]) -> _Items:
    source = writable(source)
    try:
        empty = True
        for item in read(source):
            empty = False
            yield item
        if empty:
            raise InputError("there is nothing to read in it: no rows and no files")
        return
    except InputError as error:
        cause = str(error)
    except OSError as error:
        cause = f"cannot be read: {error.strerror or error}"
    except Exception as error:  # Each parser has its own errors, and one file must not end a run.
        cause = f"the file is damaged ({type(error).__name__}: {error})"
    yield Failure(_name(source), source, writable(cause))


def _read(
    stream: IO[bytes], size: int, source: str, columns: Columns, *, packed: bool = False
) -> _Items:
    kind = format_of(_name(source), stream.read(1024))
    stream.seek(0)
    if kind == "jsonl":
        yield from read_json_lines(text_lines(stream), source, columns)
    elif kind == "csv":
        yield from (row for _, row in read_csv(stream, source, columns))
    elif kind == "zip":
        if packed:
            raise InputError("an archive inside an archive is not opened; unpack the outer one")
        yield from _read_zip(stream, source, columns)
    else:
        limits.FILE_BYTES.check(size)
        if kind == "xlsx":
            yield from (row for _, row in read_xlsx(stream, source, columns))
        elif kind == "json":
            yield from read_json(stream.read(), source, columns)
        else:
            yield replace(read_whole(kind, stream.read()), id=_name(source), source=source)


def _read_zip(stream: IO[bytes], source: str, columns: Columns) -> _Items:
    with open_zip(stream, limits.ZIP_BYTES) as archive:
        for name, member in member_names(archive):

            def read(inner: str, member: ZipInfo = member) -> _Items:
                if member.flag_bits & _ENCRYPTED:
                    raise InputError("the file is encrypted; unpack the archive with its password")
                limits.FILE_BYTES.check(member.file_size)
                with archive.open(member) as packed:
                    data = packed.read(member.file_size)
                yield from _read(io.BytesIO(data), len(data), inner, columns, packed=True)

            if not any(_is_hidden(part) for part in name.split("/") if part not in (".", "..")):
                yield from _guarded(f"{source}/{name}", read)


def _read_live(stream: IO[bytes], source: str, columns: Columns) -> _Items:
    def lines() -> Iterator[bytes]:
        while line := stream.readline(limits.LINE_BYTES.most + 1):
            limits.LINE_BYTES.check(len(line))
            yield line

    rest, opening = lines(), []
    for line in rest:
        opening.append(line)
        if line.strip():
            break
    if opening and _JSON_OBJECT.match(opening[-1]):
        yield from read_json_lines(chain(opening, rest), source, columns)
        return
    data = b"".join(opening) + stream.read(limits.FILE_BYTES.most + 1)
    limits.FILE_BYTES.check(len(data))
    document = read_whole(format_of("", data[:1024]), data)
    # Windows PowerShell pipes UTF-16, which shows as JSON only once it is decoded.
    if _JSON_OBJECT.match(document.text[:1024].encode()):
        yield from read_json(data, source, columns)
    else:
        yield replace(document, id=_name(source), source=source)
