"""The 3-D view of an interaction space."""

import math
from collections.abc import Sequence

from . import scene
from .record import Facts

Vector = Sequence[float]


def complexes_text(count: float) -> str:
    """Rounded down, as in the tables. A complex counts as its weight, which is near 1."""
    whole = max(int(count), 1) if count > 0 else 0
    return f"{whole:,} complex{'' if whole == 1 else 'es'}"


def interaction_scene(facts: Facts, best: int) -> Facts:
    restraints, contacts = facts["restraints"], facts.get("contacts", {})
    molecules = [
        {
            "backbone": facts[role]["backbone"],
            "marks": [one["at"] for one in contacts.get(role, []) if one["in_interface"]],
        }
        for role in ("receptor", "ligand")
    ]
    caption = "The yellow surface holds the places that the ligand's centre can take. " * (best > 0)
    if sets := facts.get("sets"):
        poses = [one["pose"] for one in sets]
        frames = [_set_frame(number, one, restraints) for number, one in enumerate(sets, 1)]
        caption += "The ligand is in one typical pose of the set."
        caption += " Dashed links are not in the set." * (best < len(restraints))
    else:
        poses = [_set_aside(facts)]
        frames = [_aside_frame(poses[0], restraints)]
        caption += "The ligand is drawn to one side, not docked: --sets would give it a pose."
    levels = [
        [k, f"at least {k} of {len(restraints)} · {complexes_text(facts['at_least'][k])}"]
        for k in range(round(facts["space"]["base"]) + 1, best + 1)
    ]
    verdicts = {one["verdict"] for one in restraints}
    legend = [("receptor", scene.GREY), ("ligand", scene.TEAL)]
    legend += [("where its centre can be", scene.YELLOW)] * (best > 0)
    legend += [("interface", scene.PURPLE)] * any(one["marks"] for one in molecules)
    legend += [(f"{name} link", c) for name, c in scene.VERDICTS.items() if name in verdicts]
    surface = {"grid": facts["space"], "colour": scene.YELLOW, "slider": "Restraints met"}
    return {
        "molecules": molecules,
        "marks": scene.PURPLE,
        "bodies": [
            scene.body(0, scene.GREY, otherwise="shown"),
            *(scene.body(1, scene.TEAL, pose) for pose in poses),
        ],
        "frames": frames,
        "slider": "Compatible set",
        "surface": surface | {"levels": levels} if levels else None,
        "legend": legend,
        "caption": caption,
    }


def _set_frame(number: int, held: Facts, restraints: list[Facts]) -> Facts:
    members = set(held["members"])
    links = [
        scene.link(i + 1, ends, one["verdict"], solid=i in members)
        for i, (one, ends) in enumerate(zip(restraints, held["ends"], strict=True))
    ]
    label = f"set {number} · meets {len(members)} · {complexes_text(held['complexes'])}"
    return scene.frame(label, [number], links)


def _aside_frame(pose: Vector, restraints: list[Facts]) -> Facts:
    def moved(point: Vector) -> list[float]:
        return [_dot(pose[3 * i : 3 * i + 3], point) + pose[9 + i] for i in range(3)]

    links = [
        scene.link(number, [one["ends"][0], moved(one["ends"][1])], one["verdict"], solid=False)
        for number, one in enumerate(restraints, 1)
    ]
    return scene.frame("", [1], links)


def _set_aside(facts: Facts) -> list[float]:
    """A pose of the ligand that is well clear of the receptor, with the linked sides facing."""
    receptor, ligand, restraints = facts["receptor"], facts["ligand"], facts["restraints"]
    trusted = [one for one in restraints if one["verdict"] == "kept"] or restraints
    out = _direction(receptor["centre"], [one["ends"][0] for one in trusted])
    facing = _direction(ligand["centre"], [one["ends"][1] for one in trusted])
    reach = _reach(receptor, out) + _reach(ligand, facing)
    distance = 1.4 * reach + 15
    place = [start + distance * step for start, step in zip(receptor["centre"], out, strict=True)]
    # Half a turn about the bisector of two directions takes one to the other.
    across = [out[1] - out[2], out[2] - out[0], out[0] - out[1]]
    axis = _unit([a - b for a, b in zip(facing, out, strict=True)], otherwise=_unit(across))
    rotation = [2 * axis[i] * axis[j] - (i == j) for i in range(3) for j in range(3)]
    return _pose_about(ligand["centre"], rotation, place)


def _direction(start: Vector, points: list[Vector]) -> Vector:
    return _unit([sum(point[i] - start[i] for point in points) for i in range(3)])


def _reach(molecule: Facts, direction: Vector) -> float:
    """How far it extends from its centre that way."""
    x, y, z = direction
    farthest: float = max(
        x * run[i] + y * run[i + 1] + z * run[i + 2]
        for run in molecule["backbone"]
        for i in range(0, len(run), 3)
    )
    return farthest / 10 - _dot(molecule["centre"], direction)


def _unit(vector: Vector, otherwise: Vector = (1, 0, 0)) -> Vector:
    length = math.hypot(*vector)
    return [part / length for part in vector] if length > 1e-6 else otherwise


def _dot(a: Vector, b: Vector) -> float:
    return sum(p * q for p, q in zip(a, b, strict=True))


def _pose_about(
    centre: Sequence[float], rotation: Sequence[float], place: Sequence[float]
) -> list[float]:
    """Turns about `centre`, and takes that to `place`."""
    turned = [sum(rotation[3 * i + j] * centre[j] for j in range(3)) for i in range(3)]
    return [*rotation, *(to - now for to, now in zip(place, turned, strict=True))]
