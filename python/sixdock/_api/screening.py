"""Which of many models fits a map best."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _core
from . import defaults, library
from .host import Progress, host, hosted_by, keeping_warnings, reporting
from .maps import MapLike, as_map, with_half_maps
from .scoring import confined, search_options
from .screen_result import Screening
from .structures import Structure, StructureLike, files_of, is_one_structure, name_of
from .values import PathLike, filled, is_path, real

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_NONE = "no models: name files, or folders or tars with .pdb or .cif files"


@keeping_warnings
def screen(
    map: MapLike,
    resolution: float,
    models: "PathLike | Iterable[StructureLike]",
    *,
    chains: str | Sequence[str] | None = None,
    residues: str | None = None,
    min_plddt: float | None = 0,
    keep_solvent: bool = False,
    all_models: bool = False,
    angle: float | None = None,
    rotations: "ArrayLike | None" = None,
    laplace: bool = defaults.SCAN.laplace,
    core_weighted: bool = defaults.SEARCH.core_weighted,
    legacy_weights: bool = defaults.SEARCH.legacy_weights,
    mask: "MapLike | None" = None,
    region: Sequence[float] | None = None,
    fixed: "StructureLike | Iterable[StructureLike] | None" = None,
    domains: bool = False,
    refine_atoms: bool = True,
    half_maps: "Sequence[MapLike] | None" = None,
    symmetry: str = "auto",
    rise: float | None = None,
    twist: float | None = None,
    full_scan: bool = False,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "Screening":
    """Ranks models by their fit in one map, and says whether any matches it.

    Of more than 20, each gets a quick search, and only those that might lead a whole fit. A bad
    file does not stop the rest, but a lack of memory does. Threads share the models, and
    `progress` counts models.

    models:            structures, and folders or tars of PDB and mmCIF files. A file is read when
                       its turn comes, and again if its pose is asked for, so memory stays flat.
    chains, residues, min_plddt, keep_solvent, all_models:
                       the part of each to use, as for `Structure`.

    The other arguments are those of `refine`.
    """
    repeat = host().repeat(screen, locals())
    resolution = real(resolution, "the resolution")
    given: Any = [models] if is_one_structure(models) else models
    sources = [one for source in given for one in library.expanded(source)]
    if not sources:
        raise _core.Error(_NONE)
    part: dict[str, Any] = {"chains": chains, "residues": residues, "min_plddt": min_plddt}
    part |= {"keep_solvent": keep_solvent, "all_models": all_models}
    density = as_map(map)
    options = search_options(
        rotations,
        threads,
        angle=angle,
        laplace=laplace,
        core_weighted=core_weighted,
        legacy_weights=legacy_weights,
        domains=domains,
        refine_atoms=refine_atoms,
    )
    subunits: Any = () if fixed is None else [fixed] if is_one_structure(fixed) else fixed
    placed = [Structure(one) for one in subunits]
    constraints = filled(confined(mask, region), fixed=[one._atoms for one in placed])
    here = host()
    opened = here.open_backend(backend)
    prepared = density._prepared_for_refining(resolution, full_scan, symmetry, rise, twist)
    prepared = with_half_maps(prepared, half_maps)

    def open_model(index: int) -> tuple[str, Callable[[], _core.Structure | bytes]]:
        """Its key and its reader. The bytes that are hashed are those that are read."""
        source = sources[index]
        try:
            snapshot = library.snapshot_of(source) if is_path(source) else None
        except _core.Error as error:
            why = os.fsencode(str(error))
            return "", lambda: why
        return snapshot.sha256 if snapshot else "", lambda: read(snapshot or source)

    def read(source: StructureLike) -> _core.Structure | bytes:
        """The atoms, or why there are none. It runs on one of the library's threads."""
        try:
            with hosted_by(here):
                return Structure(source, **part)._atoms
        except _core.Error as error:
            if error.kind != "input":
                raise
            return os.fsencode(str(error))

    names = [os.fsencode(name_of(one)) for one in sources]
    with reporting(progress, "models") as show:
        found = _core.screen(
            prepared,
            names,
            open_model,
            lambda step: here.watch_screen(step, show),
            options,
            constraints,
            opened,
            here.log,
            here.store(),
        )
    files = [path for one in (density, mask, *placed, *(half_maps or ())) for path in files_of(one)]
    facts = {"laplace": bool(laplace)}
    return Screening(found, sources, part, density, resolution, files, facts, repeat)
