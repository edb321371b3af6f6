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


class ModelQuality(NamedTuple):
    held_out_fsc: float  # Of map and models, in the shells that chose the freedom.
    q_score: float
    bond_deviation: float  # In angstroms: the root mean square, against the models as given.
    broken_bonds: int
    clashes: int
    ramachandran_outliers: int


class RefinedResidue(NamedTuple):
    model: str
    chain: str
    number: int
    insertion_code: str
    name: str
    shift: float  # In angstroms, from where the rigid domains had it.
    q_score: float
    b_factor: float
    restored: bool  # It had been trimmed, or had found no place.
    rebuild: bool


class Stretch(NamedTuple):
    model: str
    residues: str  # As `Structure(residues=)` takes them.
    size: int
    verdict: str  # "rebuild" or "left out".


class Refinement(NamedTuple):
    """What the refinement of all atoms made of the models."""

    before: ModelQuality
    after: ModelQuality
    held_out: tuple[float, float]  # The resolutions between which shells were held out.
    free: bool  # If not, those shells bore out no more than rigid domains.
    residues: list[RefinedResidue]
    stretches: list[Stretch]


def _refinement_of(found: _core.Refinement, names: list[str]) -> Refinement:
    before, after = (
        ModelQuality(*(getattr(one, field) for field in ModelQuality._fields))
        for one in (found.before, found.after)
    )
    residues = [
        RefinedResidue(
            name,
            one.chain,
            one.number,
            one.insertion_code.strip(),
            one.name,
            one.shift,
            one.q_score,
            one.b_factor,
            one.is_restored,
            one.is_doubtful,
        )
        for name, own in zip(names, found.residues, strict=False)
        for one in own
    ]
    stretches = [
        Stretch(names[one.subunit], one.residues, one.size, one.verdict) for one in found.stretches
    ]
    held_out = found.held_out_from, found.held_out_to
    return Refinement(before, after, held_out, found.is_free, residues, stretches)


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
    def refinement(self) -> Refinement | None:
        """None unless all atoms were refined, as they are after `domains=True`."""
        found = self._found.refinement
        return _refinement_of(found, self._names) if found else None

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
