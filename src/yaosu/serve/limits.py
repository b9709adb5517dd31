"""How large a request may be, and how many may wait. docs/service.md lists the same numbers."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

UPLOAD_BYTES = 200_000_000
JSON_BYTES = 32_000_000
FILES = 1_000
DOCUMENTS = 10_000
CHARACTERS = 20_000_000
SILENT_SECONDS = 30

SHORT_BYTES = 16_000
SHORT_PLACES = 128
LONG_PLACES = 24


def is_upload(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")


def stated_size(headers: Headers) -> int | None:
    size = headers.get("content-length", "")
    return int(size) if size.isdecimal() and "transfer-encoding" not in headers else None


def check(count: int, most: int, unit: str) -> None:
    if count > most:
        raise HTTPException(
            413, f"over the limit of {most:,} {unit} in a request; split it, or use `yaosu extract`"
        )


def check_body(headers: Headers, size: int) -> None:
    if is_upload(headers):
        check(size, UPLOAD_BYTES, "bytes of files")
    else:
        check(size, JSON_BYTES, "bytes of JSON")
