"""Which of many models fits a map best."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

from .. import _core
from . import defaults, library, significance
from .host import Outcome, Progress, Recall, Stage, Tried, host, keeping_warnings, reporting
from .inputs import Snapshot
from .maps import MapLike, as_map
from .scoring import confined, search_options
from .screen_result import Entry, Screening
from .structures import Structure, StructureLike, files_of, is_one_structure
from .threads import Crew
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
    symmetry: str = "auto",
    rise: float | None = None,
    twist: float | None = None,
    full_scan: bool = False,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "Screening":
    """Ranks models by their fit in one map, and says whether any matches it.

    Of more than 20, each gets a glance, and only those that might lead get a refined fit. A bad
    file does not stop the rest. Threads share the models, and `progress` counts models.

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
    )
    subunits: Any = () if fixed is None else [fixed] if is_one_structure(fixed) else fixed
    placed = [Structure(one) for one in subunits]
    constraints = filled(confined(mask, region), fixed=[one._atoms for one in placed])
    opened, stop = host().open_backend(backend), Event()
    options.set_progress(partial(_go_on, stop))
    prepared = density._prepared_for_refining(resolution, full_scan, symmetry, rise, twist)
    screener = _core.Screener(prepared, options, constraints, opened, host().log)

    def attempt(stage: Stage, own_threads: int, source: StructureLike, recall: Recall) -> Tried:
        try:
            sha256 = ""
            if is_path(source):
                source = Snapshot(source)
                if earlier := recall(sha256 := source.sha256):
                    return Tried(earlier, sha256)
            atoms = Structure(source, **part)._atoms
            if stage == "glance":
                return Tried(screener.glance(atoms, opened), sha256)
            return Tried(screener.fit(atoms, opened, own_threads, stage == "fit"), sha256)
        except (_core.Error, MemoryError) as error:
            if isinstance(error, _core.Error) and error.kind == "device":
                raise  # It would befall every model.
            return Tried(str(error))

    def run(stage: Stage, some: Sequence[StructureLike]) -> list[Tried]:
        # The boxes of a full scan are too large to have several at once.
        size = 1 if full_scan and stage != "glance" else min(options.threads, len(some))
        work = partial(attempt, stage, options.threads // size)
        with reporting(progress, "models") as show:
            return host().screen(stage, some, work, Crew(size, stop), show)

    entries = _funnel(sources, run)
    if all(isinstance(one.outcome, str) for one in entries):
        raise _core.Error(f"no model could be fitted; the first: {entries[0].outcome}")
    files = [path for one in (density, mask, *placed) for path in files_of(one)]
    facts = {"laplace": bool(laplace)}
    return Screening(entries, part, density, resolution, files, facts, repeat)


def _go_on(stop: Event, _done: int, _total: int) -> None:
    if stop.is_set():
        raise InterruptedError


def _funnel(
    sources: list[StructureLike], run: Callable[[Stage, Sequence[StructureLike]], list[Tried]]
) -> list[Entry]:
    is_few = len(sources) <= significance.FEW
    found = run("fit" if is_few else "glance", sources)
    if is_few:
        return [Entry(source, *tried) for source, tried in zip(sources, found, strict=True)]
    glances = {i: one for i, (one, _) in enumerate(found) if not isinstance(one, str)}
    best = max((one.best.rel_z for one in glances.values()), default=0)
    unproven, fitted = dict(glances), set[int]()
    # Models that find a place are no guide to wrong ones. Without them, more may stand out.
    while True:
        distinct = list({found[i].sha256 or i: one for i, one in unproven.items()}.values())
        wrong = significance.WrongModels(distinct) if distinct[significance.FEW :] else None
        going_on = sorted(significance.worth_a_fit(unproven, wrong, best) - fitted)
        if not going_on:
            break
        fitted.update(going_on)
        fits = run("follow-up", [sources[i] for i in going_on])
        for i, tried in zip(going_on, fits, strict=True):
            if not isinstance(tried.outcome, str):  # Or else it keeps its glance.
                found[i] = tried
                if significance.has_found_a_place(tried.outcome):
                    del unproven[i]

    def e_value(i: int, outcome: Outcome) -> float | None:
        """A fit may have found what the glance missed."""
        if wrong is None or isinstance(outcome, str):
            return None
        return min(wrong.e_value(glances[i]), wrong.e_value(outcome))

    return [Entry(sources[i], *tried, e_value(i, tried.outcome)) for i, tried in enumerate(found)]
