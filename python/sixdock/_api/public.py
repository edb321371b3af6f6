"""What stands between a user's program and every public call, class and method."""

from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

from .. import _core
from .errors import as_error
from .results import Result


def guard(module: dict[str, Any], names: list[str]) -> None:
    """Guards these members of the package. A command passes through: it has checked its flags."""
    for name in names:
        member = module[name]
        if isinstance(member, FunctionType):
            module[name] = _guarded(member)
            module[name].__module__ = module["__name__"]  # Where pickle finds it.
        elif isinstance(member, type) and member is not _core.Error:
            own = [] if issubclass(member, Result) else ["__init__"]
            for method in [*own, *(one for one in dir(member) if not one.startswith("_"))]:
                _guard_method(member, method)


def _guard_method(owner: type, name: str) -> None:
    found = next(vars(base)[name] for base in owner.__mro__ if name in vars(base))
    if isinstance(found, FunctionType):
        setattr(owner, name, _guarded(found))
    elif isinstance(found, classmethod | staticmethod):
        setattr(owner, name, type(found)(_guarded(found.__func__)))


def _guarded(function: Any) -> Callable[..., object]:
    """It checks the arguments' types, and makes an OSError an `Error` too."""
    original = getattr(function, "__wrapped__", function)

    @cache
    def signature() -> Any:
        from .signatures import Signature

        return Signature(original)

    @wraps(function)
    def call(*arguments: object, **named: object) -> object:
        if _core.is_command():
            return function(*arguments, **named)
        arguments, named = signature().checked(arguments, named)
        try:
            return function(*arguments, **named)
        except OSError as error:
            if error.errno is None or callable(named.get("progress")):
                raise  # It may be the caller's own, raised to end the call.
            raise as_error(error) from None

    return call
