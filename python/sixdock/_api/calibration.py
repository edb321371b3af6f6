"""What a model can tell of the map itself: its voxel size and its hand."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import _core
from .._core import option
from .host import host
from .maps import Map
from .structures import Structure

# Magnifications are calibrated to about 1%, and models differ in size by about as much.
_TOLERATED = 0.015
# Beyond this resolution only the outline shows a size, and that depends on the blur too.
_BLURRED, _TOLERATED_IF_BLURRED = 12, 0.05


def check_voxel_size(
    prepared: _core.PreparedMap, voxel_size: float, resolution: float, placed: Structure
) -> None:
    """Warns if a model that is surely in its place is of another size than its density."""
    found = _core.best_voxel_scale(prepared, placed._atoms, _core.SearchOptions())
    tolerated = _TOLERATED_IF_BLURRED if resolution > _BLURRED else _TOLERATED
    if abs(found.factor - 1) > tolerated and found.gain >= _core.sure_gap:
        host().tell(
            True,
            f"the model fits better with voxels of {voxel_size * found.factor:.4g} A than of "
            f"{voxel_size:.4g} A; {option('refine_voxel_size=True')} corrects that",
        )


class Calibration(NamedTuple):
    """Trial fits. The largest models go first, since they show the most."""

    resolution: float
    models: Sequence[Structure]
    options: _core.SearchOptions
    backend: _core.Backend

    def with_best_voxel_size(self, density: Map) -> Map:
        given = density.voxel_size
        for model in self._by_size():
            if size := self._best_voxel_size(density, model):
                change = f"{size / given - 1:+.1%} against the {given:.4g} A that was given"
                host().tell(False, f"The best voxel size is {size:g} A, {change}")
                given_as = option(f"voxel_size={size:g}")
                host().tell(False, f"The results lie in the map with {given_as}")
                return density._with_voxel_size(size)
        host().tell(True, "no model fits surely enough to refine the voxel size; it stays as it is")
        return density

    def is_mirrored(self, density: Map) -> bool:
        """The options must have `flip_hand`."""
        for model in self._by_size():
            found = self._fit(density, model)
            if found.hand_gap >= _core.sure_gap:
                mirror = "mirror image, flipped.mrc, which the subunits lie in,"
                hand = mirror if found.flipped else "own hand"
                host().tell(False, f"The map's {hand} leads by {found.hand_gap:.1f} sigma")
                return found.flipped
        host().tell(True, "no model settles the map's hand; it stays as it is")
        return False

    def _best_voxel_size(self, density: Map, model: Structure) -> float | None:
        """A wrong size blurs the fit that measures it, so this is repeated until it settles."""
        size = density.voxel_size
        for _ in range(4):
            trial = density._with_voxel_size(size)
            found = self._fit(trial, model)
            if not found.found.solutions:
                return None
            placed = model._reshaped(found.pieces)._at(found.found.solutions[0])._atoms
            hand = trial.flipped() if found.flipped else trial
            prepared = hand._prepared_for_refining(self.resolution)
            factor = _core.best_voxel_scale(prepared, placed, self.options).factor
            size = float(f"{size * factor:.4g}")
            if abs(factor - 1) < 0.003:
                break
        return size if found.confidence.gap >= _core.sure_gap else None

    def _by_size(self) -> list[Structure]:
        return sorted(self.models, key=len, reverse=True)

    def _fit(self, density: Map, model: Structure) -> _core.FitResult:
        prepared = density._prepared_for_refining(self.resolution)
        return _core.search_and_refine(prepared, model._atoms, self.options, self.backend)
