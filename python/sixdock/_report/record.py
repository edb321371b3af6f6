"""The file from which a page is made. Every later release must read it: see docs/reports.md."""

import binascii
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import _core
from .._stored.fits import assembly_assessment, fit_assessment
from .._stored.links import check_assessment, network_assessment, search_assessment
from .._stored.screens import screen_assessment

NAME = "sixdock-report.json"
VERSION = 1
_FORMAT = "sixdock report"
_MOST_WARNINGS = 20
# For each job, what gives an assessment to a record that has none.
_ASSESSORS = {
    "assemble": assembly_assessment,
    "check": check_assessment,
    "disvis": search_assessment,
    "network": network_assessment,
    "powerfit": fit_assessment,
    "screen": screen_assessment,
}

Facts = dict[str, Any]


def packed(grid: Facts) -> Facts:
    """With its bytes as text."""
    text = binascii.b2a_base64(zlib.compress(grid["values"], 1), newline=False).decode()
    return grid | {"values": text}


def write(folder: Path, facts: Facts, repeat: str, warnings: Sequence[str]) -> None:
    """`repeat` is the command or the call that repeats the run."""
    head = {"format": _FORMAT, "version": VERSION, "sixdock": _core.version}
    run = {"repeat": repeat, "warnings": warnings[:_MOST_WARNINGS], "warned": len(warnings)}
    (folder / NAME).write_text(json.dumps(head | run | facts, separators=(",", ":")) + "\n")


def assessed(facts: Facts) -> Facts:
    if "assessment" in facts or facts["job"] not in _ASSESSORS:
        return facts
    made = _ASSESSORS[facts["job"]](facts)
    return facts | {"assessment": made}


def read(folder: Path) -> Facts:
    path = folder / NAME
    if not folder.is_dir():
        raise _core.Error(f"{folder} is not a folder; name the one that holds a run's results")
    if not path.exists():
        if any(folder.glob("*.partial")):
            raise _core.Error(f"{folder} holds only shards; join them with sixdock merge first")
        raise _core.Error(
            f"{folder} has no {NAME}, which each of sixdock's searches and checks leaves "
            "with their results; name such a folder, or run the search again"
        )
    try:
        facts = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise _core.Error(f"{path} is damaged: {error}") from error
    if not isinstance(facts, dict) or facts.get("format") != _FORMAT:
        raise _core.Error(f"{path} is not the record of a run of sixdock")
    if facts.get("version") != VERSION:
        raise _core.Error(f"{path} is of version {facts.get('version')}: it needs a later sixdock")
    return facts
