"""One run's page, whole."""

import json
import re
from pathlib import Path
from string import Template

from .check import check_content
from .fits import assembly_content, fit_content
from .interaction import interaction_content
from .map_fits import map_fit_content
from .markup import TONE_WORDS, Html, join, section, tag
from .network import network_content
from .record import Facts
from .screens import screen_content

_CONTENT = {
    "disvis": interaction_content,
    "powerfit": fit_content,
    "fit_map": map_fit_content,
    "screen": screen_content,
    "assemble": assembly_content,
    "check": check_content,
    "network": network_content,
}
# The links may be sure while the pose is not.
_JUDGED = {"disvis": "links: ", "network": "links: "}
_SCRIPTS = (
    "vectors.js",
    "shapes.js",
    "surface.js",
    "painter.js",
    "view.js",
    "saving.js",
    "controls.js",
)


def page_of(facts: Facts) -> str:
    content = _CONTENT[facts["job"]](facts)
    figures = (tag("div", tag("b", value), tag("span", what)) for value, what in content.figures)
    return Template(_text("document.html")).substitute(
        title=join(content.title),
        inputs=join(content.inputs),
        tone=content.tone,
        verdict=_JUDGED.get(facts["job"], "") + TONE_WORDS[content.tone],
        headline=join(content.headline),
        reasons=_with_flags(join(*(tag("p", reason) for reason in content.reasons))),
        figures=join(*figures),
        caption=_with_flags(join(content.scene["caption"] if content.scene else "")),
        viewer="" if content.scene else ' hidden data-state="none"',
        sections=join(*content.sections, _about(facts)),
        version=join(facts["sixdock"]),
        style=_text("style.css"),
        # With no "<", nothing in it can end the element that holds it.
        scene=json.dumps(content.scene, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(map(_text, _SCRIPTS if content.scene else ["saving.js"])),
    )


def _with_flags(words: Html) -> str:
    """A flag must not break across lines."""
    return re.sub(r"(?<=[ (])--[a-z-]+", r"<code>\g<0></code>", words)


def _about(facts: Facts) -> Html:
    # The page has those higher up.
    told = (*facts.get("errors", ()), *(one["text"] for one in facts["assessment"]["doubts"]))
    warnings = [line for line in facts["warnings"] if not line.endswith(told)]
    if warnings and (more := facts["warned"] - len(facts["warnings"])):
        warnings.append(f"and {more:,} more, which are in the log")
    items = tag("ul.remarks", *(tag("li", line) for line in warnings))
    return join(
        section("Warnings of the run", "", items) if warnings else "",
        section("How to repeat the run", "", tag("pre", facts["repeat"])),
    )


def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
