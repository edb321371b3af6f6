"""Density maps, from files, gemmi or arrays, and their preparation for a search."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from .. import _core, _report
from .._core import option
from . import chimerax, defaults, output
from .host import Silent, host, hosted_by
from .structures import Structure, StructureLike, files_of
from .symmetry import Symmetry
from .values import PathLike, filled, is_gemmi, is_path, numbers, plain, real

if TYPE_CHECKING:
    import gemmi
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

MapLike: TypeAlias = "Map | PathLike | gemmi.Ccp4Map | gemmi.FloatGrid"
Prepared = TypeVar("Prepared", _core.TargetMap, _core.PreparedMap)
FORMATS = {
    "mrc": _core.MapFormat.mrc,
    "ccp4": _core.MapFormat.ccp4,
    "map": _core.MapFormat.ccp4,
    "xplor": _core.MapFormat.xplor,
    "cns": _core.MapFormat.xplor,
}
_ENDINGS = tuple(f".{name}" for name in FORMATS)


class Map:
    """Density on cubic voxels. It is prepared once for each resolution, however many calls use it.

    source:          the path of an MRC, CCP4 or XPLOR file; a gemmi Ccp4Map or FloatGrid; or an
                     array indexed [z, y, x], as mrcfile gives it.
    voxel_size:      in angstroms. An array needs it; for the others it overrides the header.
    origin:          for an array: x, y and z of voxel [0, 0, 0], in angstroms.
    resample:        coarsen a finer map to voxels of resolution / (2 * resampling_rate).
    trim:            search only the box of what is above `trimming_cutoff`, which by default is a
                     tenth of the maximum.

    A Map never changes: `blurred`, `resampled`, `trimmed`, `flipped` and `without` give new ones.
    """

    def __init__(
        self,
        source: "PathLike | gemmi.Ccp4Map | gemmi.FloatGrid | ArrayLike",
        *,
        voxel_size: float | Sequence[float] | None = None,
        origin: Sequence[float] | None = None,
        resample: bool = defaults.MAP.resample,
        resampling_rate: float = defaults.MAP.resampling_rate,
        trim: bool = defaults.MAP.trim,
        trimming_cutoff: float | None = None,
    ) -> None:
        voxel_size = None if voxel_size is None else _one_voxel_size(voxel_size)
        self._density: _core.Map = _density_of(source, voxel_size, origin)
        self._files = files_of(source)
        self._name = os.fsdecode(cast(str, source)) if self._files else "map"
        self._view = chimerax.MapView.of(self._files, self._density, voxel_size is not None)
        self._options = filled(
            _core.MapOptions(),
            resample=resample,
            resampling_rate=resampling_rate,
            trim=trim,
            trimming_cutoff=trimming_cutoff,
        )
        self._is_its_file = bool(self._files) and is_path(source)
        self._prepared: dict[tuple[object, ...], Any] = {}
        self._given_voxel_size = voxel_size
        self._is_for_one_search = False
        self._coarse: _report.Facts = {}  # What a report shows, once there has been a search.

    @property
    def values(self) -> "NDArray[np.float32]":
        """A read-only view, indexed [z, y, x]."""
        return _core.map_values(self._density)

    @property
    def voxel_size(self) -> float:
        """In angstroms."""
        return self._density.lattice.spacing

    @property
    def origin(self) -> tuple[float, float, float]:
        """x, y and z of voxel [0, 0, 0], in angstroms."""
        return self._density.lattice.origin

    @classmethod
    def simulated(cls, model: StructureLike, resolution: float) -> "Map":
        """The density that a search expects of the model, on voxels of resolution / 4."""
        density = _core.simulated_map(Structure(model)._atoms, real(resolution, "the resolution"))
        made = cls(cast(Any, density))
        made._files = files_of(model)
        return made

    def blurred(
        self, resolution: float, to: float, *, resampling_rate: float = defaults.MAP.resampling_rate
    ) -> "Map":
        """From its own resolution to a lower one, on voxels of to / (2 * resampling_rate)."""
        own, lower = real(resolution, "the resolution"), real(to, "the resolution to blur to")
        rate = real(resampling_rate, "the resampling rate")
        return self._with(_core.at_resolution(self._density, own, lower, rate))

    def resampled(self, voxel_size: float) -> "Map":
        """Interpolated trilinearly. Every feature stays where it was."""
        return self._with(_core.with_voxel_size(self._density, real(voxel_size, "the voxel size")))

    def trimmed(self, cutoff: float | None = None) -> "Map":
        """The box of what is above the cutoff, by default a tenth of the maximum, with a margin."""
        level = None if cutoff is None else real(cutoff, "the cutoff")
        return self._with(_core.trimmed_map(self._density, level))

    def flipped(self) -> "Map":
        """The other hand: mirrored in z, within the same box."""
        return self._with(_core.flipped(self._density))

    def without(self, model: StructureLike, resolution: float) -> "Map":
        """Less the density of a placed model, which is scaled to the map by least squares."""
        atoms, own = Structure(model)._atoms, real(resolution, "the resolution")
        return self._with(_core.without_model(self._density, own, atoms))

    def symmetry(
        self,
        resolution: float,
        group: str = "auto",
        *,
        rise: float | None = None,
        twist: float | None = None,
    ) -> Symmetry:
        """The point group or helix that the density has, or where it has the one that you name."""
        own = real(resolution, "the resolution")
        return Symmetry.of(self._prepared_for_refining(own, False, group, rise, twist))

    def write(self, path: PathLike, *, format: str | None = None) -> None:
        """The format is mrc, ccp4 (also map) or xplor (also cns); by default, the name's ending."""
        form = FORMATS[format_of(Path(path), format)]
        with output.staged_file(Path(path), self._files) as file:
            _core.write_map(file, self._density, form, host().log)

    def _with(self, density: _core.Map) -> "Map":
        """Other values, to be prepared for a search in the same way."""
        made = Map(cast(Any, density))
        made._options, made._files = self._options, self._files
        return made

    def _calibrated(self, found: _core.Calibration) -> "Map":
        """With the hand, contrast and voxel size in which a job's results lie."""
        if not (found.flipped or found.inverted) and found.given_voxel_size is None:
            return self
        if "_density" not in vars(self):
            with hosted_by(Silent(host())):
                self._density = _density_of(self._name, self._given_voxel_size, None)
        made = self._with(_core.calibrated(self._density, found))
        made._coarse = _report.coarse_map(made._density, self._name)
        return made

    def _resolution(self, hint: float | None) -> float:
        if hint is not None:
            return real(hint, "the resolution")
        found = _core.estimated_resolution(self._density)
        host().tell(False, f"The map's spectrum suggests a resolution of {found:g} A")
        return found

    def __repr__(self) -> str:
        return f"<sixdock.Map {self._name!r}: {self._size()}>"

    def _size(self) -> str:
        shape = " x ".join(map(str, self._density.shape))
        return f"{shape} voxels of {self.voxel_size:.4g} A"

    def __getstate__(self) -> dict[str, Any]:
        """What was prepared is quicker to make again than to pass between processes."""
        return vars(self) | {"_prepared": {}}

    def _for_one_search(self) -> "Map":
        """Lets go of the values once they are prepared, if their file can be read again. They may
        be far larger than the search."""
        self._is_for_one_search = self._is_its_file and self._files[0].is_file()
        return self

    def _prepared_for_refining(
        self,
        resolution: float,
        full_scan: bool = False,
        symmetry: str = "C1",
        rise: float | None = None,
        twist: float | None = None,
        options: _core.SearchOptions = defaults.SEARCH,
    ) -> _core.PreparedMap:
        key = (resolution, full_scan, symmetry, rise, twist, options.flip_hand)
        made: _core.PreparedMap | None = self._prepared.get(key)
        if made is None:
            how = _core.map_for_full_scan if full_scan else _core.prepared_map
            plain = self._prepare(how, resolution)
            made = plain.with_symmetry(
                os.fsencode(symmetry), rise, twist, options.flip_hand, host().log
            )
            if not self._is_for_one_search:
                self._prepared[key] = made
        if made.symmetry.group != "C1":
            host().tell(False, f"The map has {Symmetry.of(made)}")
        elif symmetry.lower() == "auto" and not full_scan:
            host().tell(False, "No symmetry was found in the map")
        return made

    def _prepare(self, how: Callable[..., Prepared], resolution: float) -> Prepared:
        key = (how.__name__, resolution)
        made: Prepared | None = self._prepared.get(key)
        if made is None:
            host().log(False, f"{self._name}: {self._size()}")
            made = how(self._density, resolution, self._options, host().log)
            self._coarse = self._coarse or _report.coarse_map(self._density, self._name)
            if self._is_for_one_search:
                del self._density
            else:
                self._prepared[key] = made
        return made


