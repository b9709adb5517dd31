"""Which format a file has, and the readers of those that hold one document."""

import io
from collections.abc import Callable
from pathlib import PurePosixPath

from yaosu.document import Document
from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.decode import decode

_FORMATS = {
    "txt": "text", "text": "text", "md": "markdown", "markdown": "markdown",
    "jsonl": "jsonl", "ndjson": "jsonl", "json": "json", "csv": "csv", "tsv": "csv", "xlsx": "xlsx",
    "html": "html", "htm": "html", "shtml": "html", "xhtml": "html",
    "docx": "docx", "pdf": "pdf", "zip": "zip", "parquet": "parquet",
}  # fmt: skip
_SAVE_AS = {"doc": "docx", "wps": "docx", "rtf": "docx", "xls": "xlsx", "et": "xlsx"}
_PDF, _ZIP, _OLD_OFFICE = "a PDF", "a zip or Office file", "an encrypted or old-style Office file"
_PARQUET = "a Parquet file"
_SIGNATURES = {
    b"%PDF-": _PDF,
    b"PK\3\4": _ZIP,
    b"PK\5\6": _ZIP,
    b"\xd0\xcf\x11\xe0": _OLD_OFFICE,
    b"PAR1": _PARQUET,
}
_BINARY = {
    "pdf": ("a PDF", _PDF),
    "docx": ("a Word file", _ZIP),
    "xlsx": ("an Excel file", _ZIP),
    "zip": ("a zip archive", _ZIP),
    "parquet": (_PARQUET, _PARQUET),
}


def format_of(name: str, head: bytes) -> str:
    """The format that the extension names, once the first bytes agree. A stream has no name."""
    content = next((what for mark, what in _SIGNATURES.items() if head.startswith(mark)), None)
    extension = PurePosixPath(name).suffix[1:].lower()
    kind = _FORMATS.get(extension) if extension else "pdf" if content == _PDF else "text"
    if kind is None:
        advice = (
            f"save it as .{_SAVE_AS[extension]}"
            if extension in _SAVE_AS
            else ("use PDF, HTML, DOCX, TXT, Markdown, JSON Lines, CSV, xlsx, Parquet or zip")
        )
        raise InputError(f"unsupported file type .{extension}; {advice}")
    expected, signature = _BINARY.get(kind, ("text", None))
    if not head:
        raise InputError(f"not {expected}: the file is empty" if signature else "the file is empty")
    if content == signature or (kind == "pdf" and b"%PDF-" in head):
        return kind
    if content == _OLD_OFFICE and signature == _ZIP:
        raise InputError(f"it is {content}; save it as .{extension} without a password")
    if not content and head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        content = "a web page"
    cause = f"it is {content}" if content else "it does not start as one"
    raise InputError(f"not {expected}: {cause}; check its extension, or download it again")


def read_whole(kind: str, data: bytes, beat: Callable[[], None]) -> Document:
    """Each reader is imported when its format is met, which keeps start-up short."""
    if kind == "pdf":
        from yaosu.read.pdf import read_pdf

        document = read_pdf(data, beat)
    elif kind == "docx":
        from yaosu.read.docx import read_docx

        document = read_docx(io.BytesIO(data))
    elif kind == "html":
        from yaosu.read.html import read_html

        limits.MARKUP_BYTES.check(len(data))
        document = read_html(decode(data))
    elif kind == "markdown":
        from yaosu.read.markdown import read_markdown

        document = read_markdown(decode(data))
    else:
        document = Document(decode(data))
    limits.CHARACTERS.check(len(document.text))
    if not document.text.strip():
        raise InputError("the file holds no text")
    return document
