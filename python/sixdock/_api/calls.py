"""A call as its report quotes it."""

import os
from collections.abc import Callable
from typing import Any

from .values import plain

_MOST_ITEMS = 50


def call_text(function: Callable[..., object], arguments: dict[str, Any]) -> str:
    """Without the keywords that are at their defaults."""
    function = getattr(function, "__wrapped__", function)
    code = function.__code__
    words = [_text(arguments[name]) for name in code.co_varnames[: code.co_argcount]]
    for name, default in (function.__kwdefaults__ or {}).items():
        if name != "progress" and (text := _text(arguments[name])) != _text(default):
            words.append(f"{name}={text}")
    return f"sixdock.{function.__name__}({', '.join(words)})"


def _text(value: object) -> str:
    """What has no short literal, such as an array, is only named."""
    value = plain(value)
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if isinstance(value, list | tuple) and len(value) <= _MOST_ITEMS:
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, str | int | float | None) or type(value).__module__.startswith("sixdock"):
        return repr(value)
    return f"<{type(value).__name__}>"
