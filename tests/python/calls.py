"""The Python calls on the inputs of conftest.py."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest

import prepare
import sixdock

PARTNERS = ("receptor.pdb", "ligand.pdb")
ROWS = [("E", 22, "CA", "C", 213, "CA", 0, 23), ("E", 66, "CA", "C", 219, "CA", 0, 20)]
search = partial(sixdock.interaction_space, angle=36, voxel_size=2)
fit = partial(sixdock.fit, angle=36)


def points(chains, turn=lambda atom: atom):
    return np.array([prepare.position(turn(atom)) for atom in prepare.read_atoms(chains)])


def turned(chain, path):
    Path(path).write_text("".join(map(prepare.turned, prepare.read_atoms(chain))))
    return path


def rmsd(structure, chain):
    alphas = [" CA " in atom for atom in prepare.read_atoms(chain)]
    return np.sqrt(((structure.coordinates - points(chain))[alphas] ** 2).sum(axis=1).mean())


def mrc_values(path, dtype="<f4"):
    raw = Path(path).read_bytes()
    return np.frombuffer(raw, dtype, offset=1024).reshape(np.frombuffer(raw, "<i4", 3)[::-1])


JOBS = {
    "interaction_space": lambda **k: search(
        *PARTNERS, "links.txt", occupancy=True, contacts=True, list_complexes=100, **k
    ),
    "fit": lambda **k: fit("map.mrc", 8, "model.pdb", **k),
    "refine": lambda **k: sixdock.refine("map.mrc", 8, "ligand.pdb", **k),
    "screen": lambda **k: sixdock.screen("map.mrc", 8, ["ligand.pdb", "absent.pdb"], **k),
    "assemble": lambda **k: sixdock.assemble("map.mrc", 8, ["receptor.pdb"], copies=2, **k),
}
every_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
