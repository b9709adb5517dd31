"""Values and headings as a person reads them, the same in the terminal, notes and report."""

from decimal import Decimal

from yaosu.events import Argument, Result, Scalar
from yaosu.prepare.clean import clean

_SIGNS = {"about": "≈ ", "at_most": "≤ ", "at_least": "≥ "}


def written(argument: Argument) -> str:
    """The document's words, less the markup and line breaks inside them."""
    copy = clean(argument.text)
    return copy.spelling(0, len(copy.text))


def shown(argument: Argument) -> str:
    """The value with its bound, range and unit; the document's words where it has none."""
    qualifier = argument.qualifier or ""
    if argument.value is None:
        text = written(argument)
    else:
        ends = (argument.value, argument.value_max)
        text = " – ".join(_scalar(end) for end in ends if end is not None)
        if argument.unit:
            text += argument.unit if argument.unit == "%" else f" {argument.unit}"
    if qualifier in _SIGNS:
        return text if argument.value is None else _SIGNS[qualifier] + text
    return f"{text} ({qualifier.replace('_', ' ')})" if qualifier else text


def _scalar(value: Scalar) -> str:
    if isinstance(value, bool):
        return "是" if value else "否"
    if isinstance(value, int | float):
        return f"{Decimal(str(value)).normalize():,f}"
    return str(value)


def byline(result: Result) -> list[str]:
    """Who published a document and when, as far as it says."""
    keys = ("stock_code", "short_name", "company", "number", "date")
    facts = [str(result.meta[key]) for key in keys if result.meta.get(key)]
    return [*facts, "read by OCR"] if result.meta.get("ocr") else facts


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
