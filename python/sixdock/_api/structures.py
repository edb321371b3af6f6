"""Atomic models, from files, gemmi or coordinates."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .. import _core
from . import output
from .host import host
from .inputs import Member, Snapshot
from .layout import to_write
from .values import Floats, PathLike, counted, filled, is_gemmi, is_path, naming, numbers

if TYPE_CHECKING:
    import gemmi
    from numpy.typing import ArrayLike

StructureLike: TypeAlias = (
    "Structure | PathLike | gemmi.Structure | gemmi.Model | gemmi.Chain | ArrayLike"
)


class Structure:
    """One conformation of a molecule. The calls make one for you; make it yourself to pick a part.

    source:       the path of a PDB or mmCIF file; a gemmi Structure, Model or Chain; or (n, 3)
                  coordinates in angstroms, taken as carbon atoms CA of residues 1 to n of chain A.
    chains:       use only these, as "A,B" or ["A", "B"].
    residues:     use only these, as "5-120,B:1-80". A range without a chain is of every chain.
    min_plddt:    drop the residues of a predicted model whose pLDDT is lower; 70 is usual.
    rename:       a new id for each of the chains that are left.
    name:         what results call it; by default, the path.
    keep_solvent: keep solvent and ions that are there in bulk, and markers that are no atoms.
    all_models:   take every MODEL as one body, even those that lie on top of one another.
    """

    def __init__(
        self,
        source: StructureLike,
        *,
        chains: str | Sequence[str] | None = None,
        residues: str | None = None,
        min_plddt: float | None = 0,
        rename: str | Sequence[str] | None = None,
        name: object = None,
        keep_solvent: bool = False,
        all_models: bool = False,
    ) -> None:
        options = filled(
            _core.StructureFileOptions(), keep_solvent=keep_solvent, all_models=all_models
        )
        self.name: str = name_of(source) if name is None else str(name)
        self._files: list[Path] = files_of(source)
        self._atoms: _core.Structure = _atoms_of(source, self.name, options)
        # What a PAE refers to.
        self._whole: _core.Structure = getattr(source, "_whole", self._atoms)
        if chains is not None:
            self._atoms = _core.select_chains(self._atoms, _ids(chains))
        if residues is not None:
            self._atoms = _core.select_residues(self._atoms, os.fsencode(residues))
        if min_plddt:
            self._atoms = _core.select_by_plddt(self._atoms, min_plddt, host().log)
        if rename is not None:
            self._atoms = _core.with_chain_ids(self._atoms, _ids(rename))

    @property
    def coordinates(self) -> Floats:
        """A read-only view of shape (atoms, 3): x, y and z in angstroms."""
        return _core.coordinates(self._atoms)

    def write(self, path: PathLike, *, plddt_to_b: bool = False) -> None:
        """Writes mmCIF if the name ends in .cif or .mmcif, and otherwise PDB. .gz may follow.

        plddt_to_b: turn a prediction's pLDDT into the B-factors that refinement programs expect.
        """
        import gzip

        name = Path(path).name.lower()
        is_mmcif = name.removesuffix(".gz").endswith((".cif", ".mmcif"))
        with output.staged_file(Path(path), self._files) as file:
            draft = file.with_name("draft.cif" if is_mmcif else "draft.pdb")
            with naming(draft, os.fspath(path)):
                _core.write_structure(draft, to_write(self._atoms, plddt_to_b))
            draft.rename(file)
            if name.endswith(".gz"):
                file.write_bytes(gzip.compress(file.read_bytes(), mtime=0))

    def __len__(self) -> int:
        return len(self._atoms)

    def __repr__(self) -> str:
        return f"<sixdock.Structure {self.name!r}: {counted(len(self), 'atom')}>"

    def _drop_badly_predicted(self) -> int:
        """Returns how many atoms have gone."""
        before = len(self)
        self._atoms = _core.without_badly_predicted(self._atoms, host().log)
        return before - len(self)

    def _at(self, solution: _core.Solution) -> "Structure":
        return self._moved(solution.motion_of(self._atoms))

    def _moved(self, motion: _core.Motion) -> "Structure":
        return self._with(_core.moved(self._atoms, motion))

    def _reshaped(self, pieces: Sequence[_core.Piece]) -> "Structure":
        return self._with(_core.reshaped(self._atoms, pieces)) if pieces else self

    def _with(self, atoms: _core.Structure) -> "Structure":
        made = copy(self)
        made._atoms = made._whole = atoms
        return made


def is_one_structure(source: object) -> bool:
    """As against a collection of them."""
    return (
        isinstance(source, Structure)
        or is_path(source)
        or _is_gemmi(source)
        or getattr(source, "ndim", 0) == 2
    )


def name_of(source: Any) -> str:
    if is_path(source):
        return os.fsdecode(source)
    if isinstance(source, Structure) or is_gemmi(source, "Structure", "Chain"):
        return source.name or "model"
    return "model"


def files_of(source: Any) -> list[Path]:
    """Those that it is read from, which no result may replace."""
    if isinstance(source, Member):
        return [source.absolute().tar]
    return [Path(source).absolute()] if is_path(source) else getattr(source, "_files", [])


def _is_gemmi(source: object) -> bool:
    return is_gemmi(source, "Structure", "Model", "Chain")


def _ids(chains: str | Sequence[str]) -> list[bytes]:
    listed = chains.split(",") if isinstance(chains, str) else list(chains)
    if not listed or isinstance(chains, Mapping):
        raise _core.Error(f'give chain ids in order, as "A,B" or ["A", "B"], not {chains!r}')
    return [os.fsencode(str(chain).strip()) for chain in listed]


def _atoms_of(source: Any, name: str, options: _core.StructureFileOptions) -> _core.Structure:
    if isinstance(source, Structure):
        return source._atoms
    if isinstance(source, _core.Structure):
        return source
    if isinstance(source, Snapshot):
        return _core.read_structure(source.content, options, host().log)
    if is_path(source):
        with host().reading(Path(source)) as file:
            return _core.read_structure(file, options, host().log)
    rows = _gemmi_rows if _is_gemmi(source) else _carbon_rows
    models = source if is_gemmi(source, "Structure") else [source]
    atoms = _core.structure_from(os.fsencode(name), map(rows, models), options, host().log)
    if is_gemmi(source, "Structure"):
        with suppress(RuntimeError):  # A chain's id is too long for the PDB format.
            return _core.with_pdb_records(atoms, source.make_pdb_headers())
    return atoms


def _carbon_rows(source: object) -> Iterator[tuple[object, ...]]:
    points = numbers(source, "a structure that is no path or gemmi object", None, 3)
    for n, point in enumerate(points.astype(float).tolist(), start=1):
        yield point, 6, "CA", " ", "UNK", n, " ", "A", "", False, n, 0, 1.0, 0.0


def _gemmi_rows(source: Any) -> Iterator[tuple[object, ...]]:
    """Of a Model or a Chain."""
    for chain in [source] if is_gemmi(source, "Chain") else source:
        for residue in chain:
            seqid, hetero = residue.seqid, residue.het_flag == "H"
            own = (residue.name, seqid.num or 0, seqid.icode, chain.name, residue.segment, hetero)
            for a in residue:
                first = (a.pos.tolist(), a.element.atomic_number, a.name, a.altloc or " ")
                yield *first, *own, a.serial, a.charge, a.occ, a.b_iso
