"""Where a text defines short names: 远山控股集团有限公司(以下简称"远山集团")."""

import re

from yaosu.document import Span

_DEFINITION = re.compile(
    r'(?:先生|女士)?\((?:[^()]{0,30}?(?:简称|下称)[为作]?:?|(?="))((?:[^()]|\([^()]{1,8}\)){1,50})\)'
)
_QUOTED = re.compile(r'"([^"]{1,30})"')
_LISTED = re.compile(r"[^、,/或]+")
_LOOK_BACK = 64


def find_short_names(text: str) -> dict[str, int]:
    """Each short name, with the offset at which its full name ends."""
    ends: dict[str, int] = {}
    for found in _DEFINITION.finditer(text):
        if found.start() > 1:
            for name in _QUOTED.findall(found[1]) or _LISTED.findall(found[1]):
                ends.setdefault(name, found.start())
    return ends


def lead_up(text: str, end: int) -> Span:
    """The stretch in which a full name that ends at `end` must begin, with the bracket after it."""
    first = max(0, end - _LOOK_BACK)
    return max(first, text.rfind("。", first, end - 1) + 1), min(len(text), end + 14)
