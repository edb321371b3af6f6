"""What each job records for its report: plain values, which pickle."""

from collections.abc import Sequence
from pathlib import Path

from .. import _core
from . import record
from .record import Facts

IN_PLACE = [1.0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]  # A pose: a rotation by rows, then a shift.
MOST_SCREENED = 20  # Of a screen's models, those that can be in the view.
_MOST_ROWS = 100
_MOST_COORDINATES = 450_000  # Of the screened models in the view, together.


def coarse_map(density: _core.Map, name: str) -> Facts:
    """All that a report needs of a map, in about a megabyte at most."""
    return record.packed(_core.coarse_density(density)) | {"name": name}


def outline(model: _core.Structure) -> Facts:
    """All that a report needs of a model."""
    return _core.backbone(model)


def interaction_facts(
    result: _core.InteractionResult,
    receptor: _core.Structure,
    ligand: _core.Structure,
    restraints: Sequence[_core.Restraint],
    angle: float | None,
) -> Facts:
    """There is no `angle` if the user gave the rotations."""
    facts = _core.interaction_facts(result, restraints)
    facts["space"] = record.packed(facts["space"])
    facts |= {"angle": angle, "receptor": outline(receptor), "ligand": outline(ligand)}
    return {"job": "disvis", **facts}


def fit_facts(
    result: _core.DensityResult | _core.FitResult,
    density: Facts,
    resolution: float,
    model: _core.Structure,
    fixed: Sequence[_core.Structure] = (),
    links: Sequence[_core.Link] = (),
    both_hands: bool = False,
) -> Facts:
    """`density` is the `coarse_map` of the hand that the fits lie in."""
    judged = result if isinstance(result, _core.FitResult) else None
    solutions = (result.found if isinstance(result, _core.FitResult) else result).solutions
    copies = judged.confidence.copies if judged else 0
    placed = [(index, IN_PLACE) for index in range(1, len(fixed) + 1)]

    def row(solution: _core.Solution) -> Facts:
        pose = _core.pose_of(solution)
        spans = _core.placed_links(links, [model, *fixed], [(0, pose), *placed], touching=0)
        return {"cc": solution.cc, "rel_z": solution.rel_z, "pose": pose, "links": spans}

    facts = {
        "map": density,
        "resolution": resolution,
        "model": outline(model),
        "fixed": [outline(one) for one in fixed],
        "solutions": len(solutions),
        "fits": [row(one) for one in solutions[: min(max(copies + 5, 20), _MOST_ROWS)]],
    }
    if judged and copies:
        facts["confidence"] = {"copies": copies, "gap": judged.confidence.gap}
        if both_hands:
            facts["hand"] = {"flipped": judged.flipped, "gap": judged.hand_gap}
    return {"job": "powerfit", **facts}


def screen_facts(
    rows: Sequence[tuple[str, Sequence[float] | str]],
    density: Facts,
    resolution: float,
    best: Sequence[Facts],
) -> Facts:
    """A row is a model's name, and its numbers from `_core.Screen.fit` or why there are none.

    `best` holds the `outline` of each of the first models by rank, up to `MOST_SCREENED`.
    """
    ranked = [(name, fit) for name, fit in rows if not isinstance(fit, str)]
    ranked.sort(key=lambda row: -row[1][0])
    columns = ("rel_z", "cc", "gap", "copies", "atoms")
    models: list[Facts] = [
        {"name": name, **dict(zip(columns, fit, strict=False))} for name, fit in ranked[:_MOST_ROWS]
    ]
    room = _MOST_COORDINATES
    for row, (_, fit), model in zip(models, ranked, best[:MOST_SCREENED], strict=False):
        room -= sum(map(len, model["backbone"]))
        if room >= 0:
            row |= {"model": model, "pose": pose_about(model["centre"], fit[8:17], fit[5:8])}
    errors = [why for _, why in rows if isinstance(why, str)]
    facts = {"map": density, "resolution": resolution, "models": models, "fitted": len(ranked)}
    facts |= {"left_out": len(errors), "errors": errors[:_MOST_ROWS]}
    return {"job": "screen", **facts}


def assembly_facts(
    placements: Sequence[_core.Placement],
    density: Facts,
    resolution: float,
    models: Sequence[_core.Structure],
    names: Sequence[Sequence[str]],
    links: Sequence[_core.Link] = (),
) -> Facts:
    """`names` has a file's name for each copy of each model."""
    stems = [(Path(name).stem for name in copies) for copies in names]
    subunits = []
    for one in placements:
        row = {"name": next(stems[one.model]), "model": one.model, "gap": one.gap}
        if fit := one.solution:
            row |= {"cc": fit.cc, "rel_z": fit.rel_z, "pose": _core.pose_of(fit)}
            subunits.append(row | {"links": one.links, "links_met": one.links_met})
        else:
            subunits.append(row | {"doubt": one.doubt})
    placed = [(one.model, _core.pose_of(one.solution)) for one in placements if one.solution]
    facts = {
        "map": density,
        "resolution": resolution,
        "models": [outline(model) for model in models],
        "subunits": subunits,
        "links": _core.placed_links(links, models, placed, touching=None),
    }
    return {"job": "assemble", **facts}


def pose_about(
    centre: Sequence[float], rotation: Sequence[float], place: Sequence[float]
) -> list[float]:
    """Turns about `centre`, and takes that to `place`."""
    turned = [sum(rotation[3 * i + j] * centre[j] for j in range(3)) for i in range(3)]
    return [*rotation, *(to - now for to, now in zip(place, turned, strict=True))]
