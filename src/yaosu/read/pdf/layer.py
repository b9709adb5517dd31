"""A page's own characters, lines and pictures, through PDFium."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_float, c_int, c_uint
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from yaosu.read import limits
from yaosu.read.pdf.page import Glyph, Rule, Sheet

_THIN = 3.0
_NO_WIDTH = 0.01
_SAMPLE_STEP = 5
_Rect = tuple[float, float, float, float]


@dataclass(frozen=True)
class Layer:
    """`pictured` is the share of the page under pictures, or 1 if its text is drawn as shapes."""

    sheet: Sheet
    pictured: float
    garbled: bool


def read_layer(page: pdfium.PdfPage) -> Layer:
    drawn = []
    for count, (kind, handle, matrix) in enumerate(_objects(page, pdfium.PdfMatrix())):
        limits.PAGE_OBJECTS.check(count)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            _give_width(handle)
        else:
            drawn.append((kind, handle, matrix))
    with closing(page.get_textpage()) as text:
        glyphs, upright = _glyphs(text)
        garbled = _is_garbled(text, glyphs)
    left, top, right, bottom = upright.on_rect(*page.get_bbox())
    pictured, curves = 0.0, 0
    shapes: list[tuple[_Rect, tuple[int, ...]]] = []
    for kind, handle, own in drawn:
        matrix = own.multiply(upright)
        x0, y0, x1, y1 = bounds = _bounds(handle, matrix)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += (x1 - x0) * (y1 - y0) / max(1, (right - left) * (bottom - top))
            if min(x1 - x0, y1 - y0) < _THIN:
                shapes.append((bounds, (0, 0, 0)))
        else:
            curves += (segments := raw.FPDFPath_CountSegments(handle)) * (segments > 10)
            shapes += _shapes(handle, matrix, bounds, segments)
    sheet = Sheet(top, bottom, () if garbled else glyphs, *_rules(shapes))
    return Layer(sheet, 1.0 if curves > 2000 else pictured, garbled)


def _give_width(handle: Any) -> None:
    """PDFium leaves out text of no width, such as a character whose font is neither embedded nor
    installed. Outlined text has a width, and any transform makes PDFium measure it again."""
    if raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(handle)):
        return
    left, right, unused = c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, left, unused, right, unused)
    if right.value - left.value < _NO_WIDTH:
        raw.FPDFTextObj_SetTextRenderMode(handle, raw.FPDF_TEXTRENDERMODE_STROKE)
        raw.FPDFPageObj_SetStrokeWidth(handle, 1)
        raw.FPDFPageObj_Transform(handle, 1, 0, 0, 1, 0, 0)


def _is_garbled(text: pdfium.PdfTextPage, glyphs: list[Glyph]) -> bool:
    """A font without a map to Unicode gives private characters, or its glyphs' numbers."""
    unmapped = _SAMPLE_STEP * sum(
        raw.FPDFText_HasUnicodeMapError(text.raw, index) == 1
        and raw.FPDFText_GetUnicode(text.raw, index) > 0x7F
        for index in range(0, text.count_chars(), _SAMPLE_STEP)
    )
    private = sum(unicodedata.category(g.char) in ("Co", "Cc", "Cn") for g in glyphs)
    return bool(max(unmapped, private) > max(10, 0.3 * len(glyphs)))


