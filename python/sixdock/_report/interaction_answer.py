"""The answer of `disvis` in words. The library has given the verdicts, and this only words them."""

from typing import Literal

from .interaction_scene import complexes_text
from .markup import counted, join, listed, tag
from .record import Facts

Answer = tuple[Literal["sure", "doubt", "bad"], str, list[str]]

_COARSE = 25  # Degrees.
_MOST_REASONS = 4
_OPEN = ("suspect", "alternative", "undecided")


def interaction_answer(facts: Facts, best: int) -> Answer:
    total = len(facts["restraints"])
    if facts["at_least"][0] == 0:
        why = "In no placement does the ligand touch the receptor enough without clashing."
        advice = "Try a lower --min-interaction or a higher --max-clash."
        return "bad", "No complex was found, so the restraints are untested", [f"{why} {advice}"]
    doubts = [f"{one[0].upper()}{one[1:]}." for one in facts["doubts"]]
    if len(_numbers(facts, "intra")) == total:
        why = "They may all join two residues of one molecule, so they say nothing of a complex."
        return "bad", "One copy meets every restraint alone", [why, *doubts]
    if best == 0 and not facts.get("sets"):
        why = "Check the residue numbers and the distances, and whether the atoms are buried."
        headline = f"No complex meets {'the' if total == 1 else 'any'} restraint"
        return "bad", headline, [why, *doubts]
    reasons = [_what_holds(facts, best), *_why_not_kept(facts), *doubts, *_binding(facts)]
    return "doubt" if doubts or _numbers(facts, *_OPEN) else "sure", _headline(facts), reasons


def _numbers(facts: Facts, *verdicts: str) -> list[int]:
    return [one["number"] for one in facts["restraints"] if one["verdict"] in verdicts]


def _named(numbers: list[int], most: int = 8) -> str:
    return f"restraint{'s' * (len(numbers) > 1)} {listed(numbers, most)}"


def _headline(facts: Facts) -> str:
    total, kept = len(facts["restraints"]), _numbers(facts, "kept")
    doubted = _numbers(facts, "rejected", *_OPEN)
    if not doubted:
        if len(kept) < total:
            return f"{_named(kept).capitalize()} can hold between the copies"
        return (
            f"All {total} restraints can hold at once" if total > 1 else "The restraint can be met"
        )
    if any(one["is_second_site"] for one in facts.get("sets", [])):
        return "The restraints point to more than one binding site"
    for verdict, one, many in (
        ("rejected", "looks false", "look false"),
        ("suspect", "is suspect", "are suspect"),
    ):
        if named := _numbers(facts, verdict):
            who = f"{len(named)} of the {total} restraints" if named[8:] else _named(named)
            others = ", and others are in doubt" * (len(named) < len(doubted))
            return f"{who.capitalize()} {many if named[1:] else one}{others}"
    if facts.get("sets") and not _numbers(facts, "alternative"):
        return f"{_named(doubted).capitalize()} {'are' if doubted[1:] else 'is'} narrowly missed"
    return "The restraints conflict, and the data do not say which are false"


def _what_holds(facts: Facts, best: int) -> str:
    at_least, total = facts["at_least"], len(facts["restraints"])
    if sets := facts.get("sets"):
        size, count = len(sets[0]["members"]), sets[0]["complexes"]
        where = f"in {complexes_text(count)}" if count else "between the grid's points"
        who = f"The {size} kept restraints hold together" if size > 1 else "One restraint is kept,"
        share = facts["kept_by_chance"]
        worth = (
            f" About {share or 0:.0%} of random pairs of such residues would have been kept too."
        )
        return f"{who} {where}.{worth * (share is not None)}"
    if best == total:
        return (
            f"{'It holds' if total == 1 else 'They hold together'} in "
            f"{complexes_text(at_least[best])}, of {int(at_least[0]):,}. A false link that "
            "happens to fit would not show; --sets would say how many do."
        )
    coarse = ", the more so at these coarse rotations" * ((facts["angle"] or 0) > _COARSE)
    return (
        f"No complex on the grid meets all {total} restraints. The best meet {best}, in "
        f"{complexes_text(at_least[best])}. A true link can be missed by every pose on the "
        f"grid{coarse}; --sets looks between them."
    )


def _why_not_kept(facts: Facts) -> list[str]:
    others = [one for one in facts["restraints"] if one["verdict"] != "kept"]
    if len(others) <= _MOST_REASONS:
        return [
            join(
                tag("b", f"Restraint {one['number']}"),
                f" ({one['label']})" * bool(one["label"]),
                f" is {_worded(one['verdict'])}",
                f": {one['reason']}." if one["reason"] else ".",
            )
            for one in others
        ]
    groups = ((name, _numbers(facts, name)) for name in ("rejected", *_OPEN, "intra"))
    lists = (f"{_worded(name).capitalize()}: {listed(all_, 30)}." for name, all_ in groups if all_)
    return [" ".join([*lists, "The table of restraints says why."])]


def _worded(verdict: str) -> str:
    return {"alternative": "an alternative", "intra": "set aside"}.get(verdict, verdict)


def _binding(facts: Facts) -> list[str]:
    """What the analyses, if any, say of the pose and the interface."""
    found = [f"{facts['pose_basis']}."] if facts.get("sets") else []
    contacts = facts.get("contacts", {})
    receptor, ligand = (
        sum(one["in_interface"] for one in contacts.get(role, []))
        for role in ("receptor", "ligand")
    )
    if receptor or ligand:
        sizes = f"{counted(receptor, 'residue')} of the receptor and {ligand:,} of the ligand"
        found.append(f"The likely interface has {sizes}.")
    return [" ".join(found)] if found else []
