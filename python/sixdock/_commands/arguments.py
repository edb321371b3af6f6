"""Command-line parsing that the commands share."""

import argparse
import math
import os
import shlex
from pathlib import Path
from typing import Any, ClassVar, NoReturn

from .. import __version__, _core
from .console import LEVELS


class UsageError(Exception):
    """A mistake in the command line."""


class _Once(argparse.Action):
    """A second value is refused, since one of the two would be lost without a word."""

    _given: tuple[object, object] = (None, None)  # To which namespace, and what.

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, flag: str | None = None
    ) -> None:
        if flag and self._given[0] is namespace and self._given[1] != values:
            raise argparse.ArgumentError(self, "it is given twice; give it once")
        self._given = namespace, values
        setattr(namespace, self.dest, values)


class _ShortUsage(argparse.HelpFormatter):
    """The first line of a help names only what must be given."""

    def __init__(self, prog: str) -> None:
        super().__init__(f"{prog} [options]")

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: Any = None) -> None:
        needed = [one for one in actions if one.required or not one.option_strings]
        super().add_usage(usage, needed, (), prefix)


class Parser(argparse.ArgumentParser):
    """`common` names the few flags that most runs need, which its help shows first."""

    latest: ClassVar["Parser | None"] = None  # That of the command which is running.

    def __init__(self, name: str, description: str, common: str = "-d -o -p") -> None:
        super().__init__(prog=name, description=description, formatter_class=_ShortUsage)
        Parser.latest = self
        self.common = common
        self.register("action", None, _Once)
        self.add_argument("--version", action="version", version=f"{name} (sixdock) {__version__}")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def takes(self, flag: str) -> bool:
        return flag in self._option_string_actions

    def format_help(self) -> str:
        first = [self._option_string_actions[one] for one in self.common.split() if self.takes(one)]
        for group in self._action_groups:
            group._group_actions = [one for one in group._group_actions if one not in first]
        self.add_argument_group("common options")._group_actions = first
        self._action_groups.insert(1, self._action_groups.pop())
        self._optionals.title = "further options" if first else "options"
        return super().format_help() + self._files_help()

    def _files_help(self) -> str:
        from .result_files import FILES

        formatter = self._get_formatter()
        formatter.start_section("files")
        for name, text in FILES.get(self.prog, {}).items():
            formatter.add_argument(argparse.Action([], name, help=text))
        formatter.end_section()
        return f"\n{listed}" if (listed := formatter.format_help()) else ""

    def _print_message(self, message: str, file: Any = None) -> None:
        """argparse's own passes over a write that fails."""
        print(message, end="", file=file)

    def defaults(self) -> dict[str, Any]:
        return {a.dest: a.default for a in self._actions if a.default is not argparse.SUPPRESS}

    def command_line(self, args: argparse.Namespace) -> str:
        """One that parses to `args`."""
        words = self.prog.split()
        for action in self._actions:
            value = getattr(args, action.dest, action.default)
            if value == action.default or (action.nargs == 0 and value != action.const):
                continue
            flag = list(action.option_strings[-1:])
            values = [str(one) for one in (value if isinstance(value, list) else [value])]
            if action.nargs == 0:
                words += flag
            elif isinstance(action, argparse._AppendAction):
                words += [word for one in values for word in (*flag, one)]
            else:
                are_words = isinstance(action.nargs, int) or action.nargs == "+"
                words += flag + (values if are_words else [",".join(values)])
        return shlex.join(words)


def number(text: str) -> float:
    """The library checks the range."""
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def _whole_number(text: str, least: int) -> int:
    most = 1_000_000
    if not (text.isdecimal() and least <= int(text) <= most):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {least} to {most}")
    return int(text)


def count(text: str) -> int:
    return _whole_number(text, 0)


def positive_count(text: str) -> int:
    return _whole_number(text, 1)


def _delimiter(text: str) -> str:
    _core.require_delimiter(os.fsencode(text))
    return text.replace("\\t", "\t")


def add_angle(parser: Parser, default: float) -> None:
    parser.add_argument(
        "-a",
        "--angle",
        type=number,
        default=default,
        metavar="DEGREES",
        help="rotational sampling; the nearest rotation set is used (default: %(default)g)",
    )


def add_delimiter(out: argparse._ActionsContainer, default: str = "fixed width") -> None:
    out.add_argument(
        "--delimiter",
        type=_delimiter,
        default="",
        metavar="TEXT",
        help=rf"separate the tables' columns with this; \t is a tab (default: {default})",
    )


def add_run_flags(parser: Parser, columns: str = "fixed width", report: bool = True) -> None:
    """Where a search's results go."""
    out = parser.add_argument_group("output")
    out.add_argument(
        "-d",
        "--directory",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="folder for the results, made if missing (default: the current one)",
    )
    add_delimiter(out, columns)
    out.add_argument(
        "--progressbar",
        action="store_true",
        default=None,
        help="show a progress bar (default: only on a terminal)",
    )
    out.add_argument(
        "-np",
        "--no-progress",
        "--no-progressbar",
        dest="progressbar",
        action="store_false",
        default=None,
        help="show none",
    )
    out.add_argument(
        "--log-level",
        type=str.upper,
        choices=LEVELS,
        default="INFO",
        metavar="LEVEL",
        help="what the terminal shows: DEBUG (the whole log), INFO (the default), WARNING or ERROR",
    )
    for flag, action, meaning, is_default in (
        ("--report", "store_false", "write report.html", report),
        ("--no-report", "store_true", "leave that to a later sixdock report DIR", not report),
    ):
        text = f"{meaning} (the default)" if is_default else meaning
        out.add_argument(flag, dest="no_report", action=action, default=not report, help=text)
