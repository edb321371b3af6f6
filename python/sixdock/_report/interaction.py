"""The report of `disvis`."""

import math
from typing import Literal

from .interaction_scene import complexes_text, interaction_scene
from .markup import (
    Content,
    Html,
    bar,
    chip,
    counted,
    file_name,
    join,
    listed,
    section,
    span_text,
    table,
    tag,
)
from .record import Facts
from .scene import VERDICTS

_HIGH_Z = 1 - 1e-9  # Of two restraints, the worse has exactly 1.
_COARSE = 25  # Degrees.
_MOST_RESIDUES = 60

_Answer = tuple[Literal["sure", "doubt", "bad"], str, list[str]]


def interaction_content(facts: Facts) -> Content:
    at_least, total = facts["at_least"], len(facts["restraints"])
    best = max((k for k, count in enumerate(at_least) if count > 0), default=0)
    tone, headline, reasons = _answer(facts, best)
    figures = [(complexes_text(at_least[0]).split()[0], "complexes touch without clashing")]
    sections = [_restraints(facts, do_conflict=best < total)]
    if best:
        figures.append((f"{best} of {total}", "restraints can hold at once"))
        figures.append((complexes_text(at_least[best]).split()[0], "complexes meet that many"))
        sections += [_heat_map(facts), _counts(at_least, best)]
    if facts.get("sets"):
        sections.append(_sets(facts["sets"]))
    if "contacts" in facts:
        sections.append(_contacts(facts["contacts"], best))
    inputs = (
        f"{file_name(facts['receptor'])} and {file_name(facts['ligand'])} · "
        f"{counted(total, 'restraint')} · steps of {facts['spacing']:g} Å"
    )
    inputs += f" and rotations of {facts['angle']:g}°" if facts["angle"] else ""
    scene = interaction_scene(facts, best)
    return Content("Cross-link analysis", inputs, tone, headline, reasons, figures, scene, sections)


def _answer(facts: Facts, best: int) -> _Answer:
    at_least, total = facts["at_least"], len(facts["restraints"])
    if at_least[0] == 0:
        why = "In no placement does the ligand touch the receptor enough without clashing."
        advice = "Try a lower --min-interaction or a higher --max-clash."
        return "bad", "No complex was found, so the restraints are untested", [f"{why} {advice}"]
    if best == 0:
        why = "Check the residue numbers and the distances, and whether the atoms are buried."
        return "bad", f"No complex meets {'the' if total == 1 else 'any'} restraint", [why]
    if best < total:
        return _which_are_false(facts, best)
    headline = (
        f"All {total} restraints can hold at once" if best > 1 else "The restraint can be met"
    )
    reasons = [
        f"{'It holds' if total == 1 else 'They hold together'} in "
        f"{complexes_text(at_least[best])}, of {int(at_least[0]):,}. Nothing here points to a "
        "false link, though one that happens to fit would not show."
    ]
    return "sure", headline, reasons + _binding(facts)


def _which_are_false(facts: Facts, best: int) -> _Answer:
    restraints, total = facts["restraints"], len(facts["restraints"])
    missed = facts["violations"][-1]["missed"]
    numbers = range(1, total + 1)
    rejected = [n for n in numbers if restraints[n - 1]["verdict"] == "rejected"]
    rivals = [n for n in numbers if restraints[n - 1]["verdict"] == "alternative"]
    # The best complexes disagree about these.
    open_ones = [n for n in numbers if 0 < missed[n - 1] < 1]
    suspects = [
        n for n in numbers if missed[n - 1] == 0 and restraints[n - 1]["z_score"] >= _HIGH_Z
    ]
    least = total - best
    reasons: list[str] = [
        f"No complex meets all {total} restraints. At most {best} can hold at once, in "
        f"{complexes_text(facts['at_least'][best])}, so at least {least} "
        f"{'is' if least == 1 else 'are'} false, unless the molecules flex or bind in two ways."
    ]
    reasons += [_why_rejected(facts, number) for number in rejected[:3]]
    if len(rejected) > 3:
        reasons[1:] = [f"All of those complexes miss {_named(rejected, most=30)}."]
    if open_ones:
        reasons.append(
            f"The data do not decide among {_named(open_ones)}: each is met by some of the best "
            "complexes, and missed by others."
        )
    if second_site := [n for n in rivals if n not in open_ones]:
        reasons.append(f"A second binding site would explain {_named(second_site)}.")
    if suspects:
        reasons.append(
            f"The z-score also points at {_named(suspects)}, which the best complexes all meet. "
            "A z-score is only a hint, but a false link can fit by chance."
        )
    if (facts["angle"] or 0) > _COARSE:
        reasons.append("The rotations were coarse, which can make a true link look false.")
    if rejected:
        verb = "looks" if len(rejected) == 1 else "look"
        headline = f"{_named(rejected).capitalize()} {verb} false"
        if len(rejected) > 8:
            headline = f"{len(rejected)} of the {total} restraints look false"
        headline += ", and others are in doubt" * bool(open_ones or rivals)
    elif open_ones:
        headline = "The restraints conflict, and the data do not say which are false"
    else:
        headline = "The restraints point to more than one binding site"
    return "doubt" if open_ones or rivals else "sure", headline, reasons + _binding(facts)


