"""A ChimeraX script that opens the map with the fits."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from .. import _core

NAME = "view.cxc"


def open_map(files: list[Path], density: _core.Map, voxel_size: float | None) -> list[str]:
    """The commands that show the map where we take it to be. Without a file, it is asked for."""
    if not files:
        return ["open browse"]
    # As CCP4, which it would go by for a .map, ChimeraX pays no heed to ORIGIN.
    as_mrc = "" if {".xplor", ".cns"} & set(files[0].suffixes) else " format mrc"
    lines = [open_file(files[0], as_mrc)]
    if voxel_size is not None:
        origin = ",".join(f"{value:.3f}" for value in density.lattice.origin)
        # In this order: a new voxel size scales the origin, even one in the same command.
        lines += [f"volume #1 voxelSize {voxel_size:g}", f"volume #1 origin {origin}"]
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
    """ChimeraX has no escapes in paths, so for a name that it could misread the user is asked.

    So too for a gzipped map, which it cannot open.
    """
    if path.suffix.lower() == ".gz":
        return "open browse"
    if re.search(r"""["'\\;*?\[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]""", str(path)):
        return "open browse"
    return f'open "{"" if path.is_absolute() else "./"}{path}"{options}'
