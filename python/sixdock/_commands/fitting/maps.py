"""What the tools for maps share."""

import sys
from pathlib import Path

from ... import _core
from ..._api.host import Host
from ..._api.maps import format_of
from ..arguments import UsageError


class Terminal(Host):
    """For the commands that keep no log."""

    def log(self, is_warning: bool, line: str) -> None:
        print(f"warning: {line}" if is_warning else line, file=sys.stderr)


def output_format(path: Path, named: str | None = None) -> str:
    """A name that tells none is a mistake in the command line, and is found before any work."""
    try:
        return format_of(path, named)
    except _core.Error as error:
        raise UsageError(str(error)) from None
