"""The report of `sixdock check`."""

from . import figures, scene
from .markup import Content, Html, answer, bar, chip, counted, section, table
from .record import Facts

_MOST_ROWS = 500
_KINDS = {"holds": "kept", "too long": "rejected", "buried": "suspect"}


def check_content(facts: Facts) -> Content:
    best = facts["models"][0]
    tone, headline, reasons = answer(facts)
    numbers = [
        (f"{best['held']} of {best['tested']}", "links hold"),
        (f"{best['by_chance']:.0f}", "would hold by chance"),
    ]
    how = "paths through solvent" if facts["solvent"] else "straight distances"
    inputs = f"{counted(len(facts['models']), 'model')} · {how}"
    sections = [_models(facts["models"]), *_distances(facts["links"]), _links(facts)]
    return Content(
        "Models against cross-links",
        inputs,
        tone,
        headline,
        reasons,
        numbers,
        _scene(facts),
        sections,
    )


def _models(models: list[Facts]) -> Html:
    columns = {"rank": "number", "model": "name", "hold": "number", "by chance": "number"}
    columns |= {"between chains": "number", "of those, by chance": "number"}
    columns |= {"clashes": "number", "": "wide"}
    rows = (
        [
            str(one["rank"]),
            one["name"],
            f"{one['held']} of {one['tested']}",
            f"{one['by_chance']:.1f}",
            f"{one['held_between_chains']} of {one['tested_between_chains']}",
            f"{one['by_chance_between_chains']:.1f}",
            str(one["clashes"]),
            bar(
                one["held"] / max(one["tested"], 1),
                kind="faint" if one["interpenetrates"] else "kept",
            ),
        ]
        for one in models[:_MOST_ROWS]
    )
    note = (
        "By the likelihood of their links, so a near miss counts in part. Models whose chains pass "
        "through each other come last. Chance is for random pairs "
        "of the same kinds of residue in the same proteins. models.csv has every model."
    )
    return section("Models", note, table(columns, rows))


def _distances(links: list[Facts]) -> list[Html]:
    measured = [one for one in links if one["distance"] is not None]
    if not measured:
        return []
    lengths = [(one["distance"], one["state"]) for one in measured]
    colours = {state: scene.VERDICTS[kind] for state, kind in _KINDS.items()}
    figure = figures.histogram("distances", lengths, colours, {one["bound"] for one in measured})
    return [section("Distances", "In the best model. A dashed line is an upper bound.", figure)]


def _links(facts: Facts) -> Html:
    order = {"too long": 0, "buried": 1, "holds": 2}
    links = sorted(facts["links"], key=lambda one: order.get(one["state"], 3))
    columns = {"#": "number", "in the table": "name", "in the model": "name", "distance": "number"}
    columns |= {"state": "text", "linker": "text", "score": "number", "rows": "wide.reason"}
    rows = (
        [
            str(one["link"]),
            f"{one['end1']} - {one['end2']}",
            one["atoms"],
            "" if one["distance"] is None else f"{one['distance']:.1f} Å",
            chip(one["state"], _KINDS.get(one["state"], "untested")),
            one["linker"],
            one["score"],
            one["rows"],
        ]
        for one in links[:_MOST_ROWS]
    )
    note = f"In the best model. {facts['account']}. distances.csv has every link in every model."
    return section("Links", note, table(columns, rows))


def _scene(facts: Facts) -> Facts:
    links = [
        scene.link(one["link"], one["ends"], _KINDS[one["state"]], solid=one["state"] == "holds")
        for one in facts["links"]
        if one["state"] in _KINDS
    ]
    states = {one["state"] for one in facts["links"]}
    legend = [(state, scene.VERDICTS[kind]) for state, kind in _KINDS.items() if state in states]
    return {
        "molecules": [{"backbone": facts["best"]["backbone"], "marks": []}],
        "bodies": [scene.body(0, scene.GREY, otherwise="shown")],
        "frames": [scene.frame("", [0], links)],
        "slider": "",
        "surface": None,
        "legend": [("best model", scene.GREY), *legend],
        "caption": "Each link is drawn straight, between its nearest copies.",
    }
