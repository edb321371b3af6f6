"""A ChimeraX script that opens the map with the fits."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .. import _core

NAME = "view.cxc"


class MapView(NamedTuple):
    """Where we take a map to be."""

    file: Path | None  # Without one, the user is asked for it.
    lattice: tuple[float, tuple[float, float, float]] | None = None  # If not the header's.

    @classmethod
    def of(cls, files: list[Path], density: _core.Map, is_resized: bool) -> "MapView":
        lattice = (density.lattice.spacing, density.lattice.origin) if is_resized else None
        return cls(files[0] if files else None, lattice)

    def lines(self, folder: Path) -> list[str]:
        """The path starts from the script's folder, so that a project can be moved or shared."""
        if not self.file:
            return ["open browse"]
        path = os.path.relpath(self.file.parent.resolve() / self.file.name, folder.resolve())
        # As CCP4, which it would go by for a .map, ChimeraX pays no heed to ORIGIN.
        as_mrc = "" if {".xplor", ".cns"} & set(self.file.suffixes) else " format mrc"
        lines = [open_file(Path(path), as_mrc)]
        if self.lattice:
            size, origin = self.lattice[0], ",".join(f"{value:.3f}" for value in self.lattice[1])
            # In this order: a new voxel size scales the origin, even one in the same command.
            lines += [f"volume #1 voxelSize {size:g}", f"volume #1 origin {origin}"]
        return lines


def fits_in(folder: Path) -> list[Path]:
    """By rank."""
    names = (Path(path.name) for path in folder.glob("fit_*.*"))
    return sorted(names, key=lambda name: int(name.stem.removeprefix("fit_")))


def write(folder: Path, map_lines: list[str], models: Iterable[Path], shown: int | None) -> None:
    """Of the models, only the first `shown` are visible at first; None for all."""
    opened = [open_file(path) for path in models]
    lines = [*map_lines, "volume #1 step 1 transparency 0.6", *opened]
    if shown is not None and shown < len(opened):
        lines.append(f"hide #{shown + 2}-{len(opened) + 1} models")
    lines.append("view")
    (folder / NAME).write_bytes(os.fsencode("\n".join(lines) + "\n"))


def open_file(path: Path, options: str = "") -> str:
    """ChimeraX has no escapes in paths, and cannot open a gzipped map.

    For a file that it could misread or not read, the user is asked.
    """
    if path.suffix.lower() == ".gz":
        return "open browse"
    if re.search(r"""["'\\;*?\[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]""", str(path)):
        return "open browse"
    return f'open "./{path}"{options}'
