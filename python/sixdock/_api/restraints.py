"""Distance restraints, from a file or from rows."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeAlias

from .. import _core
from .host import host
from .structures import Structure
from .values import PathLike, filled, is_path, numbers, plain

RestraintsLike: TypeAlias = PathLike | Iterable[Sequence[object]]

_COLUMNS = "chain1, residue1, atom1, chain2, residue2, atom2, min, max"


def read_between(
    source: Any, receptor: Structure, ligand: Structure, **options: object
) -> list[_core.Restraint]:
    """`source` may also be an array of coordinates and bounds."""
    if getattr(getattr(source, "dtype", None), "kind", "O") in "iuf":
        rows = numbers(source, "restraints", None, 8).astype(float).tolist()
        return [_core.restraint_between(row[:3], row[3:6], *row[6:]) for row in rows]
    how = filled(_core.RestraintFileOptions(), **options)
    with _as_file(source) as file:
        return _core.read_restraints(file, receptor._atoms, ligand._atoms, how, host().log)


def read_among(
    source: RestraintsLike, models: Sequence[Structure], **options: object
) -> list[_core.Restraint]:
    how = filled(_core.RestraintFileOptions(), **options)
    atoms = [one._atoms for one in models]
    with _as_file(source) as file:
        return _core.read_restraints_among(file, atoms, how, host().log)


def _as_file(source: Any) -> AbstractContextManager[Path | _core.FileContent]:
    """Rows become the lines of a file in memory, so that one reader finds all atoms and faults."""
    if is_path(source):
        return host().reading(Path(source))
    rows = source.itertuples(index=False) if hasattr(source, "itertuples") else source
    text = "".join(_line(number, row) for number, row in enumerate(rows, start=1))
    if not text:
        raise _core.Error("there are no restraints; give at least one")
    return nullcontext(_core.FileContent("restraints", os.fsencode(text), line_word="row"))


def _line(number: int, row: Any) -> str:
    values = row if isinstance(plain(row), Iterable) else [row]
    cells = row.split() if isinstance(row, str) else [_cell(value) for value in values]
    if len(cells) != 8 or any(len(cell.split()) != 1 or "#" in cell for cell in cells):
        raise _core.Error(f"restraints, row {number}: expected {_COLUMNS}, not {row!r}")
    return " ".join(cells) + "\n"


def _cell(value: object) -> str:
    """pandas makes residue 27 into 27.0 if its column has ever had a gap."""
    return str(value).removesuffix(".0").strip()
