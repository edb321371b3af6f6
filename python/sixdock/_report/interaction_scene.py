"""The 3-D view of an interaction space."""

import math
from collections.abc import Sequence

from . import scene
from .fits import probability_text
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
    space = facts.get("space") if best > 0 else None
    caption = ""
    if space:
        caption += "The yellow surface holds the places of the ligand's centre on the grid. "
    if sets := facts.get("sets"):
        # The first docked pose is that of set 1.
        shown = [
            *((one, sets[0], _pose_label(n, one)) for n, one in enumerate(facts["poses"], 1)),
            *(
                (one, one, _set_label(n, one))
                for n, one in enumerate(sets, 1)
                if n > 1 or not facts["poses"]
            ),
        ]
        poses = [one["pose"] for one, _, _ in shown]
        frames = [
            scene.frame(label, [body], _links(restraints, one["ends"], held["members"]))
            for body, (one, held, label) in enumerate(shown, 1)
        ]
        if not sets[0]["complexes"]:
            caption += "No pose on the grid meets all the kept restraints. "
        caption += "The ligand is drawn boldly only in a pose that the data fix."
        if len(sets[0]["members"]) < len(restraints):
            caption += " Dashed links are not in the set."
    else:
        poses = [_set_aside(facts)]
        frames = [_aside_frame(poses[0], restraints)]
        caption += "The ligand is drawn to one side, since this run did not dock it."
    levels = [
        [k, f"at least {k} of {len(restraints)} · {complexes_text(facts['at_least'][k])}"]
        for k in (range(round(space["base"]) + 1, best + 1) if space else ())
    ]
    verdicts = {one["verdict"] for one in restraints}
    colours = [scene.PALE_TEAL] * len(poses)
    legend = [("receptor", scene.GREY), ("ligand", colours[0])]
    if facts["pose_is_fixed"]:
        colours[0] = scene.TEAL
        legend[1] = ("ligand", scene.TEAL)
    if space:
        legend.append(("where its centre can be", scene.YELLOW))
    if any(one["marks"] for one in molecules):
        legend.append(("interface", scene.PURPLE))
    legend += [(f"{name} link", c) for name, c in scene.VERDICTS.items() if name in verdicts]
    surface = {"grid": space, "colour": scene.YELLOW, "slider": "Restraints met"}
    return {
        "molecules": molecules,
        "marks": scene.PURPLE,
        "bodies": [
            scene.body(0, scene.GREY, otherwise="shown"),
            *(scene.body(1, colour, pose) for colour, pose in zip(colours, poses, strict=True)),
        ],
        "frames": frames,
        "slider": "Pose or set" if facts["poses"] else "Compatible set",
        "surface": surface | {"levels": levels} if levels else None,
        "legend": legend,
        "caption": caption,
    }


def _pose_label(number: int, pose: Facts) -> str:
    if "probability" in pose:
        return f"pose {number} · probability {probability_text(pose['probability'])}"
    return f"pose {number} · scores {pose['score']:.1f}"


def _set_label(number: int, held: Facts) -> str:
    where = complexes_text(held["complexes"]) if held["complexes"] else "off the grid"
    return f"set {number} · meets {len(held['members'])} · {where}"


def _links(restraints: list[Facts], ends: list[list[Vector]], members: list[int]) -> list[Facts]:
    return [
        scene.link(one["number"], own, one["verdict"], solid=i in members)
        for i, (one, own) in enumerate(zip(restraints, ends, strict=True))
    ]


def _aside_frame(pose: Vector, restraints: list[Facts]) -> Facts:
    def moved(point: Vector) -> list[float]:
        return [_dot(pose[3 * i : 3 * i + 3], point) + pose[9 + i] for i in range(3)]

    ends = [[one["ends"][0], moved(one["ends"][1])] for one in restraints]
    return scene.frame("", [1], _links(restraints, ends, []))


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
