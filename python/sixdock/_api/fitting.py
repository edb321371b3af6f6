"""Where one model fits in a map."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import _core, _report
from .._core import option
from . import chimerax, defaults
from .assessment import tell
from .host import Progress, host, keeping_warnings, reporting
from .layout import is_mmcif, to_write
from .maps import Map, MapLike, as_map, is_map, with_half_maps
from .pae import PaeLike, predicted_errors
from .restraints import RestraintsLike, read_among
from .results import ValidatedPoses, delimiter_bytes
from .scoring import confined, named_atoms, search_options, search_run
from .structures import Structure, StructureLike, files_of, is_one_structure
from .values import PathLike, counted, filled, real, whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


@keeping_warnings
def fit(
    map: MapLike,
    resolution: float,
    model: StructureLike,
    *,
    angle: float = defaults.SCAN.angle,
    rotations: "ArrayLike | None" = None,
    laplace: bool = defaults.SCAN.laplace,
    core_weighted: bool = defaults.SEARCH.core_weighted,
    legacy_weights: bool = defaults.SEARCH.legacy_weights,
    mask: "MapLike | None" = None,
    region: Sequence[float] | None = None,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "Fits":
    """Scores every rotation and grid translation of a model in a map: what `powerfit` does.

    map:            a path, a gemmi map, or a `Map`, which takes arrays and serves many calls.
    resolution:     the map's, in angstroms.
    laplace:        filter map and model, which brings out their edges.
    core_weighted:  count the model's buried parts more.
    legacy_weights: use PowerFit's own core weights.
    mask:           put the model only where this map is above half its maximum.
    region:         (x, y, z, radius) in angstroms: put the model's centre only in this ball.

    `help(sixdock)` has the keywords that all calls share.
    """
    repeat = host().repeat(fit, locals())
    resolution = real(resolution, "the resolution")
    moving, density = _atomic(model, map), as_map(map)
    options = search_options(
        rotations,
        threads,
        refine=False,
        angle=angle,
        laplace=laplace,
        core_weighted=core_weighted,
        legacy_weights=legacy_weights,
    )
    with reporting(progress) as show:
        if mask is None and region is None:
            target = density._prepare(_core.target_map, resolution)
            found = _core.fit_on_grid(
                target, moving._atoms, options, *search_run(backend, options, show)
            )
        else:
            places = confined(mask, region)
            prepared = density._prepare(_core.map_for_full_scan, resolution)
            run = search_run(backend, options, show)
            found = _core.search_and_refine(prepared, moving._atoms, options, places, *run)
    files = [path for one in (moving, density, mask) for path in files_of(one)]
    fits = Fits(found, moving, density, resolution, _core.Constraints(), files, repeat)
    fits._facts["laplace"] = bool(laplace)
    return fits


@keeping_warnings
def refine(
    map: MapLike,
    resolution: float | None,
    model: StructureLike,
    *,
    angle: float | None = None,
    rotations: "ArrayLike | None" = None,
    laplace: bool | None = None,
    core_weighted: bool = defaults.SEARCH.core_weighted,
    legacy_weights: bool = defaults.SEARCH.legacy_weights,
    mask: "MapLike | None" = None,
    region: Sequence[float] | None = None,
    flip_hand: bool = False,
    fixed: "StructureLike | Iterable[StructureLike] | None" = None,
    restraints: RestraintsLike | None = None,
    restraint_fraction: float | None = None,
    skip_missing: bool = False,
    domains: bool = False,
    refine_atoms: bool = True,
    pae: "PaeLike | None" = None,
    half_maps: "Sequence[MapLike] | None" = None,
    symmetry: str = "auto",
    rise: float | None = None,
    twist: float | None = None,
    refine_voxel_size: bool = False,
    search: bool = True,
    full_scan: bool = False,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "Fits":
    """Searches the whole map from coarse to fine, optimises the best poses off the grid, and gives
    the probability of the best. A hand, contrast or voxel size that is surely wrong is corrected.

    resolution:         only a hint. None takes it from the map.
    half_maps:          two independent reconstructions of the map, which show its noise.
    angle:              by default, chosen from the model's size and the resolution.
    laplace:            for the cc that is reported. By default, on unless there are fixed subunits.
    flip_hand:          take both hands for equally likely, and keep the better even in doubt.
    fixed:              subunits that are already placed. Their density is subtracted, and poses
                        that clash with them are excluded.
    restraints:         links between the model and those, as a file or as rows of (chain1,
                        residue1, atom1, chain2, residue2, atom2, min, max), in angstroms.
    restraint_fraction: the part of them that must hold. By default none must, and each adds its
                        likelihood.
    skip_missing:       go on without the links whose atoms are not there.
    domains:            for a predicted model: trim what is predicted badly, let the domains move
                        against one another, and refine all atoms. The poses are then of the model
                        in its new shape.
    refine_atoms:       if False, `domains` stops at rigid domains, whose hinges stay open.
    pae:                its predicted aligned error, as a file or a matrix, to draw the domains by.
                        It implies `domains`.
    symmetry:           the map's: "auto", "none", "helical", or a group such as "C3", "D7", "T",
                        "O" or "I". One asymmetric unit is searched, and copies are exact mates.
    rise, twist:        of a helix, in angstroms and degrees. Without them they are found.
    refine_voxel_size:  use the voxel size at which the model fits best, however little it gains.
    search:             if False, refine the model from where it stands, and give no other pose.
    full_scan:          scan the map at its full resolution, as `fit` does. That is far slower.

    The other arguments are those of `fit`.
    """
    repeat = host().repeat(refine, locals())
    moving, density = _atomic(model, map), as_map(map)
    resolution = density._resolution(resolution)
    options = search_options(
        rotations,
        threads,
        angle=angle,
        laplace=laplace,
        core_weighted=core_weighted,
        legacy_weights=legacy_weights,
        flip_hand=flip_hand,
        domains=domains or pae is not None,
        refine_atoms=refine_atoms,
        refine_voxel_size=refine_voxel_size,
    )
    sources: Any = () if fixed is None else [fixed] if is_one_structure(fixed) else fixed
    placed = [Structure(one) for one in sources]
    constraints = filled(
        confined(mask, region),
        fixed=[named_atoms(one) for one in placed],
        link_fraction=restraint_fraction,
        predicted_errors=[predicted_errors(pae, moving)],
    )
    if restraints is not None:
        if not placed:
            raise _core.Error(
                f"{option('restraints')} needs {option('fixed')}: "
                "links tie the model to placed subunits"
            )
        constraints.links = read_among(restraints, [moving, *placed], skip_missing=skip_missing)
    prepared = density._prepared_for_refining(resolution, full_scan, symmetry, rise, twist, options)
    prepared = with_half_maps(prepared, half_maps)
    job = prepared, moving._atoms, options, constraints
    with reporting(progress) as show:
        options.set_progress(show)
        if search:
            found = _core.search_and_refine(*job, *search_run(backend, options, show))
        else:
            found = _core.refine_in_place(*job, host().log)
    if found.finest_scan:
        host().log(False, f"The finest scan was at a resolution of {found.finest_scan:.1f} A")
    if constraints.links:
        used, others = counted(found.links, "link"), len(constraints.links) - found.links
        why = ", as are those of residues left out" if others and found.pieces else ""
        host().tell(False, f"{used} to the fixed chains; {others} passed over{why}")
    inputs = (moving, density, mask, restraints, pae, *placed, *(half_maps or ()))
    files = [path for one in inputs for path in files_of(one)]
    fits = Fits(found, moving, density, resolution, constraints, files, repeat)
    fits._facts["laplace"] = bool(not placed if laplace is None else laplace)
    return fits


def _atomic(model: StructureLike, map: MapLike) -> Structure:
    if is_map(model) and is_map(map):
        raise _core.Error("the model is a map; sixdock.fit_map() places one map in another")
    return Structure(model)


def _list_the_best(solutions: list[_core.Solution], is_refined: bool) -> None:
    if not solutions:
        return
    host().tell(False, f"{counted(len(solutions), 'solution')}; the best:")
    host().tell(False, "  rank      cc   rel-z" + ("     LLG" if is_refined else ""))
    for rank, one in enumerate(solutions[:5], start=1):
        gain = f"{one.llg:8.1f}" if is_refined else ""
        host().tell(False, f"{rank:6}{one.cc:8.3f}{one.rel_z:8.1f}{gain}")


class Score(NamedTuple):
    """That of a model where it stands."""

    cc: float
    rel_z: float


def score(
    map: MapLike,
    resolution: float,
    model: StructureLike,
    *,
    laplace: bool = defaults.SCAN.laplace,
    core_weighted: bool = defaults.SEARCH.core_weighted,
    legacy_weights: bool = defaults.SEARCH.legacy_weights,
) -> Score:
    """Scores a model where it stands, as `powerfit-score -l -r` does. The arguments are `fit`'s."""
    found = solution_in_place(
        as_map(map),
        real(resolution, "the resolution"),
        Structure(model),
        laplace=laplace,
        core_weighted=core_weighted,
        legacy_weights=legacy_weights,
    )
    return Score(found.cc, found.rel_z)


