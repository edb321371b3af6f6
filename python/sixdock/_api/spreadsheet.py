"""Tables that hold users' text, for a spreadsheet."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from .. import _core


def csv_bytes(columns: Mapping[str, Sequence[Any]], delimiter: str) -> bytes:
    """With commas unless there is a delimiter."""
    rows = [list(map(_cell, row)) for row in zip(*columns.values(), strict=True)]
    return _core.csv_text(list(map(_cell, columns)), rows, os.fsencode(delimiter))


def _cell(value: object) -> bytes:
    text = "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)
    return text.encode(errors="backslashreplace")
