"""What stands between a user's program and every public call, class and method.

An argument of the wrong type is refused by name, before any work is done. Only its own type is
looked at: `values.numbers`, `values.whole` and the library check what is inside it, and its range.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, wraps
from numbers import Integral, Number
from types import FunctionType
from typing import Any

from .. import _core
from .errors import WrongTypeError, as_error, shown
from .results import Result
from .values import plain


def _is_number(value: object) -> bool:
    too_large = isinstance(value, int) and value.bit_length() > 1023
    return isinstance(value, Number) and not isinstance(value, complex) and not too_large


def _is_text(value: object) -> bool:
    """The system takes neither a NUL nor half of a surrogate pair."""
    return isinstance(value, str) and not re.search("[\0\ud800-\udc7f\udd00-\udfff]", value)


def _is_path(value: object) -> bool:
    return _is_text(os.fspath(value) if isinstance(value, os.PathLike) else value)


def _is_list(value: object) -> bool:
    is_collection = isinstance(value, Iterable) or hasattr(value, "__array__")
    return is_collection and not isinstance(value, str | bytes)


def _is_input(value: object) -> bool:
    is_known = type(value).__module__.startswith(("sixdock", "gemmi", "scipy"))
    return is_known or _is_path(value) or _is_list(value)


# For each word of an annotation: what to call it, and what may stand for it.
_KINDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "None": ("None", lambda value: value is None),
    "bool": ("True or False", lambda value: value is None or isinstance(value, int)),
    "int": ("a whole number", lambda value: isinstance(value, Integral)),
    "float": ("a number", _is_number),
    "str": ("text", _is_text),
    "Literal": ("text", _is_text),
    "PathLike": ("a path", _is_path),
    "Callable": ("a function", callable),
    "Iterable": ("a list", _is_list),
    "Sequence": ("a list", _is_list),
    "Mapping": ("a dict", lambda value: isinstance(value, Mapping)),
    "ArrayLike": ("an array", _is_input),
    "object": ("anything", lambda value: True),
}


@cache
def _kinds(annotation: str) -> dict[str, Callable[[Any], bool]]:
    """Of the members of a union. Any other word stands for a structure, a map or the like."""
    while "[" in annotation:
        annotation = re.sub(r"\[[^][]*\]", "", annotation)
    words = (word.strip().rpartition(".")[2] for word in annotation.split("|"))
    return dict(_KINDS.get(word, ("a file's path or its data", _is_input)) for word in words)


def _check(name: str, value: object, annotation: object) -> None:
    kinds = _kinds(annotation.__name__ if type(annotation) is type else str(annotation))
    if not any(fits(value) for fits in kinds.values()):
        raise WrongTypeError(f"{name} must be {' or '.join(kinds)}, not {shown(value)}")


def _guarded(function: Any) -> Callable[..., object]:
    """It checks the arguments' types, and makes an OSError an `Error` too."""
    code = getattr(function, "__wrapped__", function).__code__

    @wraps(function)
    def call(*arguments: object, **named: object) -> object:
        if _core.is_command():  # It has checked its flags.
            return function(*arguments, **named)
        arguments = tuple(map(plain, arguments))
        named = {name: plain(value) for name, value in named.items()}
        positional = zip(code.co_varnames[: code.co_argcount], arguments, strict=False)
        for name, value in [*positional, *named.items()]:
            _check(name, value, function.__annotations__.get(name, object))
        try:
            return function(*arguments, **named)
        except OSError as error:
            if error.errno is None or callable(named.get("progress")):
                raise  # It may be the caller's own, raised to end the call.
            raise as_error(error) from None

    return call


def guard(module: dict[str, Any], names: list[str]) -> None:
    """Guards these members of the package."""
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
