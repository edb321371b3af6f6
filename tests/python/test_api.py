"""The answers of the Python calls."""

import pickle
import re
import sys
from pathlib import Path

import gemmi
import numpy as np
import pytest

import sixdock
from calls import JOBS, PARTNERS, ROWS, mrc_values, points, rmsd, search, turned
from commands import DISVIS, POWERFIT, results, succeed, table

pytestmark = pytest.mark.usefixtures("folder")


def test_an_interaction_space_is_that_of_the_command():
    succeed(*DISVIS, "-oa", "-is", "auto", "-wc", "100", "-d", "command")
    found = JOBS["interaction_space"]()
    found.write("call")
    assert results("call") == results("command")
    counts = np.array(table("command/accessible_complexes.out"))
    assert (np.floor(found.counts) == counts[:, 1]).all()
    assert (np.floor(found.at_least) == counts[:, 3]).all()
    violations = np.array(table("command/violations.out")[1:])[:, 1:]
    assert found.violations[1:] == pytest.approx(violations, abs=1e-4)
    assert found.z_scores == pytest.approx(np.array(table("command/z-score.out"))[:, 3], abs=1e-3)
    assert (found.space == mrc_values("command/accessible_interaction_space.mrc", "<i2")).all()
    assert (found.occupancy[2] == mrc_values("command/occupancy_2.mrc")).all()
    assert found.origin == pytest.approx(sixdock.Map("command/occupancy_2.mrc").origin)
    assert found.compatible_sets == [[0, 1]]
    assert sum(found.receptor_contacts.values()) == pytest.approx(
        sum(found.ligand_contacts.values())
    )
    assert list(found.to_dataframe().loc[2, ["min_distance", "max_distance"]]) == [0, 20]


FAR = ("E", 22, "CA", "C", 213, "CA", 30, 40)  # It cannot hold with the first of ROWS.
NEVER = ("E", 22, "CA", "C", 213, "CA", 500, 600)


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ([*ROWS, NEVER], {}, ["undecided", "undecided", "suspect"]),
        ([*ROWS, NEVER], {"sets": True}, ["undecided", "kept", "rejected"]),
        ([ROWS[0], FAR], {}, ["undecided", "undecided"]),
        ([ROWS[0], FAR], {"sets": True}, ["undecided", "undecided"]),
        ([NEVER], {"sets": True}, ["rejected"]),
        (ROWS, {"min_interaction": 1e6}, ["untested", "untested"]),
        (ROWS, {"min_interaction": 1e6, "sets": True}, ["untested", "untested"]),
    ],
)
def test_verdicts_are_those_of_the_report(rows, options, expected):
    found = search(*PARTNERS, rows, **options)
    assert found.verdicts == pickle.loads(pickle.dumps(found)).verdicts == expected
    found.write("out")
    assert re.findall(r'"verdict":"(\w+)"', Path("out/sixdock-report.json").read_text()) == expected


def test_a_fit_is_that_of_the_command():
    succeed(*POWERFIT, "-d", "command")
    fits = JOBS["fit"]()
    fits.write("call")
    assert results("call") == results("command")
    rows = np.array(table("command/solutions.out"))
    assert fits.cc == pytest.approx(rows[:, 1], abs=1e-3)
    assert fits.to_dataframe().to_numpy()[:, 1:] == pytest.approx(rows[:, 3:], abs=1e-3)
    assert (fits.lcc == mrc_values("command/lcc.mrc")).all()
    z, y, x = np.unravel_index(fits.lcc.argmax(), fits.lcc.shape)
    assert fits.positions[0] == pytest.approx(fits.origin + fits.voxel_size * np.array([x, y, z]))
    model = points("DE")
    by_hand = (model - model.mean(axis=0)) @ fits.rotations[0].T + fits.positions[0]
    assert fits.structure().coordinates == pytest.approx(by_hand)
    fits.structure().write("best.pdb")
    assert Path("best.pdb").read_text() == Path("command/fit_1.pdb").read_text()


def test_own_rotations():
    back = np.array([[1, 0, 0], [0, 0.28, -0.96], [0, 0.96, 0.28]])
    back = (back @ [[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]]).T
    fits = sixdock.fit("map.mrc", 8, turned("D", "b.pdb"), rotations=[np.eye(3), back])
    assert fits.rotations[0] == pytest.approx(back)
    assert rmsd(fits.structure(), "D") < np.sqrt(3)  # Half a voxel's diagonal.
    assert rmsd(sixdock.refine("map.mrc", 8, "b.pdb", rotations=back).structure(), "D") < 0.6
    both = search(*PARTNERS, ROWS, rotations=[np.eye(3), back]).counts
    alone = search(*PARTNERS, ROWS, rotations=back).counts
    assert (both == alone + search(*PARTNERS, ROWS, angle=360).counts).all()


def test_a_guided_fit_builds_on_a_result():
    pair = sixdock.refine("map.mrc", 8, "model.pdb").structure()
    fits = sixdock.refine("map.mrc", 8, turned("C", "c.pdb"), fixed=pair, restraints=ROWS)
    assert rmsd(fits.structure(), "C") < 0.6


def test_a_screen_takes_folders_and_objects(monkeypatch):
    Path("library").mkdir()
    turned("C", "library/c.pdb")
    Path("library/bad.pdb").write_text("nothing\n")
    subunit = gemmi.read_structure(turned("D", "b.pdb"))
    ranked = sixdock.screen("map.mrc", 8, ["library", subunit], angle=20)
    assert ranked.names == ["b", "library/c.pdb"]
    assert [name for name, _ in ranked.failures] == ["library/bad.pdb"]
    assert min(rmsd(ranked.structure(0), chain) for chain in "DE") < 0.6
    monkeypatch.chdir("library")
    ranked.write("out")
    assert sixdock.Structure("out/fit_2.pdb").coordinates == pytest.approx(
        ranked.structure(1).coordinates, abs=1e-3
    )


def test_an_assembly_leaves_no_model_of_an_earlier_one():
    subunit = sixdock.Structure(turned("D", "b.pdb"), rename="E")
    built = sixdock.assemble("map.mrc", 8, subunit, copies=3)
    assert built.names == ["b_1.pdb", "b_2.pdb"]
    assert [name for name, _ in built.failures] == ["b_3.pdb"]
    for chain in "DE":
        assert min(rmsd(built.structure(i), chain) for i in (0, 1)) < 0.6
    built.write("out")
    sixdock.assemble("map.mrc", 8, subunit).write("out")
    models = {path.name for path in Path("out").glob("*b_*.pdb")}
    assert models == {"old_b_1.pdb", "old_b_2.pdb"}


def test_two_models_that_want_one_site_do_not_both_get_it():
    shorter = sixdock.Structure(gemmi.read_structure("model.pdb")[0]["D"], name="part")
    built = sixdock.assemble("map.mrc", 8, [shorter, "model.pdb"], angle=20)
    assert built.names == ["model.pdb"]
    assert rmsd(built.structure(), "DE") < 0.6


def test_the_commands_start_without_numpy():
    code = "import sys, sixdock_launch as c; c.run_disvis(); assert 'numpy' not in sys.modules"
    succeed(sys.executable, "-c", code, *DISVIS[1:])
