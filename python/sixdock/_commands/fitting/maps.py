"""Writing a map in the format that its name asks for."""

import sys
from pathlib import Path

from ... import _core
from ..._api import output
from ..arguments import UsageError

FORMATS = {
    "mrc": _core.MapFormat.mrc,
    "ccp4": _core.MapFormat.ccp4,
    "map": _core.MapFormat.ccp4,
    "xplor": _core.MapFormat.xplor,
    "cns": _core.MapFormat.xplor,
}


def format_of(path: Path) -> _core.MapFormat:
    try:
        return FORMATS[path.suffix.lower().removeprefix(".")]
    except KeyError:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise UsageError(f"{path} must end in one of {endings}") from None


def to_terminal(is_warning: bool, line: str) -> None:
    """For the commands that keep no log."""
    print(f"warning: {line}" if is_warning else line, file=sys.stderr)


def write(path: Path, density: _core.Map, form: _core.MapFormat) -> None:
    with output.staged_file(path) as file:
        _core.write_map(file, density, form, to_terminal)
