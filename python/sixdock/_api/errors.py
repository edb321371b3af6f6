"""Errors that are also one of Python's own, so that a program may catch either."""

from functools import cache

from .. import _core


class WrongTypeError(_core.Error, TypeError):
    """An argument is not of a type that its keyword takes."""


class WrongIndexError(_core.Error, IndexError):
    """A result has no such entry."""


class WriteError(_core.Error, OSError):
    """A result could not be written."""


def as_error(error: OSError) -> OSError:
    """The same, and an `Error` too."""
    if isinstance(error, _core.Error):
        return error
    kind: type = type(error)
    return _with_error(kind)(*error.__reduce__()[1])


@cache
def _with_error(kind: type) -> type[OSError]:
    def reduce(error: OSError) -> object:
        return as_error, (kind(*OSError.__reduce__(error)[1]),)

    return type(kind.__name__, (kind, _core.Error), {"__reduce__": reduce})


def shown(value: object) -> str:
    """For a message: the value if it is short, and else its type."""
    if isinstance(value, int) and abs(value) > 2**64:
        return "a number of that size"
    return repr(value) if isinstance(value, str | int | float) else type(value).__name__
