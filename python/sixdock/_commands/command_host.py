"""What the four searching commands give the calls that they make."""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import _core
from .._api.host import Host
from .backend import open_backend
from .console import Console


class CommandHost(Host):
    """The flags choose the back end, and the results get a log, NAME.log."""

    def __init__(self, name: str, args: Namespace, console: Console) -> None:
        self.args = args
        self.console = console
        self.backend = open_backend(args, console)
        self.wants_bar: bool = os.isatty(2) if args.progressbar is None else args.progressbar
        self._name = name

    def log(self, is_warning: bool, line: str) -> None:
        self.console.log(is_warning, line)

    def tell(self, is_warning: bool, line: str) -> None:
        self.console.tell(is_warning, line)

    def open_backend(self, name: str) -> _core.Backend:
        return self.backend

    def repeat(self, function: Callable[..., object], arguments: dict[str, Any]) -> str:
        return self.console.command

    def warnings(self) -> list[str]:
        return self.console.warned

    def add_records(self, folder: Path) -> None:
        self.console.write(folder / f"{self._name}.log")

    def say_where(self) -> None:
        self.console.say(f"Results are in {self.args.directory.resolve()}")


class NothingToWrite(Exception):
    """This process's part ends with its search."""
