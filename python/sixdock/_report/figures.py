"""Charts as SVG. Each has its own colours and font, so that it looks the same once saved."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .markup import Html, join, tag

_INK, _LINE = "#1b2533", "#c3cad5"
_WIDTH, _LEFT, _TOP = 1000, 34, 6  # Of a plot of correlations: its width, and its margins.


def histogram(
    name: str, lengths: Sequence[tuple[float, str]], colours: dict[str, str], bounds: set[float]
) -> Html:
    """Of lengths in Å, each of a kind that has a colour. A few upper bounds are drawn as lines."""
    left, right, top, bottom = 50, 690, 34, 210
    bounds = bounds if len(bounds) <= 3 else set()
    longest = max([*(length for length, _ in lengths), *bounds])
    step = _round_step(longest / 30)
    bins = int(longest // step) + 1
    # A length on a bin's edge goes below it, as one on its bound is met.
    counts = Counter((max(math.ceil(length / step) - 1, 0), kind) for length, kind in lengths)
    tallest = max(sum(counts[i, kind] for kind in colours) for i in range(bins))
    wide, high = (right - left) / bins, (bottom - top) / tallest
    parts = [_line(left, bottom, right, bottom)]
    up, along = range(0, tallest + 1, _round_step(tallest / 5)), range(0, bins + 1, 1 + bins // 13)
    parts += [_text(left - 8, bottom - n * high + 4, str(n), "end") for n in up]
    parts += [_text(left + i * wide, bottom + 16, str(i * step)) for i in along]
    for i in range(bins):
        y = float(bottom)
        for kind in (kind for kind in colours if counts[i, kind]):
            y -= counts[i, kind] * high
            parts.append(
                _box(left + i * wide + 1, y, wide - 2, counts[i, kind] * high, colours[kind])
            )
    for bound in sorted(bounds):
        x = left + bound / step * wide
        parts.append(_line(x, top - 6, x, bottom, _INK, dashes="4 3"))
    shown = (kind for kind in colours if any(kind == own for _, own in lengths))
    for i, kind in enumerate(shown):
        parts.append(_box(left + 100 * i, 8, 10, 10, colours[kind]))
        parts.append(_text(left + 100 * i + 15, 17, kind, "start"))
    parts.append(_text((left + right) / 2, bottom + 36, "distance (Å)"))
    parts.append(_upright(16, (top + bottom) / 2, "restraints", "middle"))
    return _figure(name, 710, bottom + 46, parts)


def score_distribution(
    name: str, counts: Sequence[tuple[float, int]], hits: Sequence[tuple[float, str]], colour: str
) -> Html:
    """Of rel-z, in bins half a unit wide. Heights are logarithms, so that a single one shows."""
    left, right, top, bottom = 56, 690, 34, 210
    low, high = math.floor(min(counts[0][0], 0)), max(math.ceil(counts[-1][0]), 0) + 1
    decades = math.log10(max(count for _, count in counts)) + 0.4

    def x_of(score: float) -> float:
        return left + (right - left) * (score - low) / (high - low)

    def y_of(count: int) -> float:
        return bottom - (bottom - top) * (math.log10(count) + 0.4) / decades

    parts = [_line(left, bottom, right, bottom)]
    parts += [
        _text(left - 8, y_of(10**p) + 4, f"{10**p:,}", "end") for p in range(int(decades + 0.6))
    ]
    step = _round_step((high - low) / 12)
    parts += [_text(x_of(z), bottom + 16, str(z)) for z in range(0, high + 1, step)]
    for score, count in counts:
        wide = max(x_of(0.5) - x_of(0) - 1, 1)
        parts.append(_box(x_of(score), y_of(count), wide, bottom - y_of(count), "#9aa5b5"))
    for i, (score, label) in enumerate(hits):
        y = top + 14 * (i % 8)
        parts.append(_line(x_of(score), y, x_of(score), bottom, colour))
        parts.append(_text(x_of(score) - 4, y + 4, label, "end"))
    parts.append(_text((left + right) / 2, bottom + 36, "rel-z"))
    parts.append(_upright(12, (top + bottom) / 2, "models", "middle"))
    return _figure(name, 710, bottom + 46, parts)


def columns(name: str, values: Sequence[tuple[str, float, str]], most: float) -> Html:
    """Each has a label, a value and a colour."""
    wide, high, bottom = 17, 100, 118
    parts = []
    for i, (label, value, colour) in enumerate(values):
        x, height = 6 + i * wide, max(high * value / most, 1)
        parts.append(_box(x + 1, bottom - height, wide - 2, height, colour))
        parts.append(_text(x + wide / 2, bottom - height - 4, f"{value:.1f}", size=9))
        parts.append(_upright(x + wide / 2 + 4, bottom + 5, label, "end"))
    return _figure(name, 12 + wide * len(values), bottom + 90, parts)


def along_a_chain(name: str, bars: Mapping[int, tuple[float, str]], top: float = 1) -> Html:
    """For each residue number, a value and a colour. Bars end at `top`."""
    first, count, high = min(bars), max(bars) - min(bars) + 1, 80
    step = (_WIDTH - _LEFT - 10) / max(count, 40)
    outlines: dict[str, list[str]] = {}  # One path for each colour keeps the page small.
    for number, (value, colour) in bars.items():
        x, tall = _LEFT + (number - first) * step, min(max(value / top, 0.03), 1) * high
        outline = f"M{x:.1f} {_TOP + high}v-{tall:.1f}h{step:.2f}v{tall:.1f}z"
        outlines.setdefault(colour, []).append(outline)
    tick = _round_step(max(count / 14, 10))
    ticks = range(first + -first % tick, first + count, tick)
    marks = [(_LEFT + (number - first + 0.5) * step, str(number)) for number in ticks]
    parts = [tag("path", d="".join(own), fill=colour) for colour, own in outlines.items()]
    return _correlations(name, high, marks, parts, top)


def fsc_curve(name: str, shells: Sequence[Sequence[float]], resolution: float) -> Html:
    """Each shell is a resolution and a correlation. The map's resolution is a dashed line."""
    high, finest = 150, shells[-1][0]

    def x_of(shell: float) -> float:
        return _LEFT + (_WIDTH - _LEFT - 24) * finest / shell

    points = " ".join(f"{x_of(at):.1f},{_TOP + high * (1 - max(c, 0)):.1f}" for at, c in shells)
    parts = [
        tag("polyline", points=points, fill="none", stroke="#17a398", **{"stroke-width": "2.5"})
    ]
    if resolution >= finest:
        parts.append(_line(x_of(resolution), _TOP, x_of(resolution), _TOP + high, _INK, "4 3"))
    round_numbers = (1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)
    marks = [(x_of(at), f"{at:g} Å") for at in round_numbers if finest <= at <= 8 * finest]
    return _correlations(name, high, marks, parts)


