"""What each job records for its report: plain values, which pickle."""

from collections.abc import Sequence
from pathlib import Path

from .. import _core
from . import record
from .record import Facts

MOST_SCREENED = 20  # Of a screen's models, those that can be in the view.
_MOST_ROWS = 100
_MOST_COORDINATES = 450_000  # Of the screened models in the view, together.


def coarse_map(density: _core.Map, name: str) -> Facts:
    """All that a report needs of a map, in about a megabyte at most."""
    return record.packed(_core.coarse_density(density)) | {"name": name}


def outline(model: _core.Structure) -> Facts:
    """All that a report needs of a model."""
    return _core.backbone(model)


def posed_outline(model: _core.Structure, solution: _core.Solution) -> Facts:
    return {"model": outline(model), "pose": _core.recorded_pose(solution.motion_of(model))}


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
    links: Sequence[_core.Restraint] = (),
    both_hands: bool = False,
) -> Facts:
    """`density` is the `coarse_map` of the hand that the fits lie in."""
    judged = result if isinstance(result, _core.FitResult) else None
    solutions = (result.found if isinstance(result, _core.FitResult) else result).solutions
    copies = judged.confidence.copies if judged else 0
    placed = [_core.PlacedCopy(index, _core.Motion()) for index in range(1, len(fixed) + 1)]

    def row(solution: _core.Solution) -> Facts:
        motion = solution.motion_of(model)
        together = [_core.PlacedCopy(0, motion), *placed]
        spans = _core.placed_links(links, [model, *fixed], together, touching=0)
        pose = _core.recorded_pose(motion)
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
        facts["confidence"] = {
            "copies": copies,
            "gap": judged.confidence.gap,
            "in_density": judged.confidence.share_in_density,
            "mirror_fits_better": judged.mirror_fits_better,
        }
        if both_hands:
            facts["hand"] = {"flipped": judged.flipped, "gap": judged.hand_gap}
    return {"job": "powerfit", **facts}


def screen_facts(
    rows: Sequence[tuple[str, _core.Screened | str]],
    density: Facts,
    resolution: float,
    best: Sequence[Facts],
) -> Facts:
    """A row is a model's name, and its fit or why there is none.

    `best` holds the `posed_outline` of each of the first models by rank, up to `MOST_SCREENED`.
    """
    ranked = [(name, fit) for name, fit in rows if not isinstance(fit, str)]
    ranked.sort(key=lambda row: -row[1].best.rel_z)
    models: list[Facts] = [
        {
            "name": name,
            "rel_z": fit.best.rel_z,
            "cc": fit.best.cc,
            "gap": fit.confidence.gap,
            "copies": fit.confidence.copies,
            "atoms": fit.atoms,
        }
        for name, fit in ranked[:_MOST_ROWS]
    ]
    room = _MOST_COORDINATES
    for row, view in zip(models, best[:MOST_SCREENED], strict=False):
        room -= sum(map(len, view["model"]["backbone"]))
        if room >= 0:
            row |= view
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
    links: Sequence[_core.Restraint] = (),
) -> Facts:
    """`names` has a file's name for each copy of each model."""
    stems = [(Path(name).stem for name in copies) for copies in names]
    subunits, placed = [], []
    for one in placements:
        row = {"name": next(stems[one.model]), "model": one.model, "gap": one.gap}
        if fit := one.solution:
            motion = fit.motion_of(models[one.model])
            placed.append(_core.PlacedCopy(one.model, motion))
            row |= {"cc": fit.cc, "rel_z": fit.rel_z, "pose": _core.recorded_pose(motion)}
            subunits.append(row | {"links": one.links, "links_met": one.links_met})
        else:
            subunits.append(row | {"doubt": one.doubt})
    facts = {
        "map": density,
        "resolution": resolution,
        "models": [outline(model) for model in models],
        "subunits": subunits,
        "links": _core.placed_links(links, models, placed, touching=None),
    }
    return {"job": "assemble", **facts}