def _glyphs(text: pdfium.PdfTextPage) -> tuple[list[Glyph], pdfium.PdfMatrix]:
    """The page's characters, and the matrix that turns most of them upright."""
    handle, count = text.raw, text.count_chars()
    limits.PAGE_OBJECTS.check(count)
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    found, spaced, high = [], False, 0
    for index in range(count):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high = code
            continue
        if 0xDC00 <= code < 0xE000:
            code = 0x10000 + ((high & 0x3FF) << 10) + (code & 0x3FF)
        # PDFium reports a hyphen at the end of a line as code 2.
        char = "-" if code == 2 else chr(code) if code < 0x110000 else "\ufffd"
        if char.isspace():
            spaced = True
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if abs(turns - round(turns)) > 0.1:
            continue  # A watermark or a seal, which would fall into the middle of sentences.
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.a, matrix.b)
        corners = (box.left, box.bottom, box.right, box.top)
        found.append((char, corners, x.value, y.value, size, spaced, round(turns) % 4))
        spaced = False

    turn = Counter(item[-1] for item in found).most_common(1)[0][0] if found else 0
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turn]
    glyphs = []
    for char, (x0, y0, x1, y1), at_x, at_y, size, spaced, _ in found:
        start, end = x0 * cos + y0 * sin, x1 * cos + y1 * sin
        # Fonts lie about their height, so the line is taken from the baseline and the font size.
        size = size if size > 2 else max(1.0, abs((x1 - x0) * sin - (y1 - y0) * cos))
        middle = at_x * sin - at_y * cos - 0.35 * size
        glyphs.append(Glyph(char, min(start, end), max(start, end), middle, size, spaced))
    return glyphs, pdfium.PdfMatrix(cos, sin, sin, -cos, 0, 0)


def _objects(
    parent: Any, matrix: pdfium.PdfMatrix, *, form: bool = False
) -> Iterator[tuple[int, Any, pdfium.PdfMatrix]]:
    count = raw.FPDFFormObj_CountObjects if form else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if form else raw.FPDFPage_GetObject
    parent = parent if form else parent.raw
    for index in range(count(parent)):
        handle = get(parent, index)
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _objects(handle, _own_matrix(handle).multiply(matrix), form=True)
        elif kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield kind, handle, matrix


def _own_matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, matrix: pdfium.PdfMatrix) -> _Rect:
    x0, y0, x1, y1 = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, x0, y0, x1, y1)
    return _around([matrix.on_point(x0.value, y0.value), matrix.on_point(x1.value, y1.value)])


def _around(points: list[tuple[float, float]]) -> _Rect:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _shapes(
    handle: Any, matrix: pdfium.PdfMatrix, bounds: _Rect, segments: int
) -> list[tuple[_Rect, tuple[int, ...]]]:
    """The boxes that a path paints, with their colour: its strokes, or its filled parts."""
    fill, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(handle, fill, stroked)
    channels = c_uint(), c_uint(), c_uint(), c_uint()
    (raw.FPDFPageObj_GetStrokeColor if stroked else raw.FPDFPageObj_GetFillColor)(handle, *channels)
    *colour, alpha = (channel.value for channel in channels)
    if not alpha or not (fill or stroked):
        return []
    if segments <= 5 and not stroked:
        return [(bounds, tuple(colour))]
    matrix = _own_matrix(handle).multiply(matrix)
    parts: list[list[tuple[float, float]]] = []
    x, y = c_float(), c_float()
    for index in range(segments):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not parts or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            parts.append([])
        parts[-1].append(matrix.on_point(x.value, y.value))
    if stroked:
        parts = [part[at : at + 2] for part in parts for at in range(len(part) - 1)]
    return [(_around(part), tuple(colour)) for part in parts]


def _rules(shapes: list[tuple[_Rect, tuple[int, ...]]]) -> tuple[list[Rule], list[Rule]]:
    """Thin shapes are rules, unless they have the colour of the paper or of some shading.

    Word shades a cell with a box for each line of text and slivers for the margins.
    """
    shading = {
        c for (x0, y0, x1, y1), c in shapes if min(x1 - x0, y1 - y0) > _THIN and max(c) > 100
    }
    across, down = [], []
    for (x0, y0, x1, y1), colour in shapes:
        if min(x1 - x0, y1 - y0) > _THIN or colour in shading or min(colour) > 245:
            continue
        if x1 - x0 >= y1 - y0:
            across.append(Rule((y0 + y1) / 2, x0, x1))
        else:
            down.append(Rule((x0 + x1) / 2, y0, y1))
    return across, down
