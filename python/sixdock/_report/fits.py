"""The reports of `powerfit` and `sixdock assemble`."""

import math
from itertools import cycle

from . import scene, validation
from .markup import (
    Content,
    Html,
    answer,
    bar,
    chip,
    counted,
    file_name,
    section,
    span_text,
    table,
)
from .record import Facts

_KINDS_OF_CC = {
    True: ("filtered cc", "Laplace-filtered map, which brings out edges and gives lower numbers"),
    False: ("unfiltered cc", "unfiltered map, which is high even for many wrong poses"),
    None: ("cc", "map"),  # The first release did not record it.
}


def fit_content(facts: Facts) -> Content:
    fits, sections, figures = facts["fits"], [], []
    if fits:
        figures = [
            (f"{fits[0]['cc']:.3f}", f"best {cc_name(facts)}"),
            (f"{fits[0]['rel_z']:.1f}", "its rel-z"),
        ]
        confidence = facts.get("confidence", {})
        if "probability" in confidence:
            figures = [
                (probability_text(confidence["probability"]), "probability of the best fit"),
                (f"{fits[0]['llg']:.0f}", "its log-likelihood gain (LLG)"),
                (f"{fits[0]['cc']:.3f}", f"its {cc_name(facts)}"),
            ]
        elif confidence:
            figures.append((f"{confidence['gap']:.1f}", "sigma ahead of any different pose"))
        if found := facts.get("validation"):
            figures += validation.figures(found)
            sections = validation.sections(found, facts["resolution"], cc_name(facts))
        sections += [_fits(facts), *_links("Links of fit 1", fits[0]["links"])]
    inputs = f"{file_name(facts['model'])} in {map_text(facts)}"
    return Content("Density fit", inputs, *answer(facts), figures, _fit_scene(facts), sections)


def _fit_scene(facts: Facts) -> Facts:
    fits, fixed = facts["fits"], facts["fixed"]
    copies = facts.get("confidence", {}).get("copies", 0)
    bodies = [
        scene.body(0, scene.TEAL, one["pose"], "pale" if copies > max(i, 1) else "hidden")
        for i, one in enumerate(fits)
    ]
    bodies += [scene.body(i + 1, scene.GREY, otherwise="shown") for i in range(len(fixed))]
    frames = [
        scene.frame(f"fit {i + 1} · {scores_text(one, facts)}", [i], scene.measured(one["links"]))
        for i, one in enumerate(fits)
    ]
    legend = [("other fits" if "validation" in facts else "the fit", scene.TEAL)] if fits else []
    if copies > 1:
        legend.append(("copies", scene.PALE_TEAL))
    if fixed:
        legend.append(("fixed", scene.GREY))
    view = scene.in_map(facts["map"], [facts["model"], *fixed], bodies, frames, "Fit", legend)
    return _with_fit_shown(view, facts, 0)


def _with_fit_shown(view: Facts, facts: Facts, first_frame: int) -> Facts:
    """The validated models are the first bodies, and have a frame each from `first_frame` on."""
    if found := facts.get("validation"):
        for body, stretches in zip(view["bodies"], found["residues"], strict=False):
            if stretches:
                body["by_fit"] = len(view["molecules"])
                view["molecules"].append(validation.coloured(stretches) | {"marks": []})
        for frame, grid in zip(view["frames"][first_frame:], found["close_ups"], strict=False):
            frame["close_up"] = grid
        view["shades"] = [colour for _, colour in validation.SHADES]
        view["legend"] += validation.LEGEND
        view["caption"] += (
            " Close-up shows its full detail round a fit that is coloured by residue."
        )
    return view


def _fits(facts: Facts) -> Html:
    fits = facts["fits"]
    copies = facts.get("confidence", {}).get("copies", 0)
    columns = {"fit": "number", cc_name(facts): "number", **score_columns(fits[0]), "": "wide"}
    columns |= {"links met": "number"} if fits[0]["links"] else {}
    rows = []
    for i, one in enumerate(fits):
        kind = "model" if i < max(copies, 1) else "faint"
        row = [str(i + 1), f"{one['cc']:.3f}", *score_cells(one), score_bar(one, fits[0], kind)]
        if fits[0]["links"]:
            row.append(f"{sum(link['met'] for link in one['links'])} of {len(one['links'])}")
        rows.append(row)
    more = (
        f" solutions.out has all {facts['solutions']:,}." if facts["solutions"] > len(fits) else ""
    )
    return section("Fits", scores_note(facts, fits[0]) + more, table(columns, rows))


