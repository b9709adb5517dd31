"""Errors that a user can act on. Each message gives the value, the cause and the next step."""


class YaosuError(Exception):
    """Base of every error that yaosu raises on purpose."""


class InputError(YaosuError, ValueError):
    """A file, row or text that cannot be read."""


class UsageError(YaosuError, ValueError):
    """A wrong call: an unknown type, a bad schema, a missing extra."""


class ModelError(YaosuError):
    """A model folder that cannot be opened."""
