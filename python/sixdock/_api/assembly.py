"""Where all the subunits of a complex go in one map."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import _core, _report
from .._core import option
from . import defaults, output, validation
from .calibration import Calibration, check_voxel_size
from .host import Progress, host, keeping_warnings, reporting
from .layout import is_mmcif, to_write
from .maps import Map, MapLike, as_map
from .pae import PaeLike, predicted_errors
from .restraints import RestraintsLike, read_among
from .results import PosesInMap, delimiter_bytes
from .scoring import search_options
from .structures import Structure, StructureLike, files_of, is_one_structure
from .validation import Validation
from .values import Floats, PathLike, counted, filled, frozen, real, whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@keeping_warnings
def assemble(
    map: MapLike,
    resolution: float,
    models: "StructureLike | Iterable[StructureLike]",
    *,
    copies: int | Sequence[int] = 1,
    restraints: RestraintsLike | None = None,
    restraint_fraction: float = defaults.CONSTRAINTS.link_fraction,
    skip_missing: bool = False,
    angle: float | None = None,
    rotations: "ArrayLike | None" = None,
    laplace: bool | None = None,
    core_weighted: bool = defaults.SEARCH.core_weighted,
    legacy_weights: bool = defaults.SEARCH.legacy_weights,
    domains: bool = False,
    pae: "Sequence[PaeLike | None] | None" = None,
    flip_hand: bool = False,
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
    restraints: links between the models. One to a model with copies holds if any copy meets it.
                `Structure(path, rename="B")` gives a model the chain id that the links use.
    pae:        one for each model, or None for a model that has none. It implies `domains`.
    flip_hand:  let the largest models settle the map's hand first.

    The other arguments are those of `refine`.
    """
    repeat = host().repeat(assemble, locals())
    resolution = real(resolution, "the resolution")
    sources: Any = [models] if is_one_structure(models) else models
    subunits = [Structure(one) for one in sources]
    wanted = list(copies) if isinstance(copies, Iterable) else [copies] * len(subunits)
    if not subunits:
        raise _core.Error("there are no models; give at least one")
    if len(wanted) != len(subunits):
        raise _core.Error(f"copies has {len(wanted)} numbers for {counted(len(subunits), 'model')}")
    wanted = [whole(number, "the number of copies", 1, 1000) for number in wanted]
    density = as_map(map)
    files = files_of(density)
    scoring = {"angle": angle, "laplace": laplace, "core_weighted": core_weighted}
    scoring["legacy_weights"] = legacy_weights
    options = search_options(rotations, threads, domains=domains or pae is not None, **scoring)
    errors = [None] * len(subunits) if pae is None else list(pae)
    if len(errors) != len(subunits):
        raise _core.Error(
            f"--pae has {len(errors)} for {counted(len(subunits), 'model')}; give one for each"
        )
    constraints = filled(
        _core.Constraints(),
        link_fraction=restraint_fraction,
        predicted_errors=[predicted_errors(*pair) for pair in zip(errors, subunits, strict=True)],
    )
    if restraints is not None:
        constraints.links = read_among(restraints, subunits, skip_missing=skip_missing)
        _count_links(constraints.links)
    opened = host().open_backend(backend)
    with reporting(progress) as show:
        options.set_progress(show)
        trial = search_options(rotations, threads, flip_hand=flip_hand, **scoring)
        trial.set_progress(show)
        trials = Calibration(resolution, subunits, trial, opened)
        if refine_voxel_size:
            density = trials.with_best_voxel_size(density)
        mirror_image, voxel_size = None, density.voxel_size
        if flip_hand and trials.is_mirrored(density._with(density._density)):
            density, name = density.flipped(), density._name
            density._name, mirror_image = name, density._density
        prepare = density._prepared_in_either_hand if flip_hand else density._prepared_for_refining
        prepared = prepare(resolution, full_scan, symmetry, rise, twist)
        to_place = _library_models(subunits, wanted)
        placements = _core.assemble(
            prepared, to_place, options, constraints, opened, host().tell, host().store()
        )
    files = [*files, *(path for one in (*subunits, restraints, *errors) for path in files_of(one))]
    names = file_names([one.name for one in subunits], wanted)
    atoms = [one._atoms for one in subunits]
    facts = _report.assembly_facts(
        placements, density._coarse, resolution, atoms, names, constraints.links
    )
    built = Assembly(placements, subunits, wanted, density, files, facts, repeat)
    built._mirror_image = mirror_image
    built._set_map(prepared, voxel_size)
    facts["laplace"] = bool(len(built) == 1 if laplace is None else laplace)
    facts["domain_laplace"] = laplace is None or bool(laplace)
    if len(built):
        placed = [
            (Path(name).stem, built.structure(i)._atoms) for i, name in enumerate(built.names)
        ]
        largest = max(range(len(built)), key=lambda i: len(built._model_of(i)))
        own_domains = [one.domains for one in placements if one.solution]
        if not any(one.is_out for one in own_domains[largest]):
            check_voxel_size(prepared, voxel_size, resolution, built.structure(largest))
        built._validation = Validation(prepared, placed, own_domains)
        facts["validation"] = built._validation._facts
        built._validation._tell()
        if built.failures:
            facts["unexplained"] = _report.coarse_map(built._validation.unexplained._density, "")
        if any(one.verdict == "out" for one in built._validation.domains) and not options.domains:
            advice = f"they fit better with {option('domains=True')}"
            host().tell(True, f"if their parts are at the wrong angle, {advice}")
    return built


