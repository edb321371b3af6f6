"""Where all the subunits of a complex go in one map."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .. import _core, _report
from .._core import option
from . import defaults, output
from .assessment import tell
from .host import Progress, host, keeping_warnings, reporting
from .layout import is_mmcif, to_write
from .maps import Map, MapLike, as_map, with_half_maps
from .pae import PaeLike, predicted_errors
from .restraints import RestraintsLike, read_among
from .results import ValidatedPoses, delimiter_bytes, outdate_corrected_map
from .scoring import named_atoms, search_options
from .structures import Structure, StructureLike, files_of, is_one_structure
from .values import Floats, PathLike, counted, filled, frozen, real, whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Copies = int | Literal["auto"]
MOST_COPIES = 1000


@keeping_warnings
def assemble(
    map: MapLike,
    resolution: float,
    models: "StructureLike | Iterable[StructureLike]",
    *,
    copies: "int | Literal['auto'] | Sequence[Copies]" = 1,
    restraints: RestraintsLike | None = None,
    restraint_fraction: float | None = None,
    skip_missing: bool = False,
    angle: float | None = None,
    rotations: "ArrayLike | None" = None,
    laplace: bool | None = None,
    core_weighted: bool = defaults.SEARCH.core_weighted,
    legacy_weights: bool = defaults.SEARCH.legacy_weights,
    domains: bool = False,
    refine_atoms: bool = True,
    pae: "Sequence[PaeLike | None] | None" = None,
    flip_hand: bool = False,
    half_maps: "Sequence[MapLike] | None" = None,
    symmetry: str = "auto",
    rise: float | None = None,
    twist: float | None = None,
    refine_voxel_size: bool = False,
    full_scan: bool = False,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "Assembly":
    """Places many models in one map, the surest first, and says which could not be placed.

    copies:     how many to place of each model: one number for all, or one for each.
                "auto" places as many as the map shows.
    restraints: links between the models. One to a model with copies holds if any copy meets it.
                `Structure(path, rename="B")` gives a model the chain id that the links use.
    pae:        one for each model, or None for a model that has none. It implies `domains`.

    The other arguments are those of `refine`. The largest models settle the hand and voxel size.
    """
    repeat = host().repeat(assemble, locals())
    resolution = real(resolution, "the resolution")
    sources: Any = [models] if is_one_structure(models) else models
    subunits = [Structure(one) for one in sources]
    is_one = isinstance(copies, str) or not isinstance(copies, Iterable)
    asked: Any = [copies] * len(subunits) if is_one else copies
    wanted = [copies_of(number) for number in asked]
    if not subunits:
        raise _core.Error("there are no models; give at least one")
    if len(wanted) != len(subunits):
        raise _core.Error(f"copies has {len(wanted)} numbers for {counted(len(subunits), 'model')}")
    density = as_map(map)
    options = search_options(
        rotations,
        threads,
        angle=angle,
        laplace=laplace,
        core_weighted=core_weighted,
        legacy_weights=legacy_weights,
        domains=domains or pae is not None,
        refine_atoms=refine_atoms,
        flip_hand=flip_hand,
        refine_voxel_size=refine_voxel_size,
    )
    errors = [None] * len(subunits) if pae is None else list(pae)
    if len(errors) != len(subunits):
        raise _core.Error(
            f"{option('pae')} has {len(errors)} for {counted(len(subunits), 'model')}; "
            "give one for each"
        )
    constraints = filled(
        _core.Constraints(),
        link_fraction=restraint_fraction,
        predicted_errors=[predicted_errors(*pair) for pair in zip(errors, subunits, strict=True)],
    )
    if restraints is not None:
        constraints.links = read_among(restraints, subunits, skip_missing=skip_missing)
    opened = host().open_backend(backend)
    prepared = density._prepared_for_refining(resolution, full_scan, symmetry, rise, twist, options)
    prepared = with_half_maps(prepared, half_maps)
    to_place = _library_models([named_atoms(one) for one in subunits], wanted)
    with reporting(progress) as show:
        options.set_progress(show)
        found = _core.assemble(
            prepared, to_place, options, constraints, opened, host().tell, host().store()
        )
    inputs = (density, *subunits, restraints, *errors, *(half_maps or ()))
    files = [path for one in inputs for path in files_of(one)]
    built = Assembly(found, subunits, wanted, density, resolution, constraints.links, files, repeat)
    built._facts["laplace"] = bool(len(built) == 1 if laplace is None else laplace)
    built._facts["domain_laplace"] = laplace is None or bool(laplace)
    return built


def copies_of(asked: Copies) -> int:
    if isinstance(asked, str) and asked == "auto":
        return _core.AS_MANY_AS_FIT
    return whole(asked, "the number of copies", 1, MOST_COPIES)


def _library_models(models: list[_core.Structure], copies: list[int]) -> list[_core.AssemblyModel]:
    return [_core.AssemblyModel(*pair) for pair in zip(models, copies, strict=True)]


def name_pattern(names: Iterable[PathLike]) -> str:
    """These files in either format."""
    return f"({'|'.join(re.escape(Path(name).stem) for name in names)})" + r"\.(pdb|cif)"


class Likely(NamedTuple):
    name: str  # As in `failures`.
    rank: int  # From 1.
    rel_z: float  # Against the density that was left when it was last sought.
    cc: float
    structure: Structure


class Guess(NamedTuple):
    name: str  # As in `failures`.
    probability: float
    structure: Structure


class Assembly(ValidatedPoses):
    """The subunits that `assemble` placed, in the order of their placing. Arrays are read-only.

    Poses are as in `Fits`, and are scored against the map less the other subunits.
    `to_dataframe()` has a row for each, under its name.
    """

    def __init__(
        self,
        found: _core.Assembly,
        subunits: list[Structure],
        copies: list[int],
        density: Map,
        resolution: float,
        links: list[_core.Restraint],
        files: list[Path],
        repeat: str,
    ) -> None:
        prepared = found.take_map()
        super().__init__(found.assessment, prepared, density)
        self._found: _core.Assembly = found
        self._subunits = subunits
        self._copies = copies
        self._files = files
        self._repeat = repeat
        self._all = [(os.fsdecode(one.name), one) for one in found.placements]
        self._placed = [(name, one) for name, one in self._all if one.solution]
        self._solutions = [one.solution for _, one in self._all if one.solution]
        models = [one._atoms for one in subunits]
        self._facts |= _report.assembly_facts(found, prepared, resolution, models, links)
        self._list_the_placed()
        tell(self.assessment)

    @property
    def names(self) -> list[str]:
        """Those of the placed subunits' files. Copies are numbered."""
        return [name for name, _ in self._placed]

    @property
    def gaps(self) -> Floats:
        """Each subunit's lead in nats over the best other place that it might have had."""
        return frozen([one.gap for _, one in self._placed])

    @property
    def probabilities(self) -> Floats:
        """For each placed subunit: that it is there, in this pose."""
        return frozen([one.probability for _, one in self._placed])

    @property
    def failures(self) -> list[tuple[str, str]]:
        """The name of each subunit that could not be placed, and why."""
        return [(name, one.doubt) for name, one in self._all if not one.solution]

    @property
    def likely(self) -> list[Likely]:
        """A few poses for each model that has copies without a place. None of them is sure."""
        return [
            Likely(name, rank, pose.rel_z, pose.cc, self._shape_of(one)._at(pose))
            for name, one in self._all
            for rank, pose in enumerate(one.likely, 1)
        ]

    @property
    def guess(self) -> list[Guess]:
        """The likeliest poses that complete the assembly. Unlike `likely`, they fit together."""
        return [
            Guess(name, one.probability, self._shape_of(one)._at(one.guess))
            for name, one in self._all
            if one.guess
        ]

    def write(
        self,
        directory: PathLike,
        *,
        delimiter: str = ",",
        report: bool = True,
        format: str = "pdb",
        plddt_to_b: bool = False,
    ) -> None:
        """Writes the files of `sixdock assemble`. See `Fits.write` for the last two keywords."""
        with self._writing(directory, "assemble", "") as files:
            # An earlier assembly's models may have any names.
            earlier = [path.name for path in _core.files_written_by(Path(directory), "assemble")]
            models = (name for name in earlier if name.endswith((".pdb", ".cif")))
            output.outdate(files, name_pattern(n for n in models if not n.startswith("old_")))
            outdate_corrected_map(files, directory, "assemble")
            written = [to_write(one._atoms, plddt_to_b) for one in self._subunits]
            to_place, between = _library_models(written, self._copies), delimiter_bytes(delimiter)
            placed = self._found.add_to(files, to_place, between, is_mmcif(format))
            # What is left over is opened too, but hidden.
            left = sorted({*files.stage.glob("likely_*")} - {files.stage / one for one in placed})
            left += files.stage.glob("guess.ent")
            left += files.stage.glob("guess.mmcif")
            left += files.stage.glob("unexplained.mrc") if self.failures else ()
            opened = [*placed, *(Path(one.name) for one in left)]
            self._add_view(files, self._shown_map(files), opened, shown=len(placed))
            self._add_report(files, self._facts, report)

    def _list_the_placed(self) -> None:
        lines = [f"Placed {len(self)} of {counted(len(self._all), 'subunit')}:"]
        lines.append("      cc  probability    links  subunit")
        for (name, one), solution in zip(self._placed, self._solutions, strict=True):
            links = f"{one.links_met}/{one.links}"
            probability = math.floor(1000 * one.probability) / 1000
            lines.append(f"{solution.cc:8.3f}{probability:13.3f}{links:>9}  {Path(name).stem}")
        if poses := sum(len(one.likely) for _, one in self._all):
            lines.append(f"Those without a place have {counted(poses, 'likely pose')}, none sure")
        for line in lines:
            host().tell(False, line)

    def _model_of(self, index: int) -> Structure:
        return self._shape_of(self._placed[index][1])

    def _shape_of(self, placement: _core.Placement) -> Structure:
        return self._subunits[placement.model]._reshaped(placement.pieces)

    def _summary(self) -> str:
        return f"{len(self)} of {counted(len(self._all), 'subunit')} placed"

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {
            "name": self.names,
            "gap": [one.gap for _, one in self._placed],
            "probability": self.probabilities.tolist(),
            "links_met": [one.links_met for _, one in self._placed],
            "links": [one.links for _, one in self._placed],
            **self._pose_columns(),
        }
