"""What the 3-D view shows, in the form that view.js takes.

A scene has `bodies`, each a molecule in a pose, and `frames`, each a step of a slider that picks
some of the bodies and has links of its own. A body that is not picked is hidden, pale or shown.
One that is picked alone gives way to its molecule `by_fit`, if it has one, whose residues each have
one of the scene's `shades`. A frame may have a `close_up` of the map.
"""

from collections.abc import Sequence
from typing import Literal

from .record import Facts

IN_PLACE = [1.0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]  # A pose: a rotation by rows, then a shift.
GREY, TEAL, PALE_TEAL, YELLOW, PURPLE = "#b4bcc8", "#17a398", "#a5d8d2", "#f7cb3c", "#a545c9"
MAP = "#7f93b2"
VERDICTS = {
    "kept": "#2b6cdf",
    "alternative": "#ee8a10",
    "undecided": "#ee8a10",
    "suspect": "#d9581e",
    "rejected": "#dc3545",
    "intra": "#8792a3",
    "untested": "#6b7686",
}
SUBUNITS = (
    *(TEAL, "#f2b134", "#9b6fd6", "#7cb342", "#ec7fb0", "#4fb3e8"),
    *("#c98352", "#3d7f5f", "#c9c44d", "#7a8bd9", "#f29478", "#8f5b7d"),
)


def body(
    molecule: int,
    colour: str,
    pose: Sequence[float] = IN_PLACE,
    otherwise: Literal["hidden", "pale", "shown"] = "hidden",
) -> Facts:
    return {"molecule": molecule, "colour": colour, "pose": pose, "otherwise": otherwise}


def frame(label: str, picked: Sequence[int], links: Sequence[Facts] = ()) -> Facts:
    return {"label": label, "picked": list(picked), "links": list(links)}


def link(number: int, ends: Sequence[Sequence[float]], verdict: str, *, solid: bool) -> Facts:
    style = {"colour": VERDICTS[verdict], "solid": solid, "suspect": verdict != "kept"}
    return {"number": number, "ends": ends, **style}


def measured(links: Sequence[Facts]) -> list[Facts]:
    """Links between placed models."""
    return [
        link(one["number"], one["ends"], "kept" if one["met"] else "rejected", solid=one["met"])
        for one in links
    ]


def in_map(
    density: Facts,
    molecules: Sequence[Facts],
    bodies: Sequence[Facts],
    frames: Sequence[Facts],
    slider: str,
    legend: Sequence[tuple[str, str]],
) -> Facts:
    legend = [("map", MAP), *legend]
    if any(one["links"] for one in frames):
        legend += [("link met", VERDICTS["kept"]), ("link missed", VERDICTS["rejected"])]
    return {
        "molecules": [{"backbone": one["backbone"], "marks": []} for one in molecules],
        "bodies": bodies,
        "frames": frames,
        "slider": slider,
        "surface": {"grid": density, "colour": MAP, "slider": "Contour"},
        "legend": legend,
        "caption": f"The map is an 8-bit copy, on voxels of {density['spacing']:.3g} Å.",
    }
