"""What a Python call raises for a mistake."""

import pickle
import resource
from pathlib import Path

import gemmi
import numpy as np
import pytest

import sixdock
from calls import PARTNERS, ROWS, fit, search

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sixdock.Structure("model.pdb", rename={"D": "A", "E": "B"}), "ids in order"),
        (lambda: sixdock.Structure("model.pdb", chains=[]), "ids in order"),
        (lambda: sixdock.Structure(np.eye(10_000, 3)).write("big.pdb"), "cannot write big.pdb"),
        (lambda: sixdock.Map(np.ones((4, 4, 4)), voxel_size=(1, 1, 2)), "same on all axes"),
        (lambda: sixdock.Map(gemmi.FloatGrid(4, 5, 6)), "no unit cell"),
        (lambda: sixdock.Map(gemmi.Ccp4Map()), "gemmi grid"),
        (lambda: fit("map.mrc", "model.pdb", 8), "resolution must be a number"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=100), "rotations must be an array"),
        (lambda: search(*PARTNERS, []), "no restraints"),
        (lambda: sixdock.Structure(np.zeros((3, 5))), r"shape \(n, 3\), not \(3, 5\)"),
        (lambda: sixdock.Structure(np.zeros((0, 3))), "no atoms"),
        (lambda: sixdock.Structure([[0, 0, np.nan]]), "coordinate"),
        (lambda: sixdock.Structure([[0, 0, 1e9]]), "coordinate"),
        (lambda: sixdock.Structure(gemmi.Structure()), "no atoms"),
        (lambda: sixdock.Structure(None), "not NoneType"),
        (lambda: fit(np.ones((8, 8, 8)), 8, "model.pdb"), "voxel size"),
        (lambda: fit(sixdock.Map(np.full((8, 8, 8), np.nan), voxel_size=2), 8, "model.pdb"), "NaN"),
        (lambda: fit(sixdock.Map(np.ones((0, 8, 8)), voxel_size=2), 8, "model.pdb"), "one voxel"),
        (lambda: sixdock.Map("map.mrc", origin=(0, 0, 0)), "has its own"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=-np.eye(3)), "not a rotation"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=[]), "at least one"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=np.ones((2, 4))), "shape"),
        (lambda: fit("map.mrc", 8, "model.pdb", threads=0), "threads"),
        (lambda: fit("map.mrc", 8, "model.pdb", backend="abacus"), "abacus"),
        (lambda: search(*PARTNERS, [ROWS[0], ROWS[1][:7]]), "row 2"),
        (
            lambda: search(*PARTNERS, [ROWS[0], ("E", 999, *ROWS[1][2:])]),
            "Row 2: .* no residue 999",
        ),
        (lambda: search(*PARTNERS, [(*ROWS[0][:7], np.nan), ROWS[1]]), "row 1"),
        (lambda: search(*PARTNERS, [("E", None, *ROWS[0][2:]), ROWS[1]]), "row 1"),
        (lambda: search(*PARTNERS, np.full((1, 8), np.nan)), "restraint 1"),
        (lambda: sixdock.screen("map.mrc", 8, []), "no models"),
        (lambda: sixdock.assemble("map.mrc", 8, PARTNERS, copies=[1]), "1 numbers for 2 models"),
    ],
)
def test_mistakes_name_their_cause(call, cause):
    with pytest.raises(sixdock.Error, match=cause):
        call()


def search_in_little_memory():
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    earlier = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (200 << 20), earlier[1]))
    try:
        search(*PARTNERS, ROWS, voxel_size=0.2)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, earlier)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda: sixdock.Structure("absent.pdb"), "input"),
        (lambda: sixdock.screen("map.mrc", 8, []), "input"),  # Python itself raises this one.
        (lambda: fit("map.mrc", 8, "model.pdb", laplace="no"), "input"),
        (lambda: fit("map.mrc", 8, "model.pdb", backend="cuda:99"), "device"),
        pytest.param(search_in_little_memory, "memory", marks=pytest.mark.limits_memory),
    ],
)
def test_an_error_has_a_kind_that_survives_pickling(call, kind):
    with pytest.raises(sixdock.Error) as raised:
        call()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (raised.value.kind, copy.kind, str(copy)) == (kind, kind, str(raised.value))
