"""What a span of text means."""

from dataclasses import dataclass

from yaosu.events import Qualifier, Scalar


@dataclass(frozen=True)
class Value:
    """The four value fields of an argument. `Value()` is a value that the text does not settle."""

    value: Scalar = None
    unit: str | None = None
    value_max: Scalar = None
    qualifier: Qualifier | None = None
