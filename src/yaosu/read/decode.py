"""Bytes to text."""

import io
import re
from typing import IO

from yaosu.errors import InputError

_SAMPLE = 200_002  # Just past the point where chardet cuts, which it does between characters.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
_SURROGATE = re.compile("[\ud800-\udfff]")

NOT_TEXT = "not text in UTF-8, UTF-16, GB18030 or Big5; save it as UTF-8"


def encoding_of(stream: IO[bytes]) -> str:
    import chardet

    # A page may open with a long script, and ASCII alone says nothing of what follows.
    while (data := stream.read(_SAMPLE)).isascii() and data and b"\0" not in data:
        pass
    if b"\0" not in data:
        data = data.lstrip(bytes(range(128)))
    data += stream.read(_SAMPLE)
    found = chardet.detect(
        data, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    if not found["encoding"]:
        raise InputError(NOT_TEXT)
    return found["encoding"]


def decode(data: bytes) -> str:
    try:
        return data.decode(encoding_of(io.BytesIO(data))).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(NOT_TEXT) from error


def writable(text: str) -> str:
    """Lone surrogates, which JSON and file names allow and UTF-8 does not, become U+FFFD."""
    return _SURROGATE.sub("\ufffd", text)
