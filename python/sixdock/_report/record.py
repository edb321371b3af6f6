"""sixdock-report.json, from which a report is made. Every later release must read it.

Its keys in version 1 are `format` ("sixdock report"), `version`, `job`, `sixdock` (the release),
`repeat` (the command), the first `warnings` of `warned`, the `assessment`, and by job:

    disvis    receptor, ligand, angle, spacing, at_least, restraints, violations; perhaps space,
              doubts, sets, poses, pose_is_fixed, pose_basis, kept_by_chance, contacts, and a
              probability in each restraint and pose
    check     solvent, account, models, and the best model with its links
    network   account, subunits, pairs, single_links
    powerfit  map, resolution, model, fixed, the first fits of solutions; perhaps confidence, hand,
              symmetry, laplace, validation
    fit_map   map, model (a grid too), resolution, the first fits, copies, probability
    screen    map, resolution, the first models of fitted, the first errors of left_out; perhaps
              laplace, verdict, the ranks from 0 in its answer, and scores: how many lie in each
              half unit of rel-z
    assemble  map, resolution, models, subunits, links; perhaps symmetry, unexplained, laplace,
              domain_laplace, validation

`sixdock fit` is the job powerfit, and `sixdock dock` the job disvis. These parts recur:

    molecule  its name, centre and backbone: unbroken stretches, each x, y, z, x, ... in tenths of
              an angstrom
    pose      a rotation matrix by rows and then a shift, from where the molecule's file has it
    grid      its shape, origin, spacing and values: a byte b for each voxel, x fastest, that stands
              for base + b * unit; packed by zlib, then base64

A new key must be optional. Any other change takes a new version, and a reader for the old one.
"""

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


def text(facts: Facts, repeat: str, warnings: Sequence[str]) -> str:
    """`repeat` is the command or the call that repeats the run."""
    head = {"format": _FORMAT, "version": VERSION, "sixdock": _core.version}
    run = {"repeat": repeat, "warnings": warnings[:_MOST_WARNINGS], "warned": len(warnings)}
    return json.dumps(head | run | facts, separators=(",", ":")) + "\n"


def write(folder: Path, facts: Facts, repeat: str, warnings: Sequence[str]) -> None:
    (folder / NAME).write_text(text(facts, repeat, warnings))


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