def _named(numbers: list[int], most: int = 8) -> str:
    return f"restraint{'s' * (len(numbers) > 1)} {listed(numbers, most)}"


def _why_rejected(facts: Facts, number: int) -> Html:
    label = facts["restraints"][number - 1]["label"]
    why = " is missed by all of those complexes."
    if sets := facts.get("sets"):
        why = f" is missed by {sets[0]['least_miss'][number - 1]:.1f} Å or more in set 1."
    return join(tag("b", f"Restraint {number}"), f" ({label})", why)


def _binding(facts: Facts) -> list[str]:
    """What the analyses, if any, say of the pose and the interface."""
    found = []
    if sets := facts.get("sets"):
        spread = sets[0]["spread"]
        found.append(f"The complexes of set 1 lie {spread:.1f} Å (RMSD) from the pose shown.")
    contacts = facts.get("contacts", {})
    receptor, ligand = (
        sum(one["in_interface"] for one in contacts.get(role, []))
        for role in ("receptor", "ligand")
    )
    if not (receptor or ligand):
        return found
    sizes = f"{counted(receptor, 'residue')} of the receptor and {ligand:,} of the ligand"
    return [" ".join([*found, f"The likely interface has {sizes}."])]


def _in_order(restraints: list[Facts]) -> list[tuple[int, Facts]]:
    """With their indices. In a list that needs scrolling, those that are not kept come first."""
    rows = list(enumerate(restraints))
    return sorted(rows, key=lambda row: row[1]["verdict"] == "kept") if len(rows) > 20 else rows


def _restraints(facts: Facts, *, do_conflict: bool) -> Html:
    restraints, sets = facts["restraints"], do_conflict and facts.get("sets")
    reach = max(2, *(abs(one["z_score"]) for one in restraints))
    columns = {"#": "number", "receptor - ligand": "name", "verdict": "text", "z-score": "number"}
    columns |= {"": "wide", "range": "number"} | ({"set 1 misses by": "number"} if sets else {})
    rows = []
    for i, one in _in_order(restraints):
        z, verdict = one["z_score"], one["verdict"]
        kind = verdict if verdict in VERDICTS else "untested"
        z_bar = bar(
            0.5 + z / reach / 2, 0.5, "undecided" if do_conflict and z >= _HIGH_Z else "faint"
        )
        row = [str(i + 1), one["label"], chip(verdict, kind), f"{z:.2f}", z_bar, span_text(one)]
        if sets:
            row.append("" if i in sets[0]["members"] else f"{sets[0]['least_miss'][i]:.1f} Å")
        rows.append(row)
    note = (
        "A restraint is kept if it is in compatible set 1, an alternative if it is in a rival set, "
        "and else rejected."
        if sets
        else "A restraint is kept if all the best complexes meet it, and rejected if none does."
    )
    note += " The z-score says how much more often than the others it is missed; 1 or more is high."
    return section("Restraints and z-scores", note, table(columns, rows))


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
            tag("td.name", tag("b", str(i + 1)), tag("span", one["label"])),
            Html("".join(cell(level["missed"][i]) for level in levels)),
        )
        for i, one in _in_order(facts["restraints"])
    )
    note = (
        "The percentage of complexes that miss each restraint, as more and more restraints are "
        "asked for (the columns). A true link fades towards the right, and a false one stays dark."
    )
    note += " violations.out has every level." * (len(levels) < levels[-1]["level"])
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


def _sets(sets: list[Facts]) -> Html:
    columns = dict.fromkeys(("set", "size", "complexes", "spread"), "number")
    rows = (
        [
            str(number),
            str(len(one["members"])),
            complexes_text(one["complexes"]).split()[0],
            f"{one['spread']:.1f} Å",
            ", ".join(str(i + 1) for i in one["members"]) or "none",
        ]
        for number, one in enumerate(sets, 1)
    )
    note = (
        "Restraints that hold together, and to which no other can be added. The spread is the RMSD "
        "of a set's complexes from the pose in the view. compatible_sets.out has any further sets."
    )
    return section("Compatible sets", note, table(columns | {"restraints": "wide"}, rows))


def _contacts(contacts: Facts, best: int) -> Html:
    title = "Contacts per residue"
    if best < contacts["cutoff"]:
        why = f"None were counted: no complex meets the cutoff of {contacts['cutoff']} restraints."
        return section(title, why + f" Run again with -ic {best}." * (best > 0))
    most = max((one["contacts"] for one in contacts["receptor"] + contacts["ligand"]), default=1)
    note = (
        "How many selected residues of the other molecule lie within 10 Å, as a mean over the best "
        "complexes. Those above 0.5, in colour, are the likely interface."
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
    columns = (
        tag(
            "div.column",
            tag("small", f"{one['contacts']:.1f}"),
            tag(
                "div.interface" if one["in_interface"] else "div.faint",
                style=f"height:{100 * one['contacts'] / most:.0f}px",
            ),
            tag("span", one["residue"]),
        )
        for one in shown
    )
    return join(tag("h3", heading), tag("div.scroll", tag("div.chart", *columns)))
