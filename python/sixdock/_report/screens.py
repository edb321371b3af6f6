"""The report of `sixdock screen`."""

from collections import Counter

from .._stored.screens import was_sure
from . import figures, scene
from .fits import (
    cc_name,
    map_text,
    ranking_score,
    score_bar,
    score_cells,
    score_columns,
    scores_note,
    scores_text,
)
from .markup import Content, Html, answer, counted, file_name, section, table, tag
from .record import Facts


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
        [("the model", scene.TEAL)] if shown else [],
    )
    numbers = [(f"{facts['fitted']:,}", "models fitted")]
    sections = []
    if models:
        name, value = ranking_score(models[0])
        numbers.append((value, f"best {name}"))
        sections += [*_distribution(facts), _ranking(facts)]
    if len(models) > 1:
        numbers.append((ranking_score(models[1])[1], "second best"))
    if errors := facts["errors"]:
        note = (
            f"screen.csv has all {facts['left_out']:,}." if facts["left_out"] > len(errors) else ""
        )
        items = tag("div.scroll", tag("ul.remarks", *(tag("li", error) for error in errors)))
        sections.append(section("Models left out", note, items))
    inputs = f"{counted(facts['fitted'] + facts['left_out'], 'model')} in {map_text(facts)}"
    return Content("Screen", inputs, *answer(facts), numbers, view, sections)


def _with_labels(models: list[Facts]) -> list[Facts]:
    """A model goes by its file's name, or by its whole path if another file has that name."""
    counts = Counter(map(file_name, models))
    return [
        one | {"label": file_name(one) if counts[file_name(one)] == 1 else one["name"]}
        for one in models
    ]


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
    columns = {"rank": "number", "model": "name", **score_columns(models[0]), "": "wide"}
    columns |= dict.fromkeys((cc_name(facts), "gap", "copies", "atoms"), "number")
    has_e_values = any(one.get("e_value") is not None for one in models)
    columns |= {"E-value": "number", "match": "text"} if has_e_values else {}
    rows = (
        [
            str(rank),
            tag("span", one["label"], title=one["name"]),
            *score_cells(one),
            score_bar(one, models[0], "model" if was_sure(one) else "faint"),
            f"{one['cc']:.3f}",
            *(["", ""] if one.get("glance") else [f"{one['gap']:.1f}", f"{one['copies']:.0f}"]),
            f"{one['atoms']:,.0f}",
            *(
                [f"{float(format(one['e_value'], '.2g')):g}", "yes" if one["match"] else ""]
                if has_e_values
                else []
            ),
        ]
        for rank, one in enumerate(models, 1)
    )
    note = (
        f"{scores_note(facts, models[0])} A right model's score grows with its size, so a whole "
        "subunit ranks above its fragments. A bar is in colour if the model's pose is sure."
    )
    if any(one.get("glance") for one in models):
        note += " A model without a gap had only the quick search."
    if facts["fitted"] > len(models):
        note += f" screen.csv has all {facts['fitted']:,}."
    return section("Ranking", note, table(columns, rows))