def as_map(source: MapLike) -> Map:
    return source if isinstance(source, Map) else Map(source)._for_one_search()


def is_map(source: Any) -> bool:
    """A file goes by its name, since a pipe can be read only once."""
    if is_path(source):
        return os.fsdecode(source).lower().removesuffix(".gz").endswith(_ENDINGS)
    return isinstance(source, Map) or is_gemmi(source, "Ccp4Map", "FloatGrid")


def with_half_maps(
    prepared: _core.PreparedMap, halves: "Sequence[MapLike] | None"
) -> _core.PreparedMap:
    if halves is None:
        return prepared
    if is_path(halves) or len(halves) != 2:
        raise _core.Error(f"{option('half_maps')} takes two maps")
    first, second = (one if isinstance(one, Map) else Map(one) for one in halves)
    return prepared.with_half_maps(first._density, second._density)


def format_of(path: Path, named: str | None = None) -> str:
    """A key of FORMATS."""
    name = path.suffix.lower().removeprefix(".") if named is None else named
    if name in FORMATS:
        return name
    if named is not None:
        raise _core.Error(f"the format must be one of {', '.join(FORMATS)}, not {named!r}")
    raise _core.Error(f"{path} must end in one of {', '.join(f'.{one}' for one in FORMATS)}")


def _density_of(source: Any, voxel_size: float | None, origin: Sequence[float] | None) -> _core.Map:
    if isinstance(source, _core.Map):
        return source
    if not (is_path(source) or is_gemmi(source, "Ccp4Map", "Ccp4Mask", "FloatGrid", "Int8Grid")):
        values = numbers(source, "a map that is no path or gemmi object", None, None, None)
        if voxel_size is None:
            raise _core.Error("an array needs its voxel size: pass sixdock.Map(array, voxel_size=)")
        if values.size == 0:
            raise _core.Error("the map must have at least one voxel")
        if not 0 < voxel_size < math.inf:
            raise _core.Error(f"the map's voxel size must be a number above 0, not {voxel_size:g}")
        corner = numbers((0, 0, 0) if origin is None else plain(origin), "the origin", 3)
        return _core.map_from(values, voxel_size, corner.tolist())
    if origin is not None:
        raise _core.Error("only an array takes an origin; this map has its own")
    if is_path(source):
        with host().reading(Path(source)) as file:
            return _core.read_map(file, voxel_size, host().log)
    # As a file's bytes, so that axis order, origin and skewed cells are dealt with in one place.
    content = _core.FileContent("the gemmi map", _file_of(_as_ccp4(source, voxel_size)))
    return _core.read_map(content, voxel_size, host().log)


