"""The manual's references, as Markdown, from the installed package and from the headers."""

import argparse
import dataclasses
import inspect
import io
import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

import sixdock
from sixdock._commands.arguments import Parser
from sixdock._commands.result_files import FILES
from sixdock._commands.sixdock import COMMANDS

ROOT = Path(__file__).resolve().parents[2]
WIDTH = 80


def fenced(text: str, language: str = "text") -> str:
    return f"```{language}\n{text.strip()}\n```"


def plain(text: str) -> str:
    return re.sub(r"[*_|\\\[]", lambda found: f"&#{ord(found[0])};", escape(text, quote=False))


def table(heading: str, rows: dict[str, str]) -> str:
    def names(text: str) -> str:
        return ", ".join(f"<code>{plain(one)}</code>" for one in text.split(", "))

    lines = (f"| {names(name)} | {plain(text)} |" for name, text in rows.items())
    return "\n".join([f"| {heading} | |", "|---|---|", *lines])


def commands() -> Iterator[str]:
    scripts = re.findall(r'^(\S+) = "sixdock_launch', (ROOT / "pyproject.toml").read_text(), re.M)
    for name in dict.fromkeys([*COMMANDS, *scripts]):
        if name == "sixdock":
            continue
        with redirect_stdout(io.StringIO()), suppress(SystemExit):
            import_module(f"sixdock._commands.{name.replace('-', '_')}").main(["--help"])
        assert Parser.latest
        yield from _command(Parser.latest)


def _command(parser: Parser) -> Iterator[str]:
    formatter = parser._get_formatter()

    def flags(action: argparse.Action) -> str:
        if not action.option_strings:
            return formatter._format_action_invocation(action)
        value = "" if action.nargs == 0 else formatter._format_args(action, action.dest.upper())
        return f"{', '.join(action.option_strings)} {value}".strip()

    yield f"## {parser.prog}"
    yield fenced(" ".join(parser.format_usage().split()[1:]))
    yield plain(f"{parser.description} {parser.epilog or ''}")
    for group in parser._action_groups:
        actions = [one for one in group._group_actions if one.dest not in ("help", "version")]
        if rows := {flags(one): formatter._expand_help(one) if one.help else "" for one in actions}:
            yield table(group.title or "", rows)
    if files := FILES.get(parser.prog):
        yield table("files", files)


def calls() -> Iterator[str]:
    yield from _docstring(sixdock)
    public = [getattr(sixdock, name) for name in sixdock.__all__]
    for function in filter(inspect.isfunction, public):
        yield f"## {function.__name__}"
        yield _signature(function.__name__, function)
        yield from _docstring(function)
    # The list grows by the types that the calls return, and by those that these hold.
    known = {
        name: member
        for module_name, module in list(sys.modules.items())
        if module_name.startswith("sixdock._api.")
        for name, member in vars(module).items()
        if inspect.isclass(member) and member.__module__ == module_name
    }
    for one in public:
        for name in re.findall(r"\w+", " ".join(_returned_by(one))):
            if name in known and known[name] not in public:
                public.append(known[name])
    for kind in filter(inspect.isclass, public):
        yield from _class(kind)


def _members(kind: type) -> dict[str, Any]:
    """Its own come first, and then those that it inherits from sixdock's classes."""
    members: dict[str, Any] = {}
    for base in kind.__mro__:
        if base.__module__.startswith("sixdock._api"):
            for name, member in vars(base).items():
                member = getattr(member, "fget", None) or getattr(member, "__func__", member)
                if inspect.isfunction(member) and not name.startswith("_"):
                    members.setdefault(name, member)
    return members


def _returned_by(thing: object) -> list[str]:
    if inspect.isfunction(thing):
        return [str(thing.__annotations__.get("return"))]
    if not inspect.isclass(thing):
        return []
    fields = [str(one) for name, one in inspect.get_annotations(thing).items() if name[0] != "_"]
    return fields + [text for one in _members(thing).values() for text in _returned_by(one)]


