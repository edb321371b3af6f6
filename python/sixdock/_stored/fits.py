"""The assessments of fits and assemblies whose records, of release 0.1, have none.

The tones are those that its reports showed, by its limits. So nothing here may change.
"""

from typing import Any

Facts = dict[str, Any]


def fit_assessment(facts: Facts) -> Facts:
    if not facts["fits"]:
        return assessment("bad", "No fit was found", [], [])
    if "confidence" not in facts:
        return assessment("doubt", "Fit 1 scores best, but it has not been refined", [], [])
    found, links, hand = facts["confidence"], facts["fits"][0]["links"], facts.get("hand")
    copies, gap, share = found["copies"], found["gap"], found.get("in_density", 1)
    findings = [f"The best fit leads the best different pose by {gap:.1f} sigma."]
    if links:
        findings.append(f"It meets {sum(one['met'] for one in links)} of its {len(links)} links.")
    if hand and hand["flipped"]:
        findings.append("The fits lie in the map's mirror image, which is shown here.")
    tests = (
        ("gap", gap < 5, "Its lead is under 5 sigma."),
        ("density", share < 2 / 3, f"Only {share:.0%} of its atoms lie in density."),
        ("mirror image", found.get("mirror_fits_better"), "It fits the map's mirror image."),
        ("single link", len(links) == 1, "It rests on a single link."),
        ("hand", hand and hand["gap"] < 5, "It does not settle the map's hand."),
    )
    doubts = [(kind, text) for kind, applies, text in tests if applies]
    if not found.get("sure"):
        doubts += _faults(facts)
    if doubts:
        return assessment("doubt", "The best fit is in doubt", findings, doubts)
    headline = "Fit 1 stands clear of every other pose"
    if copies > 1:
        headline = f"The model fits in {copies} places"
    return assessment("sure", headline, findings, [])


def assembly_assessment(facts: Facts) -> Facts:
    subunits, doubts = facts["subunits"], _faults(facts)
    for one in subunits:
        if "doubt" in one:
            doubts.append(("unplaced", f"{one['name']} could not be placed: {one['doubt']}."))
        elif one["gap"] < 5:
            doubts.append(("gap", f"{one['name']} was placed with a lead of under 5 sigma."))
    missed = [one["number"] for one in facts["links"] if not one["met"]]
    findings = [f"The assembly misses link {number}, which may be false." for number in missed]
    placed = sum("pose" in one for one in subunits)
    if not placed:
        return assessment("bad", "No subunit could be placed", findings, doubts)
    headline = f"All {placed} subunits" if placed > 1 else "The subunit"
    if placed < len(subunits):
        headline = f"{placed} of the {len(subunits)} subunits"
    return assessment("doubt" if doubts else "sure", f"{headline} found a place", findings, doubts)


def _faults(facts: Facts) -> list[tuple[str, str]]:
    found, faults = facts.get("validation", {"names": [], "domains": [], "clashes": []}), []
    for name, domains in zip(found["names"], found["domains"], strict=False):
        for one in domains:
            which = f"Residues {one['residues']} of {name}"
            if one["verdict"] == "out":
                faults.append(("domain out", f"{which} do not fit where they lie."))
            elif one["verdict"] == "no place":
                faults.append(("domain unplaced", f"{which} found no place, and are left out."))
    pairs = (" with ".join(one["between"]) for one in found["clashes"] if one["interpenetrates"])
    return faults + [("clash", f"Backbones interpenetrate: {pair}.") for pair in pairs]


def assessment(
    tone: str, headline: str, findings: list[str], doubts: list[tuple[str, str]]
) -> Facts:
    unknown = {"value": None, "limit": None, "subject": ""}
    rows = [{"kind": kind, **unknown, "text": text} for kind, text in doubts]
    return {"tone": tone, "headline": headline, "findings": findings, "doubts": rows}
