"""Errors that a user can act on. Each message gives the value, the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class YaosuError(Exception):
    """Base of every error that yaosu raises on purpose."""


class InputError(YaosuError, ValueError):
    """A file, row or text that cannot be read."""


class UsageError(YaosuError, ValueError):
    """A wrong call: an unknown type, a bad schema, a missing extra."""


class ModelError(YaosuError):
    """A model folder that cannot be opened."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports that only an extra provides."""
    try:
        yield
    except ImportError as error:
        raise UsageError(
            f"this needs yaosu's {extra} extra ({error}). "
            f'Install it from a clone of yaosu with: pip install ".[{extra}]"'
        ) from error
