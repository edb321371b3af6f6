"""How well placed models agree with the map, and with one another."""

import os
from typing import Any, NamedTuple, cast

from .. import _core
from .maps import Map
from .values import Floats, counted, frozen


class Residue(NamedTuple):
    model: str
    chain: str
    number: int
    insertion_code: str
    name: str
    cc: float  # Of the unfiltered densities round it.


class Domain(NamedTuple):
    model: str
    residues: str  # As `Structure(residues=)` takes them.
    size: int
    verdict: str  # "fits", "out" or "no place". One with no place is left out of the model.
    cc: float
    share_in_density: float
    turn: float  # In degrees, against the model's largest rigid part.


class Clash(NamedTuple):
    model: str
    other: str
    atom_pairs: int  # Of heavy atoms under 2.2 angstroms apart.
    backbone_pairs: int


class Validation:
    """Of the best fit and its copies, or of an assembly. `pandas.DataFrame` takes its lists."""

    def __init__(self, found: _core.Validation) -> None:
        self._found = found
        self._names = [os.fsdecode(name) for name in found.names]

    @property
    def residues(self) -> list[Residue]:
        """Each amino acid and nucleotide, with its correlation."""
        return [
            Residue(name, one.chain, one.number, one.insertion_code.strip(), one.name, one.cc)
            for name, own in zip(self._names, self._found.residues, strict=False)
            for one in own
        ]

    @property
    def domains(self) -> list[Domain]:
        return [
            Domain(
                name, one.residues, one.size, one.verdict, one.cc, one.share_in_density, one.turn
            )
            for name, own in zip(self._names, self._found.domains, strict=False)
            for one in own
        ]

    @property
    def clashes(self) -> list[Clash]:
        """A row for each two subunits that have any."""
        names = self._names
        return [
            Clash(names[one.first], names[one.second], one.pairs, one.backbone_pairs)
            for one in self._found.clashes
        ]

    @property
    def fsc(self) -> Floats:
        """(n, 2): each shell's resolution in angstroms, and the correlation of map and models."""
        return frozen([(one.resolution, one.correlation) for one in self._found.fsc]).reshape(-1, 2)

    @property
    def fsc_resolution(self) -> float | None:
        """In angstroms: how far the FSC stays at 0.5 or more. None if it never gets there."""
        return self._found.fsc_resolution or None

    @property
    def unexplained(self) -> Map:
        """The searched part of the map, with background 0 and peak 1, less the models' density."""
        return Map(cast(Any, self._found.unexplained))

    def __repr__(self) -> str:
        reach = f"{self.fsc_resolution:.1f} A" if self.fsc_resolution else "no resolution"
        clashes = counted(sum(one.atom_pairs for one in self.clashes), "clashing pair")
        return f"<sixdock.Validation: FSC 0.5 at {reach}; {clashes}>"