def assembly_content(facts: Facts) -> Content:
    subunits, links = facts["subunits"], facts["links"]
    placed = [one for one in subunits if "pose" in one]
    colours = [colour for colour, _ in zip(cycle(scene.SUBUNITS), placed)]
    frames = (
        [scene.frame("all", range(len(placed)), scene.measured(links))] if len(placed) > 1 else []
    )
    for i, one in enumerate(placed):
        own = scene.measured([link for link in links if i in link["copies"]])
        frames.append(scene.frame(f"{one['name']} · {scores_text(one, facts)}", [i], own))
    painted = list(zip(placed, colours, strict=True))
    bodies = [scene.body(one["model"], colour, one["pose"], "pale") for one, colour in painted]
    legend = [(one["name"], c) for one, c in painted] if len(placed) <= len(scene.SUBUNITS) else []
    first_own_frame = len(frames) - len(placed)
    left_over = {"close_up": facts["unexplained"]} if "unexplained" in facts else {}
    if guessed := [one for one in subunits if "guess" in one]:
        bodies += [scene.body(one["model"], scene.PURPLE, one["guess"]) for one in guessed]
        frames.append(scene.frame("the best whole guess", range(len(bodies))))
    for one in subunits:
        for rank, pose in enumerate(one.get("likely", ()), 1):
            label = f"{one['name']}, not placed · likely pose {rank} · rel-z {pose['rel_z']:.1f}"
            frames.append(scene.frame(label, [len(bodies)]) | left_over)
            bodies.append(scene.body(one["model"], scene.PURPLE, pose["pose"]))
    if len(bodies) > len(placed):
        legend.append(("likely, not sure", scene.PURPLE))
    view = scene.in_map(facts["map"], facts["models"], bodies, frames, "Subunit", legend)
    view = _with_fit_shown(view, facts, first_own_frame)
    if left_over and len(bodies) > len(placed):
        view["caption"] += " With a likely pose, it shows the density that is left unexplained."
    figures = [(f"{len(placed)} of {len(subunits)}", "subunits placed")]
    if placed and "probability" in placed[0]:
        least = min(one["probability"] for one in placed)
        figures.append((probability_text(least), "their least probability"))
    if links:
        figures.append((f"{sum(one['met'] for one in links)} of {len(links)}", "links met"))
    sections = [_subunits(facts), *_links("Links between placed subunits", links)]
    if found := facts.get("validation"):
        figures += validation.figures(found)
        domain_cc = cc_name({"laplace": facts.get("domain_laplace")})
        sections += validation.sections(found, facts["resolution"], domain_cc)
    inputs = f"{counted(len(subunits), 'subunit')} in {map_text(facts)}"
    return Content("Assembly", inputs, *answer(facts), figures, view, sections)


def _subunits(facts: Facts) -> Html:
    columns = {"subunit": "name", "placed": "text"}
    has_links = any(one.get("links") for one in facts["subunits"])
    has_doubts = any("doubt" in one for one in facts["subunits"])
    columns |= dict.fromkeys((cc_name(facts), "rel-z", "gap"), "number")
    if "probability" in facts["subunits"][0]:
        columns["probability"] = "number"
    if has_links:
        columns["links met"] = "number"
    columns["doubt" if has_doubts else ""] = "wide"

    def row(one: Facts) -> list[str]:
        if "doubt" in one:
            cells = [chip("no", "undecided"), "", ""]
        else:
            cells = [chip("yes", "kept"), f"{one['cc']:.3f}", f"{one['rel_z']:.1f}"]
        cells.append(f"{one['gap']:.1f}")
        if "probability" in one:
            cells.append(probability_text(one["probability"]))
        if has_links:
            cells.append(f"{one['links_met']} of {one['links']}" if one.get("links") else "")
        return [one["name"], *cells, one.get("doubt", "")]

    note = (
        f"{scores_note(facts, {})} Each subunit is scored with the others subtracted. The gap is "
        "its lead over the best other place that it might have had. A subunit without a place has "
        "the probability of its pose in the best whole guess."
    )
    return section("Subunits", note, table(columns, map(row, facts["subunits"])))


def _links(title: str, links: list[Facts]) -> list[Html]:
    columns = {"#": "number", "atoms": "name", "verdict": "text"}
    columns |= {"length": "number", "": "wide", "range": "number"}
    longest = max((one["length"] for one in links), default=0) or 1
    rows = (
        [
            str(one["number"]),
            one["label"],
            chip("met", "kept") if one["met"] else chip("missed", "rejected"),
            f"{one['length']:.1f} Å",
            bar(one["length"] / longest, kind="kept" if one["met"] else "rejected"),
            span_text(one),
        ]
        for one in links
    )
    note = "Links are numbered in the order of the restraints file."
    return [section(title, note, table(columns, rows))] if links else []


def score_columns(fit: Facts) -> dict[str, str]:
    """A plain scan has no LLG, and nor has a record of release 0.1."""
    return dict.fromkeys(("rel-z", "LLG") if "llg" in fit else ("rel-z",), "number")


def score_cells(fit: Facts) -> list[str]:
    return [f"{fit[name]:.1f}" for name in ("rel_z", "llg") if name in fit]


def score_bar(fit: Facts, best: Facts, kind: str) -> Html:
    """Of the score that ranks them."""
    name = "llg" if "llg" in best else "rel_z"
    return bar(max(fit[name], 0) / best[name] if best[name] > 0 else 0, kind=kind)


def probability_text(probability: float) -> str:
    """Rounded down, so that none reads as surer than it is."""
    return f"{min(math.floor(1000 * probability), 999) / 1000:.3f}"


def cc_name(facts: Facts) -> str:
    return _KINDS_OF_CC[facts.get("laplace")][0]


def scores_note(facts: Facts, first: Facts) -> str:
    ranking = "The ranking is by log-likelihood gain (LLG), in nats. " if "llg" in first else ""
    return ranking + (
        f"cc is the correlation with the {_KINDS_OF_CC[facts.get('laplace')][1]}. rel-z is that in "
        "standard errors, and gives no probability."
    )


def scores_text(fit: Facts, facts: Facts) -> str:
    return f"{cc_name(facts)} {fit['cc']:.3f} · {' '.join(ranking_score(fit))}"


def ranking_score(fit: Facts) -> tuple[str, str]:
    """Its name and its value."""
    return [*score_columns(fit)][-1], score_cells(fit)[-1]


def map_text(facts: Facts) -> str:
    symmetry = f", with {facts['symmetry']} symmetry" if "symmetry" in facts else ""
    return f"{file_name(facts['map'])}, at {facts['resolution']:g} Å{symmetry}"
