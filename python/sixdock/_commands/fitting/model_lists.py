"""Lists of a screen's models, as a shell, an editor or a spreadsheet saves them."""

import csv
import glob
import os
import shlex
from contextlib import suppress
from pathlib import Path

from ... import _core
from ..._api.host import host
from ..._api.library import names_models

ENDINGS = (".txt", ".lst", ".list", ".csv", ".tsv")


def listed(listing: Path) -> list[Path]:
    """A line that names nothing that exists is kept as it is, for the screen to report."""
    text = listing.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if "\0" in text:
        raise _core.Error(f"{listing} is not UTF-8 text; save it so, with one path a line")
    paths: list[Path] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if line.startswith("#") or not line.strip(',;\t "'):
            continue
        found = _on_line(line, listing.parent)
        if not found and not paths and "/" not in line and not any(map(names_models, _cells(line))):
            host().log(True, f"{listing}, line {number} names no file, and is passed over: {line}")
        else:
            paths += found or [Path(line)]
    if not paths:
        host().log(True, f"{listing} lists no models")
    return paths


def _on_line(line: str, folder: Path) -> list[Path]:
    """The whole line if that is a file's name, else the cells of a row, else a shell's words."""
    if whole := _existing(line, folder):
        return whole
    cells = _cells(line)
    readings = [[cell for cell in cells if names_models(cell)], cells[:1]]
    with suppress(ValueError):  # A quotation mark is not closed.
        words = shlex.split(line, comments=True)
        # Or else a missing "old model.pdb" would be taken for "model.pdb".
        if words and _existing(words[0], folder):
            readings.insert(0, [words[0], *filter(names_models, words[1:])])
    for names in readings:
        found = [_existing(name, folder) for name in names]
        if any(found):
            return [
                path
                for name, paths in zip(names, found, strict=True)
                for path in paths or [Path(name)]
            ]
    return []


def _cells(line: str) -> list[str]:
    try:
        rows = (next(csv.reader([line], delimiter=one, skipinitialspace=True)) for one in "\t;,|")
        return [cell.strip() for cell in max(rows, key=len) if cell.strip()]
    except csv.Error:  # The line is longer than any cell may be.
        return []


def _existing(name: str, folder: Path) -> list[Path]:
    """A relative path is taken from the list's folder, or else from the current one."""
    for spelling in (name, os.path.expanduser(name.replace("\\", "/"))):  # noqa: PTH111
        for base in (folder, Path()):
            if spelling and os.path.exists(base / spelling):  # noqa: PTH110
                return [base / spelling]
            is_pattern = "*" in spelling and (names_models(spelling) or "/" in spelling)
            if is_pattern and (names := glob.glob(spelling, root_dir=base)):  # noqa: PTH207
                return [base / one for one in sorted(names)]
    return []
