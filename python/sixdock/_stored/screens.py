"""The record of a screen that was made before records held an assessment."""

from pathlib import PurePath
from typing import Any

# As release 0.1 had it. Never change this: a page keeps the tone that its release gave it.
_SURE_GAP = 5


def was_sure(model: dict[str, Any]) -> bool:
    """The first release recorded only the gap."""
    return bool(model.get("sure", model["gap"] >= _SURE_GAP))


def screen_assessment(facts: dict[str, Any]) -> dict[str, Any]:
    tone, headline, findings = _answer(facts, facts["models"])
    if left_out := facts["left_out"]:
        findings.append(
            f"{left_out:,} file{'s' if left_out > 1 else ''} could not be read or fitted."
        )
    return {"tone": tone, "headline": headline, "findings": findings, "doubts": []}


def _answer(facts: dict[str, Any], models: list[dict[str, Any]]) -> tuple[str, str, list[str]]:
    if not models:
        return "bad", "No model could be fitted", []
    if facts.get("verdict") == "nothing matches":
        return "bad", "Nothing matches", []
    best, *rivals = [models[i] for i in facts.get("answer", [0]) if i < len(models)] or models[:1]
    if "verdict" not in facts:  # The page then spoke of the best score.
        rivals = [one for one in models[1:] if best["rel_z"] - one["rel_z"] < _SURE_GAP]
    name = PurePath(best["name"]).name
    findings = [f"Its pose leads the best different pose by {best['gap']:.1f} sigma."]
    if best.get("misfits"):
        findings.append(f"Residues {best['misfits']} do not fit, or found no place.")
    if rivals:
        names = ", ".join(PurePath(one["name"]).name for one in rivals)
        return (
            "doubt",
            f"{name} scores best, but does not stand out",
            [f"As good: {names}.", *findings],
        )
    if was_sure(best):
        return "sure", f"{name} fits the map best", findings
    return "doubt", f"{name} fits the map best, but its pose is in doubt", findings
