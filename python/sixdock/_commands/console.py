"""What a run tells its user: on the terminal as it goes, and in a log file at the end."""

import io
import json
import os
import shlex
import sys
import time
from typing import Any, TextIO

from .. import _core
from .._api.host import Host
from .usage import Usage

LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


class Console(Host):
    """The log file gets every line, and the terminal those from `level` up."""

    def __init__(self, command: list[str], level: str) -> None:
        self._shown: tuple[str, ...] = LEVELS[LEVELS.index(level) :]
        self._lines: list[str] = []
        self.usage = Usage()
        self.command = shlex.join(command)
        self.warned: list[str] = []
        self.detail(f"sixdock {_core.version}: {self.command}")

    def detail(self, line: str) -> None:
        self._add("DEBUG", line)

    def say(self, line: str) -> None:
        self._add("INFO", line)

    def warn(self, line: str) -> None:
        self.warned.append(line)
        self._add("WARNING", f"warning: {line}")

    def log(self, is_warning: bool, line: str) -> None:
        (self.warn if is_warning else self.detail)(line)

    def tell(self, is_warning: bool, line: str) -> None:
        (self.warn if is_warning else self.say)(line)

    def silence(self) -> None:
        self._shown = ()

    def add_to(self, files: _core.ResultFiles, name: str) -> None:
        for record in self.usage.records():
            self.detail(f"Usage: {json.dumps(record)}")
        files.add_text(name, "".join(self._lines).encode(errors="backslashreplace"))

    def _add(self, level: str, line: str) -> None:
        self._lines.append(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}\n")
        if level not in self._shown:
            return
        stream = sys.stderr if level == "WARNING" else sys.stdout
        try:
            print(line, file=stream)
        except OSError as error:  # Neither `| head` nor a full disk is a reason to lose a search.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if not isinstance(error, BrokenPipeError):
                name = "error" if stream is sys.stderr else "output"
                self.warn(f"cannot write to standard {name}: {error.strerror}; the log has it all")


class _Forgiving(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


def forgiving(stream: TextIO) -> TextIO:
    """The stream for a progress bar: what cannot be written is dropped."""
    file = _Forgiving(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(file, stream.encoding, stream.errors, write_through=True)
