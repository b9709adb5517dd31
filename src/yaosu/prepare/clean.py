"""The model's copy of a text, with a map from each of its characters back to the original."""

import html
import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import opencc

CELL = "|"
ROW = "¶"

_TAGS = "br|p|div|span|b|i|u|a|em|strong|font|sup|sub|img|table|tbody|thead|tr|td|th|h[1-6]"
_GAP = re.compile(
    rf"(?:[\s\x00-\x1f\xad\u200b-\u200f\ufeff]|&nbsp;?|</?(?:{_TAGS})(?:\s[^<>]{{0,300}})?/?>)+"
    r"|(?P<entity>&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});)",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[\n\r]|<br|</p|</div|</tr", re.IGNORECASE)
# The characters on either side of a space that matters.
_WORDS = re.compile(r"[0-9a-z%.,&)][0-9a-z&]|[a-z]\(")
# BERT's vocabulary lacks curly quotes and long dashes; filings write zero as any circle.
_LOOK_ALIKES = str.maketrans("“”「」『』‘’—–―○◯〔〕", '""""""\'\'---〇〇[]')


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


class _Folding(dict[int, str]):
    """One character in, one out, so folding never moves an offset."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if unicodedata.category(char) == "Cs":
            return "\ufffd"
        for step in (lambda c: unicodedata.normalize("NFKC", c), str.lower):
            if len(changed := step(char)) == 1:
                char = changed
        if char >= "\u3400" and len(changed := _simplifier().convert(char)) == 1:
            char = changed
        self[code] = char = char.translate(_LOOK_ALIKES)
        return char


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Simplified script, half width and lower case, at the same length."""
    return text.translate(_FOLDING)


@dataclass(frozen=True)
class Copy:
    """`text[i]` stands for `original[starts[i]:ends[i]]`."""

    original: str
    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    line_starts: list[int]

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self.starts, start), bisect_left(self.starts, end)

    def spelling(self, start: int, end: int) -> str:
        """A span in the original's own script and width, without markup and stray spaces."""
        return "".join(self._spell(start, end))

    def _spell(self, start: int, end: int) -> Iterator[str]:
        for at in range(start, end):
            piece = self.original[self.starts[at] : self.ends[at]]
            if self.text[at] == " ":
                yield " "
            elif self.text[at] not in (CELL, ROW):
                yield piece if len(piece) == 1 else html.unescape(piece)


def clean(original: str) -> Copy:
    """Drop markup and spacing, which differ by source and would give a document's type away.

    A space stays only where it parts two Latin words or numbers. A tab becomes CELL, and the end
    of a line with tabs becomes ROW.
    """
    folded = fold(original)
    pieces: list[str] = []
    starts, ends = array("i"), array("i")
    line_starts: list[int] = []
    done, in_row = 0, False

    def keep(end: int) -> None:
        pieces.append(folded[done:end])
        starts.extend(range(done, end))
        ends.extend(range(done + 1, end + 1))

    for gap in _GAP.finditer(original):
        start, end = gap.span()
        if gap["entity"]:
            stand_in = fold(html.unescape(gap[0]))
            if len(stand_in) != 1:
                continue
            stand_in = stand_in.strip()
        elif breaks := bool(_BREAK.search(gap[0])):
            stand_in = ROW if in_row else _space(folded, start, end)
            in_row = gap[0].endswith("\t") and in_row
        elif "\t" in gap[0] and start > 0:
            stand_in, in_row = CELL, True
        else:
            stand_in = _space(folded, start, end)
        keep(start)
        if stand_in:
            pieces.append(stand_in)
            starts.append(start)
            ends.append(end)
        if not gap["entity"] and breaks:
            line_starts.append(len(starts))
        done = end
    keep(len(original))
    return Copy(original, "".join(pieces), starts, ends, line_starts)


def _space(folded: str, start: int, end: int) -> str:
    return " " if _WORDS.fullmatch(folded[start - 1 : start] + folded[end : end + 1]) else ""
