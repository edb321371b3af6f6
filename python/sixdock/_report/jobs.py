"""What each job records for its report: plain values, which pickle."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .. import _core
from . import record
from .record import Facts
from .validation import refinement_facts

MOST_SCREENED = 20  # Of a screen's models, those that can be in the view.
_MOST_ROWS = 100
_MOST_COORDINATES = 450_000  # Of the screened models in the view, together.
_MOST_CLOSE_UP_BYTES = 3_000_000  # Of all the close-ups, as the page holds them.


def coarse_map(density: _core.Map, name: str) -> Facts:
    """All that a report needs of a map, in about a megabyte at most."""
    return record.packed(_core.coarse_density(density)) | {"name": name}


def outline(model: _core.Structure) -> Facts:
    """All that a report needs of a model."""
    return _core.backbone(model)


def posed_outline(model: _core.Structure, solution: _core.Solution) -> Facts:
    return {"model": outline(model), "pose": _core.recorded_pose(solution.motion_of(model))}


def fit_facts(
    found: _core.FitResult,
    prepared: _core.PreparedMap | None,
    resolution: float,
    model: _core.Structure,
    constraints: _core.Constraints,
) -> Facts:
    """`prepared` is the map in which the fits lie, if they were refined."""
    solutions, pieces, confidence = found.solutions, found.pieces, found.confidence
    fixed, links = constraints.fixed, constraints.links
    placed = [_core.PlacedCopy(index, _core.Motion(), []) for index in range(1, len(fixed) + 1)]
    shaped = _core.reshaped(model, pieces)

    def row(solution: _core.Solution) -> Facts:
        motion = solution.motion_of(shaped)
        together = [_core.PlacedCopy(0, motion, pieces), *placed]
        spans = _core.placed_links(links, [model, *fixed], together, touching=0)
        pose = _core.recorded_pose(motion)
        return {"cc": solution.cc, "rel_z": solution.rel_z, "pose": pose, "links": spans} | (
            {"llg": solution.llg} if prepared else {}
        )

    facts = {
        "resolution": resolution,
        "model": outline(shaped),
        "fixed": [outline(one) for one in fixed],
        "solutions": len(solutions),
        "fits": [row(one) for one in solutions[: min(max(confidence.copies + 5, 20), _MOST_ROWS)]],
    }
    if prepared and found.validation:
        facts["confidence"] = {
            "copies": confidence.copies,
            "gap": confidence.gap,
            "in_density": confidence.share_in_density,
            "probability": confidence.probability,
            "sure": confidence.is_sure,
        }
        best = _core.moved(shaped, solutions[0].motion_of(shaped))
        facts["validation"] = _validation_facts(found.validation, prepared, [best])
    return {"job": "powerfit", **facts}


def _validation_facts(
    found: _core.Validation, prepared: _core.PreparedMap, shown: Sequence[_core.Structure]
) -> Facts:
    """`shown` are the first of the placed models: those whose residues and close-ups are kept."""
    names = [os.fsdecode(name) for name in found.names]
    fields = "residues", "size", "verdict", "cc", "share_in_density", "turn"
    domains = [
        [{"model": name} | {field: getattr(one, field) for field in fields} for one in own]
        for name, own in zip(names, found.domains, strict=False)
    ]
    close_ups, room = [], _MOST_CLOSE_UP_BYTES
    for model in shown:
        close_ups.append(record.packed(_core.coarse_density(_core.density_round(prepared, model))))
        if (room := room - len(close_ups[-1]["values"])) < 0:
            break
    clashes = [
        {
            "between": [names[one.first], names[one.second]],
            "pairs": one.pairs,
            "backbone_pairs": one.backbone_pairs,
            "interpenetrates": one.interpenetrates,
        }
        for one in found.clashes
    ]
    refined = found.refinement
    return {
        "names": names,
        "residues": _core.residue_fits(found)[: len(shown)],
        "domains": domains,
        "clashes": clashes,
        "fsc": [[round(one.resolution, 2), round(one.correlation, 3)] for one in found.fsc],
        "fsc_resolution": found.fsc_resolution,
        "close_ups": close_ups,
    } | ({"refinement": refinement_facts(refined, len(shown))} if refined else {})


def map_fit_facts(found: _core.Superposition, density: Facts, model: Facts) -> Facts:
    """`density` and `model` are each a `coarse_map`."""
    copies = found.confidence.copies
    fits = [
        {"cc": one.cc, "llg": one.llg, "pose": _core.recorded_pose(one.transform)}
        for one in found.placements[: min(copies + 9, _MOST_ROWS)]
    ]
    facts = {"map": density, "model": model, "resolution": found.resolution, "fits": fits}
    return {
        "job": "fit_map",
        **facts,
        "copies": copies,
        "probability": found.confidence.probability,
    }


def screen_facts(
    found: _core.ScreenResult, density: Facts, resolution: float, best: Sequence[Facts]
) -> Facts:
    """`best` has the `posed_outline` of each of the first models, up to `MOST_SCREENED`."""
    rows = found.rows
    ranked = [(row, fit) for row in rows if (fit := row.fit)]
    models: list[Facts] = [
        {
            "name": os.fsdecode(row.model),
            "rel_z": fit.best.rel_z,
            "cc": fit.best.cc,
            "llg": fit.best.llg,
            "probability": fit.confidence.probability,
            "gap": fit.confidence.gap,
            "copies": fit.confidence.copies,
            "atoms": fit.atoms,
            "sure": fit.confidence.is_sure,
            "in_density": fit.confidence.share_in_density,
            "misfits": fit.misfits,
            "glance": fit.is_coarse,
            "e_value": row.e_value,
            "match": row.is_match,
        }
        for row, fit in ranked[:_MOST_ROWS]
    ]
    room = _MOST_COORDINATES
    for model, view in zip(models, best[:MOST_SCREENED], strict=False):
        room -= sum(map(len, view["model"]["backbone"]))
        if room >= 0:
            model |= view
    errors = [row.error for row in rows[len(ranked) :]]
    facts = {"map": density, "resolution": resolution, "models": models, "fitted": len(ranked)}
    facts |= {"left_out": len(errors), "errors": errors[:_MOST_ROWS]}
    counts = Counter(math.floor(2 * fit.best.rel_z) / 2 for _, fit in ranked)
    facts["scores"] = sorted(counts.items())  # How many lie in each half of a unit of rel-z.
    return {"job": "screen", **facts, "verdict": found.verdict, "answer": found.answer}


def assembly_facts(
    found: _core.Assembly,
    prepared: _core.PreparedMap | None,
    resolution: float,
    models: Sequence[_core.Structure],
    links: Sequence[_core.Restraint],
) -> Facts:
    """`prepared` is the map in which the subunits lie."""
    subunits, placed, posed, shapes = [], [], [], list(models)
    for one in found.placements:
        row = {"name": Path(os.fsdecode(one.name)).stem, "model": one.model, "gap": one.gap}
        row["probability"] = one.probability
        shaped = _core.reshaped(models[one.model], one.pieces)
        if one.pieces:  # This copy has a shape of its own.
            row["model"] = len(shapes)
            shapes.append(shaped)
        if fit := one.solution:
            motion = fit.motion_of(shaped)
            placed.append(_core.PlacedCopy(one.model, motion, one.pieces))
            posed.append(_core.moved(shaped, motion))
            row |= {"cc": fit.cc, "rel_z": fit.rel_z, "pose": _core.recorded_pose(motion)}
            subunits.append(row | {"links": one.links, "links_met": one.links_met})
        else:
            likely = [
                {"cc": p.cc, "rel_z": p.rel_z, "pose": _core.recorded_pose(p.motion_of(shaped))}
                for p in one.likely
            ]
            if one.guess:
                row["guess"] = _core.recorded_pose(one.guess.motion_of(shaped))
            subunits.append(row | {"doubt": one.doubt, "likely": likely})
    facts = {
        "resolution": resolution,
        "models": [outline(model) for model in shapes],
        "subunits": subunits,
        "links": _core.placed_links(links, models, placed, touching=None),
    }
    if prepared and found.validation:
        facts["validation"] = _validation_facts(found.validation, prepared, posed)
        if len(placed) < len(subunits):
            facts["unexplained"] = coarse_map(found.validation.unexplained, "")
    return {"job": "assemble", **facts}
