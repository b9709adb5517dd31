"""Scanned pages: RapidOCR finds the characters, and OpenCV the tables' lines."""

import math
import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from yaosu.read.pdf.page import Glyph, Rule, Sheet

_PIXELS = 1600  # On the page's longer side.
_SCALE = _PIXELS / 842  # Pixels to a point. Scans state any size, so each is taken for A4.
_SURE = 0.9
_Image = NDArray[Any]


@dataclass(frozen=True)
class _Found:
    """A line of text: its corners clockwise from the top left, and each character's middle."""

    text: str
    score: float
    corners: NDArray[Any]
    middles: list[tuple[float, float]]


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapidocr

    # Given no path, RapidOCR may download a model. Those in its wheel are enough.
    models = Path(rapidocr.__file__).with_name("models")
    paths = {
        f"{part}.model_path": str(max(models.glob(f"*_{part.lower()}_*.onnx")))
        for part in ("Det", "Cls", "Rec")
    }
    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,
        "Global.text_score": 0.0,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return rapidocr.RapidOCR(params=paths | settings)


def _recognise(image: _Image) -> list[_Found]:
    result = _engine()(image, return_word_box=True, return_single_char_box=True)
    if not getattr(result, "txts", None):
        return []
    return [
        _Found(
            text, score, np.asarray(corners, float), [tuple(np.mean(c[2], axis=0)) for c in chars]
        )
        for text, score, corners, chars in zip(
            result.txts, result.scores, result.boxes, result.word_results, strict=True
        )
    ]


def render(page: pdfium.PdfPage) -> _Image:
    with closing(page.render(scale=_PIXELS / max(page.get_size()))) as bitmap:
        return np.array(bitmap.to_numpy()[:, :, :3])


def read_scan(image: _Image) -> Sheet:
    image, lines = _upright(_without_seals(image))
    lines = [line for line in lines if line.score > 0.5]
    slopes = [_slope(line) for line in lines if len(line.text) > 8]
    skew = median(slopes) if slopes else 0.0
    # What is left of a seal's lettering runs in a circle.
    level = [line for line in lines if len(line.text) < 3 or abs(_slope(line) - skew) < 0.15]
    glyphs = [glyph for line in level for glyph in _glyphs(line, skew)]
    return Sheet(0, image.shape[0] / _SCALE, glyphs, *_rules(image, skew))


def _without_seals(image: _Image) -> _Image:
    """A red seal over the signature hides the date. In the red channel it is all but white.

    Only roundish patches of red are treated so, because a letterhead or a figure may be red too.
    """
    import cv2

    red = image[:, :, 2]  # PDFium renders blue, green, red.
    reddish = (red.astype(np.int16) - image[:, :, 1] > 40).astype(np.uint8)
    patches = cv2.connectedComponentsWithStats(cv2.dilate(reddish, np.ones((9, 9), np.uint8)))[2]
    for x, y, width, height, _ in patches[1:].tolist():
        if min(width, height) > 60 * _SCALE and 0.6 < width / height < 1.7:
            patch = red[y : y + height, x : x + width].astype(np.float32)
            lightened = np.clip((patch - 60) * 255 / 120, 0, 255)
            image[y : y + height, x : x + width] = lightened[:, :, None]
    return image


def _upright(image: _Image) -> tuple[_Image, list[_Found]]:
    """The turn of the page that reads best. An upright page is read once."""
    lines = _recognise(image)
    tall = sum(len(line.text) for line in lines if _is_tall(line))
    # RapidOCR turns a tall line to the left before it reads it, so that turn has had its trial.
    turns = 1 if tall * 2 > sum(len(line.text) for line in lines) else 0
    if lines and _sureness(lines) < _SURE:
        other = np.ascontiguousarray(np.rot90(image, turns + 2))
        if _sureness(other_lines := _recognise(other)) > _sureness(lines):
            return other, other_lines
    if turns:
        image = np.ascontiguousarray(np.rot90(image))
        lines = _recognise(image)
    return image, lines


def _is_tall(line: _Found) -> bool:
    width, height = np.ptp(line.corners, axis=0)
    return bool(height > 1.5 * width)


def _sureness(lines: list[_Found]) -> float:
    return sum(line.score * len(line.text) for line in lines) / max(
        1, sum(len(line.text) for line in lines)
    )


def _slope(line: _Found) -> float:
    across, down = line.corners[1] - line.corners[0]
    return math.atan2(down, across)


def _level(x: float, y: float, skew: float) -> tuple[float, float]:
    cos, sin = math.cos(skew) / _SCALE, math.sin(skew) / _SCALE
    return x * cos + y * sin, y * cos - x * sin


def _glyphs(line: _Found, skew: float) -> Iterator[Glyph]:
    """Characters are placed one by one, because OCR may run a line across two cells."""
    corners = [_level(x, y, skew) for x, y in line.corners]
    middle = sum(y for _, y in corners) / 4
    size = 0.7 * math.dist(corners[0], corners[3])
    chars = [(c, b == " ") for b, c in zip(" " + line.text, line.text, strict=False) if c != " "]
    xs = sorted(_level(x, y, skew)[0] for x, y in line.middles)
    if len(xs) != len(chars):
        xs = list(np.linspace(corners[0][0], corners[1][0], 2 * len(chars) + 1)[1::2])
    # Each character reaches to its neighbours, so that only a space leaves a gap.
    edges = (
        [xs[0] - size / 2, *((a + b) / 2 for a, b in pairwise(xs)), xs[-1] + size / 2] if xs else []
    )
    for (char, spaced), (left, right) in zip(chars, pairwise(edges), strict=True):
        yield Glyph(char, left + spaced * size / 5, right, middle, size, spaced)


def _rules(image: _Image, skew: float) -> tuple[list[Rule], list[Rule]]:
    """Straight runs of ink, in figures too wide to be a character or a signature."""
    import cv2

    cos, sin = math.cos(skew), math.sin(skew)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0]])
    height, width = image.shape[:2]
    grey = cv2.warpAffine(image[:, :, 2].copy(), turn, (width, height), borderValue=(255,))
    ink = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 20
    )

    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    ink = ink * (stats[:, cv2.CC_STAT_WIDTH] > 150 * _SCALE)[labels.astype(np.intp)]

    def along(pixels: _Image) -> list[Rule]:
        runs = cv2.morphologyEx(pixels, cv2.MORPH_OPEN, np.ones((1, round(16 * _SCALE)), np.uint8))
        boxes = cv2.connectedComponentsWithStats(runs)[2][1:, :4] / _SCALE
        return [Rule(y + h / 2, x, x + w) for x, y, w, h in boxes.tolist() if h < 6]

    return along(ink), along(np.ascontiguousarray(ink.T))
