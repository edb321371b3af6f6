"""The report of `sixdock screen`."""

from collections import Counter
from typing import Literal

from .. import _core
from . import figures, scene
from .fits import cc_name, map_text, score_bar, scores_note, scores_text
from .markup import Content, Html, counted, file_name, listed, section, table, tag
from .record import Facts

_SURE = _core.sure_gap


def screen_content(facts: Facts) -> Content:
    models = _with_labels(facts["models"])
    facts = facts | {"models": models}
    shown = [(rank, one) for rank, one in enumerate(models, 1) if "pose" in one]
    view = scene.in_map(
        facts["map"],
        [one["model"] for _, one in shown],
        [scene.body(i, scene.TEAL, one["pose"]) for i, (_, one) in enumerate(shown)],
        [
            scene.frame(f"{rank}. {one['label']} · {scores_text(one, facts)}", [i])
            for i, (rank, one) in enumerate(shown)
        ],
        "Model",
        [("the model", scene.TEAL)] * bool(shown),
    )
    numbers = [(f"{facts['fitted']:,}", "models fitted")]
    sections = []
    if models:
        numbers.append((f"{models[0]['rel_z']:.1f}", "best rel-z"))
        sections += [*_distribution(facts), _ranking(facts)]
    if len(models) > 1:
        numbers.append((f"{models[1]['rel_z']:.1f}", "second best"))
    if errors := facts["errors"]:
        note = f"screen.csv has all {facts['left_out']:,}." * (facts["left_out"] > len(errors))
        items = tag("div.scroll", tag("ul.remarks", *(tag("li", error) for error in errors)))
        sections.append(section("Models left out", note, items))
    inputs = f"{counted(facts['fitted'] + facts['left_out'], 'model')} in {map_text(facts)}"
    return Content("Screen", inputs, *_screen_answer(facts), numbers, view, sections)


def _with_labels(models: list[Facts]) -> list[Facts]:
    """A model goes by its file's name, or by its whole path if another file has that name."""
    counts = Counter(map(file_name, models))
    return [
        one | {"label": file_name(one) if counts[file_name(one)] == 1 else one["name"]}
        for one in models
    ]


def _is_sure(model: Facts) -> bool:
    """The first release recorded only the gap."""
    return bool(model.get("sure", model["gap"] >= _SURE))


def _screen_answer(facts: Facts) -> tuple[Literal["sure", "doubt", "bad"], str, list[str]]:
    if not facts["models"]:
        return "bad", "No model could be fitted", []
    if facts.get("verdict") == "nothing matches":
        return "bad", "Nothing matches", [_why_nothing(facts["models"][0]), *_left_out(facts)]
    # Before there was a verdict, the page spoke of the best score.
    named = [facts["models"][i] for i in facts.get("answer", [0]) if i < len(facts["models"])]
    best, *rivals = named or facts["models"][:1]
    others = [one for one in facts["models"] if one is not best]
    close = [one for one in others if best["rel_z"] - one["rel_z"] < _SURE]
    close = rivals if "verdict" in facts else close
    is_placed = _is_sure(best)
    headline = f"{best['label']} fits the map best"
    if not others:
        headline, reasons = f"{best['label']} is the only model that was fitted", []
    elif rivals:
        headline = f"It is one of these {len(facts['answer'])}, which share a fold"
        names = listed([one["label"] for one in named])
        reasons = [f"They match the same density about equally well: {names}."]
    elif close:
        headline = f"{best['label']} scores best, but does not stand out"
        names = listed([one["label"] for one in close[:3]]) + ", among others" * (len(close) > 3)
        reasons = [f"Within {_SURE:g} sigma of it: {names}."]
    else:
        lead = best["rel_z"] - others[0]["rel_z"]
        reasons = [f"It leads the next model, {others[0]['label']}, by {lead:.1f} sigma."] * (
            lead > 0
        )
        headline += "" if is_placed else ", but its pose is in doubt"
    reasons.append(
        f"Its pose is {'sure' if is_placed else 'in doubt'}. It leads the best different pose by "
        f"{best['gap']:.1f} sigma, and {_SURE:g} or more counts as sure."
        + f" It fits in {best['copies']:.0f} places."
        * (best["copies"] > 1)
    )
    if best.get("in_density", 1) < _core.sure_share:
        reasons.append(f"Only {best['in_density']:.0%} of its atoms lie in density.")
    if best.get("misfits"):
        reasons.append(f"Residues {best['misfits']} do not fit, or found no place.")
    if best.get("e_value") is not None:
        reasons.append(f"Its E-value is {best['e_value']:.0e}.")
    if more := [one["label"] for one in others if one.get("match") and one not in rivals]:
        reasons.append(f"Others match too, more weakly or elsewhere in the map: {listed(more)}.")
    if "verdict" in facts:
        reasons.append(
            "If the right protein is not among the models, one of its fold may stand in."
        )
    return "sure" if is_placed and not close else "doubt", headline, reasons + _left_out(facts)


def _why_nothing(best: Facts) -> str:
    chance = "" if best["e_value"] is None else f"has an E-value of {best['e_value']:.2g}, and "
    return (
        f"The best, {best['label']}, {chance}leads its own other poses by {best['gap']:.1f} sigma. "
        "The protein may be missing from the models, or the map too blurred to tell. Check the "
        "map's hand and voxel size too."
    )


def _left_out(facts: Facts) -> list[str]:
    return [f"{counted(facts['left_out'], 'file')} could not be read or fitted."] * bool(
        facts["left_out"]
    )


def _distribution(facts: Facts) -> list[Html]:
    if not any(one.get("e_value") is not None for one in facts["models"]):
        return []
    hits = [(one["rel_z"], one["label"]) for one in facts["models"] if one["match"]]
    note = (
        "How many models reach each score. Nearly all are wrong ones. Lines mark the best matches."
    )
    figure = figures.score_distribution("screen_scores", facts["scores"], hits[:8], scene.TEAL)
    return [section("Scores", note, figure)]


def _ranking(facts: Facts) -> Html:
    models = facts["models"]
    columns = {"rank": "number", "model": "name", "rel-z": "number", "": "wide"}
    columns |= dict.fromkeys((cc_name(facts), "gap", "copies", "atoms"), "number")
    has_e_values = any(one.get("e_value") is not None for one in models)
    columns |= {"E-value": "number", "match": "text"} if has_e_values else {}
    rows = (
        [
            str(rank),
            tag("span", one["label"], title=one["name"]),
            f"{one['rel_z']:.1f}",
            score_bar(one, models[0], "model" if _is_sure(one) else "faint"),
            f"{one['cc']:.3f}",
            *(
                ["glance", ""]
                if one.get("glance")
                else [f"{one['gap']:.1f}", f"{one['copies']:.0f}"]
            ),
            f"{one['atoms']:,.0f}",
            *([f"{one['e_value']:.0e}", "yes" * one["match"]] if has_e_values else []),
        ]
        for rank, one in enumerate(models, 1)
    )
    note = (
        f"{scores_note(facts)} rel-z grows with the size of a model that is right, so a whole "
        "subunit ranks above its fragments. A bar is in colour if the model's pose is sure."
    )
    note += f" screen.csv has all {facts['fitted']:,}." * (facts["fitted"] > len(models))
    return section("Ranking", note, table(columns, rows))
