"""How well placed models agree with the map, and with one another."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from .. import _core, _report
from .host import host
from .maps import Map
from .values import Floats, counted, frozen

FILES = r"(residues|domains|clashes|fsc)\.csv|unexplained\.mrc"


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

    def __init__(
        self,
        prepared: _core.PreparedMap,
        fitted: Sequence[tuple[str, _core.Structure]],
        domains: Sequence[Sequence[_core.DomainFit]],
        fixed: Sequence[tuple[str, _core.Structure]] = (),
    ) -> None:
        """Each model comes with its name. The first of the fitted ones have their `domains`."""
        models = [model for _, model in fitted]
        self._found = _core.validate(prepared, models, [model for _, model in fixed])
        self._names = [name for name, _ in (*fitted, *fixed)]
        self._domains = [
            [_domain(name, one) for one in own]
            for name, own in zip(self._names, domains, strict=False)
        ]
        self._domain_fits = [list(own) for own in domains]
        self._facts = _report.validation_facts(
            self._found, self._names, self._domains, prepared, models[: len(domains)]
        )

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
        return [one for own in self._domains for one in own]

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

    def _tell(self) -> None:
        tell = host().tell
        if self.fsc_resolution:
            tell(False, f"The FSC of map and model is 0.5 or more to {self.fsc_resolution:.1f} A")
        for one in self.domains:
            which = f"residues {one.residues} of {one.model}"
            if one.verdict == "no place":
                tell(True, f"{which} found no place, and are left out")
            elif one.verdict == "out":
                tell(True, f"{which} do not fit where they lie")
            elif one.turn:
                tell(
                    False,
                    f"Residues {one.residues} of {one.model} turned by {one.turn:.0f} degrees",
                )
        for clash, found in zip(self.clashes, self._found.clashes, strict=True):
            if found.interpenetrates:
                tell(True, f"the backbones of {clash.model} and {clash.other} interpenetrate")

    def _add_to(self, files: _core.ResultFiles, delimiter: bytes) -> None:
        names = [os.fsencode(name) for name in self._names]
        _core.add_validation(files, self._found, names, self._domain_fits, delimiter)


def _domain(model: str, fit: _core.DomainFit) -> Domain:
    verdict = "out" if fit.is_out else "fits" if fit.is_placed else "no place"
    return Domain(model, fit.residues, fit.size, verdict, fit.cc, fit.share_in_density, fit.turn)