def solution_in_place(
    density: Map, resolution: float, model: Structure, **scoring: object
) -> _core.Solution:
    prepared = density._prepare(_core.map_for_full_scan, resolution)
    return _core.score_in_place(
        prepared, model._atoms, search_options(None, 1, **scoring), host().log
    )


class Fits(ValidatedPoses):
    """The poses that `fit` or `refine` found, the best first. Arrays are read-only.

    Pose i puts an atom a at `rotations[i] @ (a - c) + positions[i]`, where c is the mean of the
    model's coordinates. After `domains=True`, that is the model in its new shape, `model`.
    `to_dataframe()` has a row for each, ranked from 1 as in the files.
    """

    def __init__(
        self,
        found: _core.FitResult,
        model: Structure,
        density: Map,
        resolution: float,
        constraints: _core.Constraints,
        files: list[Path],
        repeat: str,
    ) -> None:
        prepared = found.take_map()
        super().__init__(found.assessment, prepared, density)
        self._found: _core.FitResult = found
        self._is_refined = prepared is not None
        self._given_model = model
        self._model = model._reshaped(found.pieces)
        self._solutions = found.solutions
        self._files = files
        self._repeat = repeat
        self._facts |= _report.fit_facts(found, prepared, resolution, model._atoms, constraints)
        _list_the_best(self._solutions, self._is_refined)
        tell(self.assessment)

    @property
    def lcc(self) -> "NDArray[np.float32]":
        """[z, y, x]: the first scan's best score with the model's centre at each voxel.

        It is empty if there was no search.
        """
        return _core.map_values(self._found.lcc)

    @property
    def origin(self) -> tuple[float, float, float]:
        """x, y and z of `lcc[0, 0, 0]`, in angstroms."""
        return self._found.lcc.lattice.origin

    @property
    def voxel_size(self) -> float:
        """That of `lcc`, in angstroms."""
        return self._found.lcc.lattice.spacing

    @property
    def sure(self) -> bool:
        """The verdict: whether the best pose can be trusted. It never is after `fit`."""
        return self.assessment.tone == "sure"

    @property
    def model(self) -> Structure:
        """What the poses move: the model as it was given, or as `domains=True` has reshaped it."""
        return self._model

    @property
    def share_in_density(self) -> float | None:
        """The part of the best pose's atoms that lies in density. None after `fit`."""
        return self._found.confidence.share_in_density if self._is_refined else None

    @property
    def mirror_fits_better(self) -> bool:
        """Whether the model fits better in the mirror image of the map in which it lies."""
        return self._found.other_hand > 0.5

    @property
    def probability(self) -> float | None:
        """That the model is there, in the best pose. It is sure from 0.99 on. None after `fit`."""
        return self._found.confidence.probability if self._is_refined else None

    @property
    def gap(self) -> float | None:
        """The lead in nats over the best different pose. None after `fit`."""
        return self._found.confidence.gap if self._is_refined else None

    @property
    def copies(self) -> int | None:
        """How many of the first poses are sites of about equal score. None after `fit`."""
        return self._found.confidence.copies if self._is_refined else None

    def write(
        self,
        directory: PathLike,
        *,
        num: int = 10,
        delimiter: str = "",
        report: bool = True,
        lcc: bool = True,
        format: str = "pdb",
        plddt_to_b: bool = False,
    ) -> None:
        """Writes the files of `powerfit`: models for the best `num` poses, and lcc.mrc if `lcc`.

        format:     of the models: "pdb", or "cif", which keeps sequences, helices and bonds.
        plddt_to_b: turn a prediction's pLDDT into the B-factors that refinement programs expect.
        """
        outdated = r"(flipped|corrected|fit_\d+)\.mrc|transforms\.csv"
        with self._writing(directory, "powerfit", outdated) as files:
            fits, between = whole(num, "num", 0), delimiter_bytes(delimiter)
            model = to_write(self._given_model._atoms, plddt_to_b)
            self._found.add_to(files, model, fits, between, lcc, is_mmcif(format))
            self._add_view(files, self._shown_map(files), chimerax.fits_in(files.stage), shown=1)
            self._add_report(files, self._facts, report)

    def _model_of(self, index: int) -> Structure:
        return self._model

    def _summary(self) -> str:
        if not self._solutions:
            return f"no pose of {self._model.name}"
        best = self._solutions[0]
        text = f"{counted(len(self), 'pose')} of {self._model.name}; best cc {best.cc:.3f}"
        copies = f", {self.copies} copies" if (self.copies or 0) > 1 else ""
        if self.gap is None:
            return text
        verdict = "sure" if self.sure else "in doubt"
        return f"{text}{copies}, probability {self.probability:.3f}; {verdict}"

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {"rank": range(1, len(self) + 1), **self._pose_columns()}
