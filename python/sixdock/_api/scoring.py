"""From the keywords that the fitting calls share to the library's options."""

from collections.abc import Sequence

from .. import _core
from .host import host
from .maps import Map
from .restraints import RestraintsLike, as_file
from .structures import Structure
from .values import rotation_set, thread_count


def fit_options(
    density: Map,
    angle: float | None,
    rotations: object,
    laplace: bool | None,
    core_weighted: bool,
    legacy_weights: bool,
    threads: int | None,
) -> _core.FitOptions:
    scoring = density._options()
    if angle is not None:
        scoring.angle = angle
    scoring.rotations = rotation_set(rotations)
    scoring.laplace = laplace is None or laplace
    scoring.core_weighted, scoring.legacy_weights = core_weighted, legacy_weights
    options = _core.FitOptions()
    options.density = scoring
    options.choose_angle, options.choose_filter = angle is None, laplace is None
    options.threads = thread_count(threads)
    return options


def read_links(
    restraints: RestraintsLike, models: Sequence[Structure], skip_missing: bool
) -> list[_core.Link]:
    with as_file(restraints) as path:
        return _core.read_links(path, [one._atoms for one in models], skip_missing, host().log)
