"""What the four searching commands give the calls that they make."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from .. import _core
from .._api import output
from .._api.host import Host
from .._api.inputs import Inputs
from .backend import open_backend
from .cluster import partial_file
from .cluster.partial_file import Header
from .console import Console, forgiving


class CommandHost(Host):
    """The flags choose the back end, and the results get a log, NAME.log."""

    def __init__(self, name: str, args: Namespace, console: Console) -> None:
        self.args = args
        self.console = console
        self.backend = open_backend(args, console)
        self.wants_bar: bool = os.isatty(2) if args.progressbar is None else args.progressbar
        self.inputs = Inputs()
        self._name = name
        if self.wants_bar:
            sys.stderr = forgiving(sys.stderr)

    def log(self, is_warning: bool, line: str) -> None:
        self.console.log(is_warning, line)

    def tell(self, is_warning: bool, line: str) -> None:
        self.console.tell(is_warning, line)

    def reading(self, path: Path) -> AbstractContextManager[_core.FileContent]:
        return self.inputs.reading(path)

    content_of = reading

    def bytes_of(self, path: Path) -> bytes:
        return self.inputs.bytes_of(path)

    def open_backend(self, name: str) -> _core.Backend:
        return self.backend

    def repeat(self, function: Callable[..., object], arguments: dict[str, Any]) -> str:
        return self.console.command

    def warnings(self) -> list[str]:
        return self.console.warned

    def add_records(self, files: _core.ResultFiles) -> None:
        self.console.add_to(files, f"{self._name}.log")

    def write_shard(self, stem: str, header: Header, tally: bytes, inputs: list[Path]) -> None:
        name = f"{stem}.partial"
        carried = self.inputs if header.shard.number == 0 else None
        with output.writing(self.args.directory, "shard", inputs=inputs) as files:
            with output.new_file(files, name) as file:
                partial_file.write(file, header, tally, carrying=carried)
            self.console.add_to(files, f"{stem}.log")
        self.console.say(f"Shard {header.shard} is in {(self.args.directory / name).resolve()}")

    def say_where(self) -> None:
        self.console.say(f"Results are in {self.args.directory.resolve()}")


class NothingToWrite(Exception):
    """This process's part ends with its search."""
