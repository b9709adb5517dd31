"""PDF: each page's characters and lines, from its text layer or OCR, become one flow of text."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import pypdfium2 as pdfium

from yaosu.document import Document
from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.blocks import compose
from yaosu.read.pdf.flow import flow
from yaosu.read.pdf.grid import Placed, find_tables
from yaosu.read.pdf.layer import Layer, read_layer
from yaosu.read.pdf.margins import Page, strip_margins
from yaosu.read.pdf.page import Line, Sheet, find_lines

_FEW_CHARACTERS = 60  # A scan may carry a typed header and page number.
_A_FILING = 300  # Fewer typed characters than this are only a cover for the scans.


def read_pdf(data: bytes, beat: Callable[[], None]) -> Document:
    """PDFium must not be entered twice, even for different files: call this from one thread."""
    pages, scans, characters = [], [], 0
    with closing(_open(data)) as pdf:
        limits.PAGES.check(len(pdf))
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                layer = read_layer(page)
            limits.CHARACTERS.check(characters := characters + len(layer.sheet.glyphs))
            if _is_scan(layer):
                scans.append(index)
            pages.append(_lay_out(layer.sheet, index + 1))
            beat()
        meta = _read_scans(pdf, scans, pages, characters, beat)
    heights = [page.bottom - page.top for page in pages]
    return replace(compose(flow(strip_margins(pages), heights)), meta=meta)


def _open(data: bytes) -> pdfium.PdfDocument:
    # PDFium would repair a cut file and return some of its pages as if they were all.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-2048:]:
        raise InputError("the PDF is truncated; download it again")
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted; save a copy without the password") from error
        raise InputError("the PDF is damaged; download it again") from error


def _is_scan(layer: Layer) -> bool:
    count = len(layer.sheet.glyphs)
    return layer.garbled or (count < _FEW_CHARACTERS and layer.pictured > (0.25 if count else 0.05))


def _read_scans(
    pdf: pdfium.PdfDocument,
    scans: list[int],
    pages: list[Page],
    characters: int,
    beat: Callable[[], None],
) -> dict[str, Any]:
    """Replace the scanned `pages` with what OCR reads, and say so for `meta`."""
    if not scans:
        return {"ocr": False}
    if not find_spec("rapidocr"):
        # Issuers scan the page that bears their seal, and that should not cost the user the rest.
        if scans[0] > 0 and len(scans) * 2 <= len(pages) and characters >= _A_FILING:
            return {"ocr": False, "unread_pages": [index + 1 for index in scans]}
        raise InputError(
            f"page {scans[0] + 1} is a scan or has no usable text layer; "
            'to read it, run in a clone of yaosu: pip install ".[ocr]"'
        )
    limits.SCANNED_PAGES.check(len(scans))
    from yaosu.read.pdf.ocr import read_scan, render

    used = False
    for index in scans:
        with closing(pdf[index]) as page:
            image = render(page)
        if (sheet := read_scan(image)).glyphs:
            pages[index], used = _lay_out(sheet, index + 1), True
        beat()
    return {"ocr": used}


def _lay_out(sheet: Sheet, number: int) -> Page:
    tables, free = find_tables(sheet, number)
    items: list[Line | Placed] = [*tables, *find_lines(free, number)]
    return Page(sheet.top, sheet.bottom, sorted(items, key=lambda item: item.middle))
