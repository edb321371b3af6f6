"""The report of `disvis`."""

import math

from . import figures
from .fits import probability_text
from .interaction_scene import complexes_text, interaction_scene
from .markup import (
    Content,
    Html,
    answer,
    bar,
    chip,
    counted,
    file_name,
    join,
    section,
    span_text,
    table,
    tag,
)
from .record import Facts
from .scene import GREY, PURPLE, VERDICTS

_MOST_RESIDUES = 60


def interaction_content(facts: Facts) -> Content:
    without_sets: Facts = {"poses": [], "pose_is_fixed": False, "kept_by_chance": None}
    facts = without_sets | facts
    at_least, total = facts["at_least"], len(facts["restraints"])
    best = max((k for k, count in enumerate(at_least) if count > 0), default=0)
    tone, headline, reasons = answer(facts)
    numbers = []
    if "space" in facts:
        numbers.append((complexes_text(at_least[0]).split()[0], "complexes touch without clashing"))
    sections = [_restraints(facts)]
    if sets := facts.get("sets"):
        kept = sum(one["verdict"] == "kept" for one in facts["restraints"])
        numbers.append((f"{kept} of {total}", "restraints are kept"))
        if facts["kept_by_chance"] is not None:
            numbers.append((f"{facts['kept_by_chance']:.0%}", "of random pairs would be kept"))
        sections.append(_distances(facts))
    elif best:
        numbers.append((f"{best} of {total}", "restraints hold at once on the grid"))
        numbers.append((complexes_text(at_least[best]).split()[0], "complexes meet that many"))
    if poses := facts["poses"]:
        numbers += [(text, "probability of pose 1") for text in _probability(poses[0])]
        sections.append(_poses(poses))
    if "space" not in facts:  # A network's pair, as release 0.1 recorded it.
        reasons.append(
            "The scan was guided by the links, so counts of over a few thousand complexes are "
            "estimates, good to about 1%."
        )
    elif best:
        sections += [_heat_map(facts), _counts(at_least, best)]
    if sets:
        sections.append(_sets(sets, facts["restraints"]))
    if "contacts" in facts:
        sections.append(_contacts(facts["contacts"]))
    inputs = (
        f"{file_name(facts['receptor'])} and {file_name(facts['ligand'])} · "
        f"{counted(total, 'restraint')} · steps of {facts['spacing']:g} Å"
    )
    inputs += f" and rotations of {facts['angle']:g}°" if facts["angle"] else ""
    scene = interaction_scene(facts, best)
    return Content("Cross-link analysis", inputs, tone, headline, reasons, numbers, scene, sections)


def _in_order(restraints: list[Facts]) -> list[tuple[int, Facts]]:
    """With their indices. In a list that needs scrolling, those that are not kept come first."""
    rows = list(enumerate(restraints))
    return sorted(rows, key=lambda row: row[1]["verdict"] == "kept") if len(rows) > 20 else rows


def _probability(row: Facts) -> list[str]:
    """Its cell, if it has one."""
    return [probability_text(row["probability"])] if "probability" in row else []


def _restraints(facts: Facts) -> Html:
    restraints, sets = facts["restraints"], facts.get("sets")
    has_probabilities = "probability" in restraints[0]  # Earlier releases gave none.
    columns = {"#": "number", "receptor - ligand": "name", "verdict": "text"}
    columns |= {"probability": "number"} if has_probabilities else {}
    columns |= {"z-score": "number", "range": "number"} | (
        {"in the pose": "number"} if sets else {}
    )
    columns[""] = "wide.reason"
    rows = []
    for i, one in _in_order(restraints):
        verdict = one["verdict"]
        kind = verdict if verdict in VERDICTS else "untested"
        row = [str(one["number"]), tag("div.label", one["label"]), chip(verdict, kind)]
        row += _probability(one)
        distance = [f"{math.dist(*sets[0]['ends'][i]):.1f} Å"] if sets else []
        rows.append([*row, f"{one['z_score']:.2f}", span_text(one), *distance, one["reason"]])
    note = "The z-score is DisVis's, and has no say in the verdict."
    if has_probabilities:
        note = (
            "The probability is that the restraint holds in the true complex. It is kept from 0.9 "
            f"up, and taken for false from 0.1 down. {note}"
        )
    return section("Restraints", note, table(columns, rows))


def _distances(facts: Facts) -> Html:
    restraints, ends = facts["restraints"], facts["sets"][0]["ends"]
    lengths = [(math.dist(*own), one["verdict"]) for one, own in zip(restraints, ends, strict=True)]
    note = f"In {'pose 1' if facts['poses'] else 'the pose of set 1'}"
    note += "." if facts["pose_is_fixed"] else ", which is only one of those that the data allow."
    bounds = {one["range"][1] for one in restraints if one["verdict"] == "kept"}
    note += " A dashed line is an upper bound."
    return section("Distances", note, figures.histogram("distances", lengths, VERDICTS, bounds))


