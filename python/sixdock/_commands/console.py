"""What a run tells its user: on the terminal as it goes, and in a log file at the end."""

import json
import os
import shlex
import sys
import time
from pathlib import Path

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

    def write(self, path: Path) -> None:
        for record in self.usage.records():
            self.detail(f"Usage: {json.dumps(record)}")
        path.write_text("".join(self._lines), encoding="utf-8", errors="backslashreplace")

    def _add(self, level: str, line: str) -> None:
        self._lines.append(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}\n")
        if level not in self._shown:
            return
        stream = sys.stderr if level == "WARNING" else sys.stdout
        try:
            print(line, file=stream)
        except BrokenPipeError:  # `| head` is no reason to lose a search.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
