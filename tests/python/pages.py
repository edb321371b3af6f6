"""A report, read without a browser."""

import base64
import json
import re
import zlib
from html.parser import HTMLParser
from pathlib import Path

from models import alphas, atoms, rms_distance


class Page(HTMLParser):
    def __init__(self, folder="out"):
        super().__init__()
        self.source = Path(folder, "report.html").read_text(encoding="utf-8")
        self.tags = []
        self.texts = []  # Each with the last tag that was opened.
        self.feed(self.source)
        self.text = "".join(text for tag, text in self.texts if tag not in ("script", "style"))
        self.headline = self.first("h1")
        self.tone = re.search(r'class="answer (\w+)"', self.source)[1]
        self.scene = json.loads(self.first("script"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append((self.tags[-1] if self.tags else "", data))

    def first(self, wanted):
        return next(text for tag, text in self.texts if tag == wanted)

    def points(self, body):
        """Where the view draws a body's backbone."""
        pose = self.scene["bodies"][body]["pose"]
        stretches = self.scene["molecules"][self.scene["bodies"][body]["molecule"]]["backbone"]
        flat = [tenths / 10 for stretch in stretches for tenths in stretch]
        return [
            [sum(pose[3 * i + j] * flat[n + j] for j in range(3)) + pose[9 + i] for i in range(3)]
            for n in range(0, len(flat), 3)
        ]

    def is_drawn_as(self, body, path):
        return rms_distance(self.points(body), alphas(atoms(path)).values()) < 0.1

    def voxels(self):
        """Each byte of the surface's grid, with its place."""
        grid = self.scene["surface"]["grid"]
        nx, ny, _ = grid["shape"]
        for i, byte in enumerate(zlib.decompress(base64.b64decode(grid["values"]))):
            steps = (i % nx, i // nx % ny, i // (nx * ny))
            yield (
                byte,
                [o + n * grid["spacing"] for o, n in zip(grid["origin"], steps, strict=True)],
            )