def _count_links(links: list[_core.Restraint]) -> None:
    used = sum(link.is_between_models for link in links)
    host().tell(False, f"{counted(used, 'link')} among the models; {len(links) - used} passed over")
    if not used:
        rename = option("Structure(..., rename=)", "FILE:CHAIN")
        host().tell(True, f"no link joins two models; {rename} gives a model the links' chain id")


def _library_models(subunits: list[Structure], copies: list[int]) -> list[_core.AssemblyModel]:
    return [_core.AssemblyModel(s._atoms, n) for s, n in zip(subunits, copies, strict=True)]


def _own_name(model: str) -> tuple[str, str]:
    """The stem and the ending of its result file."""
    name = Path(Path(model).name.removesuffix(".gz"))
    if name.suffix[1:2].isdigit():  # A version, as in Q9.1, is no ending.
        return name.name, ".pdb"
    return name.stem or "model", ".cif" if name.suffix.lower() in (".cif", ".mmcif") else ".pdb"


def file_names(models: Sequence[str], copies: Sequence[int]) -> list[list[str]]:
    """For each copy of each model: its own file's name, with a number if others want that too."""
    own = [(*_own_name(model), number) for model, number in zip(models, copies, strict=True)]
    demand = Counter({"assembly": 1})
    for stem, _, number in own:
        demand[stem] += number
    taken = set(demand)

    def unique(stem: str) -> str:
        if demand[stem] > 1:
            stem = next(s for n in range(1, len(taken) + 2) if (s := f"{stem}_{n}") not in taken)
            taken.add(stem)
        return stem

    return [[unique(stem) + ending for _ in range(number)] for stem, ending, number in own]


def name_pattern(names: Iterable[str]) -> str:
    """These files in either format."""
    return f"({'|'.join(re.escape(Path(name).stem) for name in names)})" + r"\.(pdb|cif)"


class Likely(NamedTuple):
    name: str  # As in `failures`.
    rank: int  # From 1.
    rel_z: float  # Against the density that was left when it was last sought.
    cc: float
    structure: Structure