def _poses(poses: list[Facts]) -> Html:
    names = ["pose", "probability"] if "probability" in poses[0] else ["pose"]
    columns = dict.fromkeys([*names, "score", "contact", "clash", "found"], "number")
    top = max(poses[0]["score"], 1)
    rows = (
        [
            str(number),
            *_probability(one),
            f"{one['score']:.1f}",
            f"{one['contact']:,.0f} Å³",
            f"{one['clash']:,.0f} Å³",
            counted(one["members"], "time"),
            bar(one.get("probability", one["score"] / top)),
        ]
        for number, one in enumerate(poses, 1)
    )
    note = (
        "The best poses, 10 Å (RMSD) or more apart. The score is how well each packs. poses.out "
        "has each restraint's distance in each."
    )
    return section("Docked poses", note, table(columns | {"": "wide"}, rows))


def _heat_map(facts: Facts) -> Html:
    levels = facts["violations"]

    def cell(share: float) -> str:
        percent = min(max(round(100 * share), share > 0), 100 - (share < 1))
        return f'<td class="h{round(10 * share)}">{percent:d}</td>'

    head = tag(
        "tr",
        tag("th.name", tag("span", "of the complexes that meet at least")),
        *(tag("th", str(level["level"])) for level in levels),
    )
    rows = (
        tag(
            "tr",
            tag("td.name", tag("b", str(one["number"])), tag("span", one["label"])),
            Html("".join(cell(level["missed"][i]) for level in levels)),
        )
        for i, one in _in_order(facts["restraints"])
    )
    note = (
        "The percentage of the grid's complexes that miss each restraint, as more and more are "
        "asked for (the columns). A false link stays dark to the right, but so can a true one "
        "where the grid misses the right pose."
    )
    if len(levels) < levels[-1]["level"]:
        note += " violations.out has every level."
    grid = tag("table.heat", tag("thead", head), tag("tbody", *rows))
    return section("Violations", note, tag("div.scroll", grid))


def _counts(at_least: list[float], best: int) -> Html:
    rows = (
        [
            str(k),
            complexes_text(count).split()[0],
            f"{100 * count / at_least[0]:.3f}%" if count > at_least[0] / 1e5 else "",
            bar(math.log1p(count) / math.log1p(at_least[0])),
        ]
        for k, count in reversed(list(enumerate(at_least[: best + 2])))
    )
    columns = {"meet at least": "number", "complexes": "number", "share": "number", "": "wide"}
    return section("Complexes", "The bars are on a logarithmic scale.", table(columns, rows))


def _sets(sets: list[Facts], restraints: list[Facts]) -> Html:
    columns = dict.fromkeys(("set", "size", "complexes", "spread"), "number")
    rows = (
        [
            str(number),
            str(len(one["members"])),
            complexes_text(one["complexes"]).split()[0] if one["complexes"] else "off the grid",
            f"{one['spread']:.1f} Å",
            ", ".join(str(restraints[i]["number"]) for i in one["members"]) or "none",
        ]
        for number, one in enumerate(sets, 1)
    )
    note = (
        "Restraints that hold together: the likeliest, any second site's, and the grid's largest "
        "sets. The spread is the RMSD of a set's complexes from the pose in the view. "
        "compatible_sets.out has any further sets."
    )
    return section("Compatible sets", note, table(columns | {"restraints": "wide"}, rows))


def _contacts(contacts: Facts) -> Html:
    title = "Contacts per residue"
    if not contacts["receptor"]:
        return section(title, "No selected residue is in contact.")
    most = max(one["contacts"] for one in contacts["receptor"] + contacts["ligand"])
    note = (
        "How many selected residues of the other molecule lie within 10 Å, "
        f"{contacts['basis']}. Those above 0.5, in colour, are the likely interface."
    )
    return section(title, note, *(_chart(r, contacts[r], most) for r in ("receptor", "ligand")))


def _chart(role: str, residues: list[Facts], most: float) -> Html:
    ranked = sorted(range(len(residues)), key=lambda i: -residues[i]["contacts"])
    shown = [residues[i] for i in sorted(ranked[:_MOST_RESIDUES])]
    shown = [one for one in shown if one["contacts"] >= min(0.05, most / 10)]
    heading = role.capitalize()
    if len(shown) == _MOST_RESIDUES < len(residues):
        heading += f": the {_MOST_RESIDUES} residues with the most"
    if not shown:
        return join(tag("h3", heading), tag("p.note", "No selected residue is often in contact."))
    values = [(r["residue"], r["contacts"], PURPLE if r["in_interface"] else GREY) for r in shown]
    return join(tag("h3", heading), figures.columns(f"{role}_contacts", values, most))
