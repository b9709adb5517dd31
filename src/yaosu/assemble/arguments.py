"""Spans of the model's copy as arguments: the original's characters, and what they mean."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import cache

from yaosu.document import Document, Span
from yaosu.events import Argument, Trigger
from yaosu.prepare.prepared import Prepared
from yaosu.schema import Role
from yaosu.values import Value, read_value

_HONORIFIC = re.compile(r"(?<=..)(?:先生|女士|小姐)$")
_ISSUER = ("公司", "本公司", "我公司", "我司", "上市公司")
_CONTEXT = 12
# A flattened table gives its unit once, in the header.
_HEADER_UNIT = re.compile(r"(?:股数|数量|股份数?|单位:)[|¶]?\(?([万亿]?股)\)?(?![本份票东权])")
_HEADER_REACH = 1500


class Speller:
    """`full_name` asks the model where the name that ends at an offset begins."""

    def __init__(
        self,
        document: Document,
        prepared: Prepared,
        today: date | None,
        full_name: Callable[[int], Span | None],
    ) -> None:
        self.document, self.prepared, self.copy = document, prepared, prepared.copy
        self.today, self._full_name = today, cache(full_name)

    def trigger(self, span: Span) -> Trigger:
        start, end = self.copy.to_original(*span)
        return Trigger(self.document.text[start:end], start, end, self.document.page_at(start))

    def argument(self, role: Role, span: Span, confidence: float) -> Argument:
        place, value = self.trigger(span), self._value(role, *span)
        return Argument(role.name, **vars(place), confidence=round(confidence, 3), **vars(value))

    def span_of(self, found: Argument | Trigger) -> Span:
        return self.copy.from_original(found.start, found.end)

    def in_full(self, argument: Argument) -> Argument:
        """A name from a table's cell, with a short form resolved."""
        return replace(argument, value=self._defined(*self.span_of(argument)) or argument.value)

    def _value(self, role: Role, start: int, end: int) -> Value:
        text = self.copy.text
        if role.kind == "name":
            if defined := self._defined(start, end):
                return Value(defined)
            return Value(None if text[start:end] in _ISSUER else self._name(start, end))
        if role.kind == "text":
            return Value(self.copy.spelling(start, end))
        unit = ""
        if role.kind == "shares" and self.prepared.filing and not text.startswith("股", end):
            floor = max(
                start - _HEADER_REACH, text.rfind("。", max(0, start - _HEADER_REACH), start), 0
            )
            unit = next(iter(_HEADER_UNIT.findall(text, floor, start)), "")
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        return read_value(
            role.kind, text[start:end], before=before, after=after, unit=unit, today=self.today
        )

    def _name(self, start: int, end: int) -> str:
        return _HONORIFIC.sub("", self.copy.spelling(start, end).strip())

    def _defined(self, start: int, end: int) -> str | None:
        """The full name for which the document says that this span stands."""
        text, filing = self.copy.text, self.prepared.filing
        short = text[start:end]
        if filing and filing.issuer:
            listed_as = filing.short_name and text[slice(*filing.short_name)]
            if short in _ISSUER or short == listed_as:
                return self._name(*filing.issuer)
        defined = self.prepared.short_names.get(short)
        full = self._full_name(defined) if defined is not None and defined != end else None
        return self._name(*full) if full and full[1] - full[0] >= len(short) else None