class Assembly(PosesInMap):
    """The subunits that `assemble` placed, in the order of their placing. Arrays are read-only.

    Poses are as in `Fits`, and are scored against the map less the other subunits.
    `to_dataframe()` has a row for each, under its name.
    """

    def __init__(
        self,
        placements: list[_core.Placement],
        subunits: list[Structure],
        copies: list[int],
        density: Map,
        files: list[Path],
        facts: _report.Facts,
        repeat: str,
    ) -> None:
        self._subunits = subunits
        self._copies = copies
        self._view_lines = density._view_lines
        self._files = files
        self._facts = facts
        self._repeat = repeat
        self._file_names = file_names([one.name for one in subunits], copies)
        unused = [iter(names) for names in self._file_names]
        self._all = [(next(unused[one.model]), one) for one in placements]
        self._placed = [(name, one) for name, one in self._all if one.solution]
        self._solutions = [one.solution for one in placements if one.solution]
        self._validation: Validation | None = None
        self._tell_what_was_placed()

    @property
    def validation(self) -> Validation | None:
        """How well the placed subunits fit. None if there is none."""
        return self._validation

    @property
    def names(self) -> list[str]:
        """Those of the placed subunits' files. Copies are numbered."""
        return [name for name, _ in self._placed]

    @property
    def gaps(self) -> Floats:
        """Each subunit's lead in sigma over the best other place that it might have had."""
        return frozen([one.gap for _, one in self._placed])

    @property
    def failures(self) -> list[tuple[str, str]]:
        """The name of each subunit that could not be placed, and why."""
        return [(name, one.doubt) for name, one in self._all if not one.solution]

    @property
    def likely(self) -> list[Likely]:
        """A few poses for each model that has copies without a place. None of them is sure."""
        return [
            Likely(name, rank, pose.rel_z, pose.cc, model._at(pose))
            for name, one in self._all
            for model in [self._subunits[one.model]._reshaped(one.pieces)] * bool(one.likely)
            for rank, pose in enumerate(one.likely, 1)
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
        outdated = rf"assembly\.(pdb|cif)|likely(\.csv|_.*\.(ent|mmcif))|{validation.FILES}"
        with self._writing(directory, "assemble", outdated) as files:
            to_place = [one._with(to_write(one._atoms, plddt_to_b)) for one in self._subunits]
            # An earlier assembly's models may have any names.
            earlier = [path.name for path in _core.files_written_by(Path(directory), "assemble")]
            models = (name for name in earlier if name.endswith((".pdb", ".cif")))
            output.outdate(files, name_pattern(n for n in models if not n.startswith("old_")))
            if "flipped.mrc" in earlier:  # One of powerfit's goes with its fits.
                output.outdate(files, r"flipped\.mrc")
            arguments = (
                _library_models(to_place, self._copies),
                [[os.fsencode(name) for name in copies] for copies in self._file_names],
                [one for _, one in self._all],
                delimiter_bytes(delimiter),
                is_mmcif(format),
            )
            placed = _core.add_assembly(files, *arguments)
            _core.add_likely_poses(files, *arguments)
            if self._validation:
                self._validation._add_to(files, delimiter_bytes(delimiter))
            # What is left over is opened too, but hidden.
            left = sorted({*files.stage.glob("likely_*")} - {files.stage / one for one in placed})
            left += files.stage.glob("unexplained.mrc") if self.failures else ()
            opened = [*placed, *(Path(one.name) for one in left)]
            self._add_view(files, self._map_lines(files), opened, shown=len(placed))
            self._add_report(files, self._facts, report)

    def _tell_what_was_placed(self) -> None:
        tell = host().tell
        tell(False, f"Placed {len(self)} of {counted(len(self._all), 'subunit')}:")
        tell(False, "      cc     gap    links  subunit")
        for (name, one), solution in zip(self._placed, self._solutions, strict=True):
            links = f"{one.links_met}/{one.links}"
            tell(False, f"{solution.cc:8.3f}{one.gap:8.1f}{links:>9}  {Path(name).stem}")
        for name, why in self.failures:
            tell(True, f"{name} could not be placed: {why}")
        if poses := sum(len(one.likely) for _, one in self._all):
            tell(False, f"Those without a place have {counted(poses, 'likely pose')}, none sure")

    def _model_of(self, index: int) -> Structure:
        _, placement = self._placed[index]
        return self._subunits[placement.model]._reshaped(placement.pieces)

    def _summary(self) -> str:
        return f"{len(self)} of {counted(len(self._all), 'subunit')} placed"

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {
            "name": self.names,
            "gap": [one.gap for _, one in self._placed],
            "links_met": [one.links_met for _, one in self._placed],
            "links": [one.links for _, one in self._placed],
            **self._pose_columns(),
        }