def _correlations(
    name: str, high: int, marks: list[tuple[float, str]], parts: list[Html], top: float = 1
) -> Html:
    """From 0 to `top` upwards. `marks` are places along the bottom, with their labels."""
    scale = [_text(x, _TOP + high + 16, label) for x, label in marks]
    for value in (0, 0.5, 1):
        y = _TOP + high * (1 - value)
        scale += [_line(_LEFT, y, _WIDTH, y), _text(_LEFT - 6, y + 4, f"{value * top:g}", "end")]
    return _figure(name, _WIDTH, _TOP + high + 22, scale + parts)


class Edge(NamedTuple):
    start: str
    end: str
    weight: int
    colour: str
    label: str = ""
    address: str = ""  # Where a click on it leads.


def graph(name: str, nodes: Sequence[str], edges: Sequence[Edge]) -> Html:
    """The nodes lie on a circle, each beside those that it has most to do with."""
    radius = max(170, 16 * len(nodes))
    middle = radius + 30 + 8 * min(max(map(len, nodes)), 30), radius + 45
    angles = {node: math.tau * i / len(nodes) for i, node in enumerate(_in_a_ring(nodes, edges))}

    def place(node: str, out: float = 0) -> tuple[float, float]:
        reach, angle = radius + out, angles[node]
        return middle[0] + reach * math.sin(angle), middle[1] - reach * math.cos(angle)

    parts, labels = [], []
    for edge in edges:
        (x1, y1), (x2, y2) = place(edge.start), place(edge.end)
        width = {"stroke-width": f"{1.3 * math.sqrt(edge.weight):.1f}"}
        line = tag("g", _line(x1, y1, x2, y2, edge.colour), **width)
        parts.append(tag("a", line, href=edge.address) if edge.address else line)
        if edge.address:
            x, y = 0.55 * x1 + 0.45 * x2, 0.55 * y1 + 0.45 * y2  # Diameters all cross halfway.
            label = _box(x - 17, y - 8, 34, 16, "#fff"), _text(x, y + 4, edge.label, size=11)
            labels.append(tag("a", *label, href=edge.address))
    for node, angle in angles.items():
        x, y = place(node)
        parts.append(tag("circle", **_places(cx=x, cy=y, r=7), fill=_INK))
        x, y = place(node, 20)
        side = "middle" if abs(math.sin(angle)) < 0.1 else "start" if angle < math.pi else "end"
        parts.append(_text(x, y + 4, node, side, 13))
    return _figure(name, 2 * middle[0], 2 * middle[1], parts + labels)


def _in_a_ring(nodes: Sequence[str], edges: Sequence[Edge]) -> list[str]:
    weights: Counter[frozenset[str]] = Counter()
    for edge in edges:
        weights[frozenset((edge.start, edge.end))] += edge.weight
    ring, left = [nodes[0]], list(nodes[1:])
    while left:
        ring.append(max(left, key=lambda node: weights[frozenset((ring[-1], node))]))
        left.remove(ring[-1])
    return ring


def _round_step(least: float) -> int:
    """1, 2, 5, 10, 20 and so on."""
    power: int = 10 ** math.floor(math.log10(max(least, 1)))
    return next(power * n for n in (1, 2, 5, 10) if power * n >= least)


def _figure(name: str, width: int, height: int, parts: list[Html]) -> Html:
    """saving.js gives it buttons, which save it under that name."""
    look = {"font-family": "Arial, sans-serif", "font-size": "12", "fill": _INK, "role": "img"}
    size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    picture = tag("svg", tag("title", name.replace("_", " ")), join(*parts), **size, **look)
    return tag("figure", tag("div.scroll", picture), **{"data-name": name})


def _box(x: float, y: float, width: float, height: float, colour: str) -> Html:
    return tag("rect", **_places(x=x, y=y, width=width, height=height), fill=colour)


def _line(
    x1: float, y1: float, x2: float, y2: float, colour: str = _LINE, dashes: str = "none"
) -> Html:
    return tag(
        "line", **_places(x1=x1, y1=y1, x2=x2, y2=y2), stroke=colour, **{"stroke-dasharray": dashes}
    )


def _text(x: float, y: float, words: str, anchor: str = "middle", size: int = 12) -> Html:
    return tag(
        "text", words, **_places(x=x, y=y), **{"text-anchor": anchor, "font-size": str(size)}
    )


def _upright(x: float, y: float, words: str, anchor: str) -> Html:
    return tag("g", _text(x, y, words, anchor, 11), transform=f"rotate(-90 {x:.1f} {y:.1f})")


def _places(**numbers: float) -> dict[str, str]:
    return {name: f"{number:.1f}" for name, number in numbers.items()}
