"""The records of `disvis`, `check` and `network` from before they held an assessment.

These give each the tone that its release showed. Their numbers are that release's: leave them.
"""

from typing import Any

from .fits import assessment

Facts = dict[str, Any]


def search_assessment(facts: Facts) -> Facts:
    """It also adds the keys that a record of the first release lacks."""
    restraints = facts["restraints"]
    if "doubts" not in facts:
        advice = "an earlier release gave these verdicts, by the grid alone; run the search again"
        facts["doubts"] = [advice]
        for number, one in enumerate(restraints, 1):
            one.update(number=number, reason="")
        if "contacts" in facts:
            facts["contacts"]["basis"] = "on average over the best complexes"
    doubts = [("stored", f"{one[0].upper()}{one[1:]}.") for one in facts["doubts"]]
    verdicts = [one["verdict"] for one in restraints]
    if facts["at_least"][0] == 0:
        return assessment("bad", "No complex was found, so the restraints are untested", [], doubts)
    if set(verdicts) == {"intra"}:
        return assessment("bad", "One copy meets every restraint alone", [], doubts)
    if facts["at_least"][1] == 0 and not facts.get("sets"):
        return assessment("bad", "No complex meets any restraint", [], doubts)
    findings = [f"{facts['pose_basis']}."] if facts.get("pose_basis") else []
    if "contacts" in facts:
        own = (facts["contacts"][role] for role in ("receptor", "ligand"))
        a, b = (sum(one["in_interface"] for one in residues) for residues in own)
        findings.append(
            f"The likely interface has {a} residues of the receptor and {b} of the ligand."
        )
    headline = f"The search kept {verdicts.count('kept')} of its {len(verdicts)} restraints"
    for verdict in ("rejected", "suspect", "alternative", "undecided"):
        if numbers := [str(one["number"]) for one in restraints if one["verdict"] == verdict]:
            text = f"{verdict.capitalize()}: {', '.join(numbers)}."
            if verdict == "rejected":
                findings.append(text)
                many = f"{len(numbers)} of the {len(verdicts)} restraints look false"
                headline = many if numbers[1:] else f"Restraint {numbers[0]} looks false"
            else:
                doubts.append((verdict, text))
    return assessment("doubt" if doubts else "sure", headline, findings, doubts)


def check_assessment(facts: Facts) -> Facts:
    best, *others = facts["models"]
    doubts = []
    for suffix, what in (("", "links"), ("_between_chains", "links between chains")):
        held, tested, chance = (best[key + suffix] for key in ("held", "tested", "by_chance"))
        if tested and held < 0.8 * tested:
            doubts.append(("too_long", f"Over a fifth of the {what} do not hold."))
        if tested and held - 1 < chance + 2 * (chance * (1 - chance / tested)) ** 0.5:
            doubts.append(("chance", f"Random {what} might do as well."))
    if best["interpenetrates"]:
        doubts.append(("clash", "Its chains pass through each other."))
    rivals = (one for one in others if best["interpenetrates"] or not one["interpenetrates"])
    if any(min(best["held"] - one["held"], one["behind"]) < 2 for one in rivals):
        doubts.append(("lead", "The links do not clearly tell it from another model."))
    tone = "doubt" if doubts else "sure"
    if best["held"] <= best["by_chance"] < best["tested"]:
        tone = "bad"
    headline = f"{best['held']} of {best['tested']} links hold in {best['name']}"
    return assessment(tone, headline, [f"Chance would give {best['by_chance']:.1f}."], doubts)


def network_assessment(facts: Facts) -> Facts:
    """It also takes the folder from a pair that could not be searched, as that has no page."""
    pairs = facts["pairs"]
    for pair in pairs:
        if not pair["is_searched"]:
            pair["folder"] = ""
    tones = {pair["tone"] for pair in pairs}
    kept, total = (sum(pair[key] for pair in pairs) for key in ("kept", "total"))
    tone = tones.pop() if len(tones) == 1 else "doubt"
    return assessment(tone, f"{kept} of {total} links are kept", [], [])
