"""What a screen has done so far, kept so that an interruption costs one model at most."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ... import _core
from ..._api import output

# Raise this with every change that alters a model's fit or its scores. Records of another method
# are fitted again, so that a ranking never mixes two.
METHOD = 2

NAME = "screen.journal"
_KEY = b'{"key": '


class Journal:
    """A line of JSON for each fit, under a key that covers the map, the options and the model.

    Lines are only ever added, so a line that was cut short spoils no other.
    """

    def __init__(self, directory: Path, warn: Callable[[str], None]) -> None:
        self._path = directory / NAME
        self._fits: dict[str, _core.Screened] = {}
        self.of_other_methods: set[str] = set()
        text = self._path.read_bytes() if self._path.is_file() else b""
        self._is_foreign = bool(text.strip()) and _KEY not in text
        if not self._is_foreign and (damaged := sum(not self._take(s) for s in _lines(text))):
            warn(f"{self._path} has damaged records, which are not used: {damaged}")

    def get(self, key: str) -> _core.Screened | None:
        return self._fits.get(key)

    def add(self, key: str, fit: _core.Screened) -> None:
        self._fits[key] = fit
        record = {"key": key, "fit": _stored(fit), "method": METHOD}
        record["verdict"] = [fit.confidence.share_in_density, fit.confidence.is_sure, fit.misfits]
        if fit.pieces:
            record["pieces"] = [(p.first, p.end, _core.recorded_pose(p.motion)) for p in fit.pieces]
        if self._is_foreign:
            with output.writing(self._path.parent) as files:
                files.add_text(NAME, b"")  # The writer keeps the file that has this name.
            self._is_foreign = False
        # Under the folder's lock, since network file systems let two appends overwrite each other.
        with output.writing(self._path.parent), self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(record | {"checksum": _checksum(record)}))

    def _take(self, line: bytes) -> bool:
        """Returns whether the line is sound."""
        try:
            record = json.loads(line)
            if set(record) == {"key", "fit"}:  # The first release's, which has no checksum.
                record["method"] = 1
                if not _is_plausible(_from_stored(record)):
                    return False
            elif record.pop("checksum") != _checksum(record):
                return False
            if record["method"] == METHOD:
                self._fits[record["key"]] = _from_stored(record)
            else:
                self.of_other_methods.add(record["key"])
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            return False
        return True


def _lines(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if line.strip()]


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()[:16]


def _is_plausible(fit: _core.Screened) -> bool:
    """All that can be checked without a checksum: a correlation, and a rotation's unit rows."""
    lengths = (sum(value * value for value in row) for row in fit.best.rotation)
    return abs(fit.best.cc) < 1 + 1e-4 and all(abs(length - 1) < 1e-4 for length in lengths)


def _stored(fit: _core.Screened) -> list[float]:
    """The file's layout, which users keep: the numbers of a row of screen.csv, from rel-z on."""
    best, confidence = fit.best, fit.confidence
    scores = [best.rel_z, best.cc, confidence.gap, confidence.copies, fit.atoms]
    return [*scores, *best.position, *(value for row in best.rotation for value in row)]


def _from_stored(record: dict[str, Any]) -> _core.Screened:
    rel_z, cc, gap, copies, atoms, x, y, z, *matrix = map(float, record["fit"])
    best = _core.Solution(cc, rel_z, (x, y, z), (matrix[:3], matrix[3:6], matrix[6:]))
    pieces = [_core.Piece(*one) for one in record.get("pieces", ())]
    share, is_sure, misfits = record.get("verdict", (0, False, ""))
    confidence = _core.Confidence(int(copies), gap, share, is_sure)
    return _core.Screened(best, confidence, int(atoms), pieces, misfits)
