"""Finding the inputs, and splitting each into rows that are read and files that are not yet."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO
from zipfile import ZipInfo

from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.archive import member_names, open_zip
from yaosu.read.decode import decode
from yaosu.read.formats import format_of
from yaosu.read.lines import read_json, read_json_lines, text_lines
from yaosu.read.rows import Columns
from yaosu.read.sheets import read_csv
from yaosu.read.unread import Piece, Unread, guarded, name_of

_Items = Iterator[Piece]
_USUAL = Columns()
_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*["}]')
_ENCRYPTED = 0x1


def find_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Each path, with folders replaced by their files in order of name."""
    for path in paths:
        yield from _walk(path, frozenset())


def _walk(path: Path, parents: frozenset[Path]) -> Iterator[Path]:
    try:
        names = sorted(os.listdir(path))  # noqa: PTH208 (a million names take less room than paths)
    except (OSError, ValueError):
        yield path  # A file, or something whose fault `split_file` will name.
        return
    if (real := path.resolve()) not in parents:
        for name in names:
            # Opening a named pipe would wait for ever.
            if not _is_hidden(name) and not (path / name).is_fifo():
                yield from _walk(path / name, parents | {real})


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def split_file(path: Path, columns: Columns = _USUAL) -> _Items:
    def read(source: str) -> _Items:
        with path.open("rb") as stream:
            if stream.seekable():
                # A name such as /dev/stdin means something else in another process.
                place = path.absolute() if path.suffix else None
                yield from _read(stream, os.fstat(stream.fileno()).st_size, source, columns, place)
            else:
                yield from _read_live(stream, source, columns)

    return guarded(str(path), read)


def split_bytes(data: bytes, name: str, columns: Columns = _USUAL) -> _Items:
    """`name` gives the format, the id and the source. It is never opened."""
    return guarded(name, lambda source: _read(io.BytesIO(data), len(data), source, columns))


def split_stream(stream: IO[bytes], columns: Columns = _USUAL) -> _Items:
    """JSON Lines, each read as it arrives, if the stream starts with an object; else one text."""
    return guarded("-", lambda source: _read_live(stream, source, columns))


def _read(
    stream: IO[bytes],
    size: int,
    source: str,
    columns: Columns,
    path: Path | None = None,
    *,
    packed: bool = False,
) -> _Items:
    kind = format_of(name_of(source), stream.read(1024))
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
        if kind != "parquet":
            limits.FILE_BYTES.check(size)
        if kind == "json":
            yield from read_json(stream.read(), source, columns)
        else:
            yield Unread(source, kind, path or stream.read(), size, columns)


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
                yield from guarded(f"{source}/{name}", read)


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
    kind = format_of("", data[:1024])
    # Windows PowerShell pipes UTF-16, which shows as JSON only once it is decoded.
    if kind == "text" and _JSON_OBJECT.match(decode(data)[:1024].encode()):
        yield from read_json(data, source, columns)
    else:
        yield Unread(source, kind, data, len(data), columns)