def _one_voxel_size(given: Any) -> float:
    """mrcfile gives one for each axis."""
    if not isinstance(sizes := plain(given), Iterable) or isinstance(sizes, str):
        return real(given, "the voxel size")
    x, y, z = numbers(sizes, "the voxel size, if it is not one number,", 3).tolist()
    if max(x, y, z) > 1.0001 * min(x, y, z):
        raise _core.Error(f"voxel_size must be the same on all axes, not {x:g}, {y:g} and {z:g}")
    return float(x)


def _as_ccp4(source: Any, voxel_size: float | None) -> Any:
    import gemmi

    if is_gemmi(source, "Ccp4Map", "Ccp4Mask"):
        if source.ccp4_header:
            return source
        source = source.grid
    if source.axis_order != gemmi.AxisOrder.XYZ:
        raise _core.Error("this gemmi grid does not say where it lies; pass its Ccp4Map")
    if voxel_size is None and not source.unit_cell.is_crystal():
        raise _core.Error("this gemmi grid has no unit cell: pass sixdock.Map(grid, voxel_size=)")
    made: Any = gemmi.Ccp4Map() if is_gemmi(source, "FloatGrid") else gemmi.Ccp4Mask()
    made.grid = source
    made.update_ccp4_header()
    return made


def _file_of(ccp4: Any) -> bytes:
    """gemmi would write in the mode and byte order of the file that it read, and spoil values."""
    import numpy as np

    words = np.zeros(256, "<i4")
    words[:52] = [ccp4.header_i32(number) for number in range(1, 53)]
    values = ccp4.grid.array.T
    # gemmi takes all bytes as signed. They go as bytes, for the reader to find what they mean.
    is_bytes = words[3] == 0 and np.isin(values, np.arange(-128, 128)).all()
    words[3], words[23] = 0 if is_bytes else 2, 0  # The mode, and an extended header's length.
    words[52:54] = np.frombuffer(b"MAP DD\0\0", "<i4")
    if tuple(words[:3]) != ccp4.grid.array.shape:
        raise _core.Error("this gemmi map's header is not its grid's; call update_ccp4_header()")
    return b"".join([words.data, np.ascontiguousarray(values, "i1" if is_bytes else "<f4").data])
