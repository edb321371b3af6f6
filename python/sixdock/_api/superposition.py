"""Where one map fits in another."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import _core, _report
from . import chimerax
from .assessment import Assessment, assessment_of, tell
from .errors import WrongIndexError
from .host import Progress, host, keeping_warnings, reporting
from .maps import Map, MapLike
from .results import Result, delimiter_bytes
from .scoring import confined, search_options, search_run
from .structures import files_of
from .values import Floats, PathLike, counted, frozen, real, whole

# Those of an earlier fit of atoms too, which would be taken for this one's.
_OUTDATED = (
    r"fit_\d+\.(mrc|pdb|cif)|solutions\.out|(lcc|flipped|corrected|unexplained)\.mrc"
    r"|(probabilities|residues|domains|clashes|fsc|refinement|refined_residues|rebuild)\.csv"
)


@keeping_warnings
def fit_map(
    map: MapLike,
    resolution: float | None,
    model: MapLike,
    *,
    model_resolution: float | None = None,
    angle: float | None = None,
    mask: "MapLike | None" = None,
    region: Sequence[float] | None = None,
    symmetry: str = "auto",
    flip_hand: bool = False,
    refine_voxel_size: bool = False,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "MapFits":
    """Places a model that is itself a map, by the search and the verdict of `refine`.

    The two may differ in box, voxels, resolution, hand and contrast, and either may be a part of
    the other. The map stays as it is: the model's transform makes up for hand and voxel size.

    model_resolution: only a hint. By default it is taken from the model's spectrum.

    The other arguments are those of `refine`.
    """
    repeat = host().repeat(fit_map, locals())
    fixed, moving = (one if isinstance(one, Map) else Map(one) for one in (map, model))
    for one in (fixed, moving):
        host().log(False, f"{one._name}: {one._size()}")
    hint = None if model_resolution is None else real(model_resolution, "the model's resolution")
    options = search_options(
        None, threads, angle=angle, flip_hand=flip_hand, refine_voxel_size=refine_voxel_size
    )
    maps = fixed._density, fixed._resolution(resolution), moving._density, hint
    how = options, confined(mask, region), fixed._options, symmetry
    with reporting(progress) as show:
        options.set_progress(show)
        found = _core.superpose(*maps, *how, *search_run(backend, options, show))
    files = [path for one in (fixed, moving, mask) for path in files_of(one)]
    return MapFits(found, fixed, moving, files, repeat)


def _shown(density: Map, is_inverted: bool) -> _report.Facts:
    """A report draws only what is above zero."""
    upright = density
    if is_inverted:
        values = density.values
        upright = Map(values.mean() - values, voxel_size=density.voxel_size, origin=density.origin)
    return _report.coarse_map(upright._density, density._name)


class MapFits(Result):
    """The places that `fit_map` found, the best first. Arrays are read-only.

    `to_dataframe()` has a row for each, ranked from 1 as in the files.
    """

    def __init__(
        self, found: _core.Superposition, map: Map, model: Map, files: list[Path], repeat: str
    ) -> None:
        self._found = found
        self._map, self._model = map, model
        self._files, self._repeat = files, repeat
        if len(self):
            host().tell(False, f"{counted(len(self), 'solution')}; the best:")
            host().tell(False, "  rank      cc     LLG")
        for rank, one in enumerate(found.placements[:5], start=1):
            host().tell(False, f"{rank:6}{one.cc:8.3f}{one.llg:8.1f}")
        tell(self.assessment)

    @property
    def assessment(self) -> Assessment:
        """The conclusion, as the log and the report give it."""
        return assessment_of(self._found.assessment)

    @property
    def sure(self) -> bool:
        """The verdict: whether the best place can be trusted."""
        return self._found.confidence.is_sure

    @property
    def probability(self) -> float:
        """That the model is there, in the best place. It is sure from 0.99 on."""
        return self._found.confidence.probability

    @property
    def copies(self) -> int:
        """How many of the first places are sites of about equal score."""
        return self._found.confidence.copies

    @property
    def transforms(self) -> Floats:
        """(n, 3, 4): each takes a point p of the model to `t[:, :3] @ p + t[:, 3]` in the map."""
        return frozen([one.rows for one in self._found.placements]).reshape(-1, 3, 4)

    @property
    def mirrored(self) -> bool:
        """Whether the two have opposite hands, so that the transforms mirror."""
        return self._found.is_mirrored

    @property
    def scale(self) -> float:
        """The factor by which the transforms enlarge. It is 1 unless the voxel sizes disagree."""
        return self._found.scale

    @property
    def cc(self) -> Floats:
        """The correlation of the two maps about their means, within the smaller one's molecule."""
        return frozen([one.cc for one in self._found.placements])

    @property
    def llg(self) -> Floats:
        """Each place's log-likelihood gain, in nats."""
        return frozen([one.llg for one in self._found.placements])

    def map(self, index: int = 0) -> Map:
        """The model at one of the places, on the map's grid."""
        if not -len(self) <= index < len(self):
            raise WrongIndexError(f"index is {index}, but there are {len(self)} places, from 0")
        transform = self._found.placements[index].transform
        made = self._model._with(
            _core.transformed(self._model._density, transform, self._map._density)
        )
        made._files = self._files
        return made

    def write(
        self, directory: PathLike, *, num: int = 1, delimiter: str = "", report: bool = True
    ) -> None:
        """Writes transforms.csv, and the model at its best `num` places, as fit_N.mrc."""
        fits, between = whole(num, "num", 0), delimiter_bytes(delimiter)
        with self._writing(directory, "powerfit", _OUTDATED) as files:
            self._found.add_to(files, self._map._density, self._model._density, fits, between)
            self._add_view(files, self._map._view, chimerax.fits_in(files.stage), shown=1)
            self._add_report(files, self._report_facts(), report)

    def __len__(self) -> int:
        return len(self._found.placements)

    def _report_facts(self) -> _report.Facts:
        fixed = _shown(self._map, self._found.is_map_inverted)
        moving = _shown(self._model, self._found.is_model_inverted)
        facts = _report.map_fit_facts(self._found, fixed, moving)
        return facts | {"assessment": asdict(self.assessment)}

    def _summary(self) -> str:
        if not len(self):
            return f"no place for {self._model._name}"
        copies = f", {self.copies} copies" if self.copies > 1 else ""
        return (
            f"{counted(len(self), 'place')} of {self._model._name}; best cc {self.cc[0]:.3f}"
            f"{copies}, probability {self.probability:.3f}; {'sure' if self.sure else 'in doubt'}"
        )

    def _columns(self) -> dict[str, Sequence[Any]]:
        names = [name for i in range(3) for name in (*(f"a{i + 1}{j}" for j in "123"), "xyz"[i])]
        cells = self.transforms.reshape(-1, 12).T.tolist()
        scores = {"llg": self.llg.tolist(), "cc": self.cc.tolist()}
        return {"rank": range(1, len(self) + 1), **scores, **dict(zip(names, cells, strict=True))}
