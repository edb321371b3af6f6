"""What a screen has done so far, kept so that an interruption costs one model at most."""

import json
from contextlib import suppress
from pathlib import Path

from ... import _core


class Journal:
    """A line of JSON for each fit, under a key that covers the map, the options and the model.

    Lines are only ever added, so a line that was cut short spoils no other.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._fits: dict[str, _core.Screened] = {}
        with suppress(FileNotFoundError), path.open("rb") as file:
            for line in file:
                with suppress(ValueError, KeyError, TypeError):
                    entry = json.loads(line)
                    self._fits[entry["key"]] = _from_stored(entry["fit"])

    def get(self, key: str) -> _core.Screened | None:
        return self._fits.get(key)

    def add(self, key: str, fit: _core.Screened) -> None:
        self._fits[key] = fit
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps({"key": key, "fit": _stored(fit)}))


def _stored(fit: _core.Screened) -> list[float]:
    """The file's layout, which users keep: the numbers of a row of screen.csv, from rel-z on."""
    best, confidence = fit.best, fit.confidence
    scores = [best.rel_z, best.cc, confidence.gap, confidence.copies, fit.atoms]
    return [*scores, *best.position, *(value for row in best.rotation for value in row)]


def _from_stored(numbers: list[float]) -> _core.Screened:
    rel_z, cc, gap, copies, atoms, x, y, z, *matrix = map(float, numbers)
    best = _core.Solution(cc, rel_z, (x, y, z), (matrix[:3], matrix[3:6], matrix[6:]))
    return _core.Screened(best, _core.Confidence(int(copies), gap), int(atoms))