def _class(kind: type) -> Iterator[str]:
    yield f"## {kind.__name__}"
    if kind is sixdock.Error:
        yield 'What you can put right. Its `kind` is "input", "memory" or "device".'
        return
    if kind in (sixdock.Map, sixdock.Structure):
        yield _signature(kind.__name__, vars(kind)["__init__"])
    if not (kind.__doc__ or "").startswith(f"{kind.__name__}("):  # As a named tuple makes one up.
        yield from _docstring(kind)
    if issubclass(kind, tuple) or dataclasses.is_dataclass(kind):
        source = re.sub(r'(?s)""".*?"""', "", inspect.getsource(kind))
        yield fenced("\n".join(re.findall(r"^    (\w+: .*)", source, re.M)), "python")
        return
    members = _members(kind)
    values = [name for name in members if isinstance(getattr(kind, name), property)]
    if values:
        texts = {name: " ".join((members[name].__doc__ or "").split()) for name in values}
        yield _with_code(table("attributes", texts))
    for name, method in members.items():
        if name not in values:
            yield _signature(f"{kind.__name__}.{name}", method)
            yield from _docstring(method)


def _with_code(text: str) -> str:
    return re.sub(r"`(.*?)`", r"<code>\1</code>", text)


def _signature(name: str, function: Any) -> str:
    whole = inspect.signature(function)
    given = [one for key, one in whole.parameters.items() if key not in ("self", "cls")]
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in given])
    returned = re.findall(r"\b[A-Z]\w+", str(whole.return_annotation).replace("None", ""))
    lines = [f"{name}("]
    for part in str(bare)[1:].split(", "):
        if len(lines[-1] + part) > WIDTH:
            lines.append("    ")
        lines[-1] += f"{part}, "
    text = "\n".join(line.rstrip() for line in lines)[:-1]
    return fenced(text + (f" -> {returned[-1]}" if returned else ""), "python")


def _docstring(thing: object) -> Iterator[str]:
    """A paragraph of lines such as `name: what it is` becomes a table."""
    entry = r"^ {0,4}(\w+(?:, \w+)*): +"
    for paragraph in inspect.cleandoc(thing.__doc__ or "").split("\n\n"):
        if re.match(entry, paragraph):
            _, *parts = re.split(entry, paragraph, flags=re.M)
            texts = (" ".join(text.split()) for text in parts[1::2])
            yield _with_code(table("name", dict(zip(parts[::2], texts, strict=True))))
        else:
            yield _with_code(plain(" ".join(paragraph.split())))


def headers() -> Iterator[str]:
    folder = ROOT / "include"
    # The jobs, which have folders, come first.
    for path in sorted(folder.rglob("*.hpp"), key=lambda path: (-len(path.parts), path)):
        purpose, _, code = path.read_text().partition("#pragma once")
        if "detail" not in path.parts and (declared := declarations(code)):
            yield f"## {path.relative_to(folder / 'sixdock')}"
            yield _with_code(plain(re.sub(r"(?m)^// ?", "", purpose)))
            yield fenced(declared, "cpp")


def declarations(code: str) -> str:
    """Without functions' bodies, private members or `detail`. It needs clang-format's layout."""
    for pattern, rest in (
        (r"^namespace (?:sixdock::)?detail \{\n(?:.*\n)*?\}  // namespace.*", ""),
        (r"^(?:#.*|namespace sixdock \{|\}  // namespace sixdock)$", ""),
        (r"^( *) private:\n(?:.*\n)*?\1\};", r"\1};"),
        # From a closing bracket, over any initialisers, to the end of a body.
        (r"(\)(?: const)?(?: noexcept| override)*)\s+: .*(?:\n {6,}.*)*?( \{\}?)$", r"\1\2"),
        (r"(\)(?: const)?(?: noexcept| override)*) \{(?:\}| .* \})$", r"\1;"),
        (
            r"^( *)(\S.*(?:\n\1 {4,}.*)*?(?<=\))(?: const)?(?: noexcept| override)*) \{\n"
            r"(?:.*\n)*?\1\}$",
            r"\1\2;",
        ),
        (r"^inline (?!constexpr)", ""),
        (r"\n{3,}", "\n\n"),
        (r"\n\n( *\};)", r"\n\1"),
    ):
        code = re.sub(pattern, rest, code, flags=re.M)
    return code.strip()


def formats() -> Iterator[str]:
    for title, module in (
        ("The report's record", "_report.record"),
        ("Shards and checkpoints", "_commands.cluster.partial_file"),
        ("Journals", "_commands.cluster.journal"),
    ):
        yield f"## {title}"
        for paragraph in (import_module(f"sixdock.{module}").__doc__ or "").split("\n\n"):
            yield paragraph if paragraph.startswith(" ") else _with_code(plain(paragraph))
