"""Distance restraints, from a file or from rows."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from .. import _core
from .values import PathLike, is_path, numbers

RestraintsLike: TypeAlias = PathLike | Iterable[Sequence[object]]

_COLUMNS = "chain1, residue1, atom1, chain2, residue2, atom2, min, max"


def from_coordinates(source: Any) -> list[_core.Restraint] | None:
    """None unless it is an array of numbers."""
    if getattr(getattr(source, "dtype", None), "kind", "O") not in "iuf":
        return None
    rows = numbers(source, "restraints", None, 8).astype(float).tolist()
    return [_core.restraint_from(row) for row in rows]


@contextmanager
def as_file(source: Any) -> Iterator[Path]:
    """Rows become the lines of a file, so that one reader finds all atoms and names all faults."""
    if is_path(source):
        yield Path(source)
        return
    rows = source.itertuples(index=False) if hasattr(source, "itertuples") else source
    text = "".join(_line(number, row) for number, row in enumerate(rows, start=1))
    if not text:
        raise _core.Error("there are no restraints; give at least one")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "restraints")
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
        try:
            yield path
        except _core.Error as error:
            message = str(error).replace(str(path), "restraints")
            raise _core.Error(
                message.replace(", line ", ", row ").replace(" Line ", " Row ")
            ) from None


def _line(number: int, row: Any) -> str:
    cells = row.split() if isinstance(row, str) else [_cell(value) for value in row]
    if len(cells) != 8 or any(len(cell.split()) != 1 or "#" in cell for cell in cells):
        raise _core.Error(f"restraints, row {number}: expected {_COLUMNS}, not {row!r}")
    return " ".join(cells) + "\n"


def _cell(value: object) -> str:
    """pandas makes residue 27 into 27.0 if its column has ever had a gap."""
    return str(value).removesuffix(".0").strip()
