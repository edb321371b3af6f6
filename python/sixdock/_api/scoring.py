"""From the keywords that the fitting calls share to the library's options."""

import os
from collections.abc import Callable, Sequence

from .. import _core
from .host import Problem, host
from .maps import MapLike, as_map
from .structures import Structure
from .values import filled, numbers, rotation_set, thread_count


def search_options(rotations: object, threads: int | None, **others: object) -> _core.SearchOptions:
    own = {"rotations": rotation_set(rotations), "threads": thread_count(threads)}
    return filled(_core.SearchOptions(), **own, **others)


def named_atoms(model: Structure) -> _core.Structure:
    """The library names a subunit by its source."""
    return _core.with_source(model._atoms, os.fsencode(model.name))


def confined(mask: "MapLike | None", region: Sequence[float] | None) -> _core.Constraints:
    constraints = _core.Constraints()
    if mask is not None:
        constraints.mask = as_map(mask)._density
    if region is not None:
        *centre, radius = numbers(region, "the region (x, y, z, radius)", 4).tolist()
        constraints.region = _core.Region(centre, radius)
    return constraints


def search_run(
    backend: str, options: _core.SearchOptions, show: Callable[[int, int], object]
) -> tuple[_core.Backend, Callable[[bool, str], None], Callable[[Problem], object]]:
    """A search's back end, its log, and its first scan, which a command may share out."""
    opened = host().open_backend(backend)
    return opened, host().log, lambda problem: host().scan(problem, opened, options.threads, show)
