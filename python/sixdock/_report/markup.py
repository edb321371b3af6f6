"""The parts of a page. Whatever is not `Html` is text, and is escaped."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import PurePath
from typing import Literal, NamedTuple

from .record import Facts

TONE_WORDS = {"sure": "sure", "doubt": "in doubt", "bad": "no answer"}


class Html(str):
    __slots__ = ()


class Content(NamedTuple):
    """What a job has to say."""

    title: str
    inputs: str
    tone: Literal["sure", "doubt", "bad"]
    headline: str
    reasons: list[str]
    figures: list[tuple[str, str]]  # Each a value, and what it is.
    scene: Facts | None  # A page may have no 3-D view.
    sections: list[Html]


def answer(facts: Facts) -> tuple[Literal["sure", "doubt", "bad"], str, list[str]]:
    """The tone, headline and reasons of a `Content`, as the library gave them. Doubts lead."""
    made = facts["assessment"]
    doubts = [tag("span.why", one["text"]) for one in made["doubts"]]
    return made["tone"], made["headline"], [*doubts, *made["findings"]]


def join(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *children: str, **attributes: str) -> Html:
    """`name` may go on with classes, as in "td.number"."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{listed}>{join(*children)}</{name}>")


def section(title: str, note: str, *children: str) -> Html:
    return tag("section", tag("h2", title), tag("p.note", note) if note else "", *children)


def table(columns: dict[str, str], rows: Iterable[Sequence[str]]) -> Html:
    """`columns` gives each heading its class: number, name, wide or text."""
    kinds = list(columns.values())
    head = tag("tr", *(tag(f"th.{kind}", name) for name, kind in columns.items()))
    body = (
        tag("tr", *(tag(f"td.{kind}", cell) for kind, cell in zip(kinds, row, strict=True)))
        for row in rows
    )
    return tag("div.scroll", tag("table", tag("thead", head), tag("tbody", *body)))


def bar(end: float, start: float = 0, kind: str = "kept") -> Html:
    """From `start` to `end`, as shares of the cell."""
    left, right = sorted(100 * min(max(share, 0), 1) for share in (start, end))
    style = f"margin-left:{left:.1f}%;width:{right - left:.1f}%"
    return tag("div.bar", tag(f"div.{kind}", style=style))


def chip(text: str, kind: str) -> Html:
    return tag(f"span.chip.{kind}", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    """Such as "2, 5 and 7"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def file_name(named: Facts) -> str:
    return PurePath(named["name"]).name


def span_text(link: Facts) -> str:
    least, most = link["range"]
    return f"{least:g} to {most:g} Å"
