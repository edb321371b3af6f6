"""The report of one map's fit into another."""

from . import scene
from .fits import probability_text, score_bar
from .markup import Content, Html, answer, file_name, section, table, tag
from .record import Facts


def map_fit_content(facts: Facts) -> Content:
    fits = facts["fits"]
    inputs = f"{file_name(facts['model'])} in {file_name(facts['map'])}"
    figures, sections = [], []
    if fits:
        figures = [
            (probability_text(facts["probability"]), "probability of the best fit"),
            (f"{fits[0]['llg']:.0f}", "its log-likelihood gain (LLG)"),
            (f"{fits[0]['cc']:.3f}", "its cc"),
        ]
        sections = [_transform(fits[0]["pose"]), _fits(facts)]
    inputs += f", at {facts['resolution']:g} Å"
    return Content("Map in a map", inputs, *answer(facts), figures, _scene(facts), sections)


def _scene(facts: Facts) -> Facts:
    fits = facts["fits"]
    bodies = [scene.body(0, scene.TEAL, one["pose"]) for one in fits]
    frames = [scene.frame(f"fit {i + 1} · cc {one['cc']:.3f}", [i]) for i, one in enumerate(fits)]
    view = scene.in_map(facts["map"], [], bodies, frames, "Fit", [("the model", scene.TEAL)])
    return view | {"molecules": [{"backbone": [], "marks": [], "grid": facts["model"]}]}


def _transform(pose: list[float]) -> Html:
    rows = (
        "".join(f"{cell:10.5f}" for cell in pose[3 * i : 3 * i + 3]) + f"{pose[9 + i]:12.3f}"
        for i in range(3)
    )
    note = "A point of the model is multiplied by the matrix, and shifted by the last column, in Å."
    return section("Transform of fit 1", note, tag("pre", "\n".join(rows)))


def _fits(facts: Facts) -> Html:
    fits, sites = facts["fits"], max(facts["copies"], 1)
    rows = (
        [
            str(i + 1),
            f"{one['cc']:.3f}",
            f"{one['llg']:.1f}",
            score_bar(one, fits[0], "model" if i < sites else "faint"),
        ]
        for i, one in enumerate(fits)
    )
    note = (
        "cc is the correlation of the two maps about their means, within the smaller one's "
        "molecule. Fits are ranked by their log-likelihood gain (LLG), in nats."
    )
    columns = {"fit": "number", "cc": "number", "LLG": "number", "": "wide"}
    return section("Fits", note, table(columns, rows))
