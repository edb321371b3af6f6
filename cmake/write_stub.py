"""Writes the types of sixdock._core, from the signatures that pybind11 puts in its docstrings.

Usage: write_stub.py MODULE.so STUB.pyi

pybind11 spells a class in C++ where it is bound later than a function that uses it, which the
usual generators cannot read. So a class must be bound under the end of its C++ name.
"""

import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HEADER = """# Written by cmake/write_stub.py when the module is built.
import collections.abc, os, pathlib, typing
import numpy, numpy.typing
"""
# pybind11 may leave out the items of these.
GENERICS = {
    "list": "typing.Any",
    "tuple": "typing.Any, ...",
    "dict": "str, typing.Any",
    "abc.Callable": "..., typing.Any",
    "abc.Iterable": "typing.Any",
    "abc.Sequence": "typing.Any",
    "os.PathLike": "str",
}
spec = importlib.util.spec_from_file_location("sixdock._core", sys.argv[1])
assert spec
assert spec.loader
core = importlib.util.module_from_spec(spec)
spec.loader.exec_module(core)


def python_name(cpp_name: re.Match[str]) -> str:
    last = cpp_name[1]
    classes = [name for name, member in vars(core).items() if isinstance(member, type)]
    if alike := [name for name in classes if last.endswith(name)]:
        return max(alike, key=len)
    print(f"warning: {cpp_name[0]} is not bound under that name", file=sys.stderr)
    return "typing.Any"


def signatures(function: Any) -> list[tuple[str, str]]:
    """The parameters and the result of each overload."""
    text = function.__doc__.replace("sixdock._core.", "")
    text = re.sub(r"\bsixdock::(?:[^:,\]]+::)*(\w+)(?:<[^<>]*>)?", python_name, text)
    text = re.sub(r"= <.*?>", "= ...", text)
    for bare, items in GENERICS.items():
        text = re.sub(rf"\b{bare}\b(?![\[:(])", f"{bare}[{items}]", text)
    found = re.findall(r"^(?:\d+\. )?\w*\((?!\*args)(.*)\) -> (.*)$", text, re.MULTILINE)
    return [(with_bytes(takes), gives) for takes, gives in found]


def with_bytes(parameters: str) -> str:
    """A std::string also takes bytes, as text from a command line need not be valid Unicode."""
    pattern = r"(Callable\[\[.*?\], |PathLike\[str)|\bstr\b"
    return re.sub(pattern, lambda found: found[1] or "str | bytes", parameters)


def declarations(owner: Any) -> Iterator[str]:
    for name, member in vars(owner).items():
        if name.startswith("_") and name not in ("__init__", "__len__"):
            continue
        if isinstance(member, type):
            base = "(Exception)" if issubclass(member, Exception) else ""
            yield f"class {name}{base}:"
            yield from (f"    {line}" for line in [*declarations(member), "..."])
        elif isinstance(member, property):
            yield "@property"
            yield f"def {name}(self) -> {(signatures(member.fget) or [('', 'str')])[0][1]}: ..."
            if member.fset:
                value = signatures(member.fset)[0][0].partition("arg0: ")[2]
                yield from (f"@{name}.setter", f"def {name}(self, value: {value}) -> None: ...")
        elif callable(member):
            overloads = signatures(getattr(member, "__func__", member))
            for takes, gives in overloads:
                yield from ["@staticmethod"] if isinstance(member, staticmethod) else []
                yield from ["@typing.overload"] if len(overloads) > 1 else []
                yield f"def {name}({takes}) -> {gives}: ..."
        else:
            yield f"{name}: {type(member).__name__}"


Path(sys.argv[2]).write_text(HEADER + "\n".join(declarations(core)) + "\n", encoding="utf-8")
