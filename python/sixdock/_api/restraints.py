"""Distance restraints, from a file, from rows, or from a table of cross-links."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from .. import _core
from .assessment import assessment_of, tell
from .host import host
from .linking import Links
from .structures import Structure
from .values import PathLike, filled, is_path, numbers, plain

RestraintsLike: TypeAlias = PathLike | Links | Iterable[Sequence[object]]

_COLUMNS = "chain1, residue1, atom1, chain2, residue2, atom2, min, max"


def read_between(
    source: Any, receptor: Structure, ligand: Structure, **options: object
) -> list[_core.Restraint]:
    """`source` may also be an array of coordinates and bounds."""
    if getattr(getattr(source, "dtype", None), "kind", "O") in "iuf":
        rows = numbers(source, "restraints", None, 8).astype(float).tolist()
        return [_core.restraint_between(row[:3], row[3:6], *row[6:]) for row in rows]
    how = filled(_core.RestraintFileOptions(), **options)
    atoms = receptor._atoms, ligand._atoms
    return _read(source, atoms, lambda file: _core.read_restraints(file, *atoms, how, host().log))


def read_among(
    source: RestraintsLike, models: Sequence[Structure], **options: object
) -> list[_core.Restraint]:
    how = filled(_core.RestraintFileOptions(), **options)
    atoms = [one._atoms for one in models]
    return _read(
        source,
        atoms,
        lambda file: _core.read_restraints_among(file, atoms, how, host().log),
        with_copies=True,
    )


def _read(
    source: Any,
    bodies: Sequence[_core.Structure],
    read_file: Callable[[Path | _core.FileContent], list[_core.Restraint]],
    with_copies: bool = False,
) -> list[_core.Restraint]:
    """A table of cross-links is read as `links` reads one by default."""
    if not is_path(source):
        return read_file(_as_file(source))
    path = Path(source)
    if path.is_file() and not _core.may_be_link_table(path):
        with host().reading(path) as file:
            return read_file(file)

    from .._links.tables import as_text

    texts = as_text(path, {})
    if not _core.may_be_link_table(texts[0]):
        return read_file(texts[0])
    if not _core.is_link_table(texts[0], {}):
        try:
            return read_file(texts[0])
        except _core.Error as error:
            how = _core.option("sixdock.links(columns=)", "--columns of sixdock dock or links")
            advice = f"If it is a table of cross-links, name its columns with {how}"
            raise _core.Error(f"{error}. {advice}") from None
    table = _core.LinkTable([*texts], [], _core.TableOptions(), host().tell)
    found = _core.link_restraints(
        table, [*bodies], _core.MappingOptions(), with_copies, host().tell
    )
    tell(assessment_of(found.assessment))
    return found.restraints


def _as_file(source: Any) -> _core.FileContent:
    """Rows become the lines of a file in memory, so that one reader finds all atoms and faults."""
    if isinstance(source, Links):
        return _core.FileContent("links", source._annotated_text)
    rows = source.itertuples(index=False) if hasattr(source, "itertuples") else source
    text = "".join(_line(number, row) for number, row in enumerate(rows, start=1))
    if not text:
        raise _core.Error("there are no restraints; give at least one")
    return _core.FileContent("restraints", os.fsencode(text), line_word="row")


def _line(number: int, row: Any) -> str:
    values = row if isinstance(plain(row), Iterable) else [row]
    cells = row.split() if isinstance(row, str) else [_cell(value) for value in values]
    if len(cells) != 8 or any(len(cell.split()) != 1 or "#" in cell for cell in cells):
        raise _core.Error(f"restraints, row {number}: expected {_COLUMNS}, not {row!r}")
    return " ".join(cells) + "\n"


def _cell(value: object) -> str:
    """pandas makes residue 27 into 27.0 if its column has ever had a gap."""
    return str(value).removesuffix(".0").strip()
