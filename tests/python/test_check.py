"""`sixdock check`, and the call behind it."""

import csv
import itertools
import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import prepare
import sixdock
from commands import fail, succeed
from models import REFERENCE, alphas
from tables import end, number_of, numbered, sequence, shifted, write_chains, write_xquest

pytestmark = pytest.mark.usefixtures("folder")
PAIRS = [(97, 30), (22, 12), (97, 142), (97, 2), (54, 173), (22, 158)]  # The fifth is false.
PLACES = alphas(prepare.read_atoms("DEFGHA"))
CENTRES = [np.mean(list(alphas(prepare.read_atoms(c)).values()), axis=0) for c in ("A", "DEFGH")]
AWAY = (CENTRES[0] - CENTRES[1]) / 2


@pytest.fixture(autouse=True)
def _inputs(folder):
    write_xquest("t.csv", [(end("B", "E", b, 23), end("A", "A", a)) for b, a in PAIRS])
    write_chains("right.pdb", "DEFGHA")
    write_chains("wrong.pdb", "DEFGHA", lambda a: shifted(a, AWAY) if a[21] == "A" else a)


def nearest(b, a):
    return min(math.dist(PLACES[chain, b], PLACES["A", a]) for chain in "DEFGH")


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_each_link_is_measured_to_the_nearest_copy():
    found = sixdock.check("t.csv", ["wrong.pdb", "right.pdb"], max_distance=23)
    assert found.models == ["right.pdb", "wrong.pdb"]
    assert found.ranks == [1, 2]
    assert found.held[0] == 5 > found.held[1]
    assert found.links[0] == "B 120 - A 30"
    assert found.distances[0] == pytest.approx([nearest(*pair) for pair in PAIRS])
    assert list(pickle.loads(pickle.dumps(found)).to_dataframe()["model"]) == found.models


def test_chance_is_that_of_all_pairs_of_such_residues():
    def like(chain, number):
        return [n for n, letter in sequence(chain).items() if letter == sequence(chain)[number]]

    shares = (
        np.mean([nearest(*pair) <= 30 for pair in itertools.product(like("E", b), like("A", a))])
        for b, a in PAIRS
    )
    assert sixdock.check("t.csv", "right.pdb").by_chance[0] == pytest.approx(sum(shares), abs=0.05)


def test_chance_within_a_protein_is_that_of_its_nearest_copies():
    write_xquest("t.csv", [(end("B", "E", 22), end("B", "E", 97))])
    first, second = (
        [n for n, c in sequence("E").items() if c == sequence("E")[own]] for own in (22, 97)
    )
    within = [
        any(0 < math.dist(PLACES[x, a], PLACES[y, b]) <= 20 for x in "DEFGH" for y in "DEFGH")
        for a, b in itertools.product(first, second)
    ]
    found = sixdock.check("t.csv", "right.pdb", max_distance=20)
    assert 0.1 < np.mean(within) < 0.9
    assert found.by_chance[0] == pytest.approx(np.mean(within), abs=0.01)


def test_a_model_ties_with_itself_whatever_its_chains_and_numbers():
    def disguised(atom):
        atom = shifted(numbered(atom, number_of(atom) + 300), (5, -7, 11))
        return f"{atom[:21]}{'PQRSTU'['DEFGHA'.index(atom[21])]}{atom[22:]}"

    write_chains("other.pdb", "DEFGHA", disguised)
    assert sixdock.check("t.csv", ["right.pdb", "wrong.pdb", "other.pdb"]).ranks == [1, 1, 3]
    said = succeed("sixdock", "check", "t.csv", "right.pdb", "other.pdb").stderr
    assert "do not clearly tell it from 1 other model" in said


def test_a_model_whose_chains_pass_through_each_other_comes_last():
    write_chains("sunk.pdb", "DEFGHA", lambda a: shifted(a, -AWAY) if a[21] == "A" else a)
    found = sixdock.check("t.csv", ["sunk.pdb", "wrong.pdb", "right.pdb"])
    assert found.models == ["right.pdb", "wrong.pdb", "sunk.pdb"]
    assert found.held[2] > found.held[1]
    assert (
        "chains pass through each other" in succeed("sixdock", "check", "t.csv", "sunk.pdb").stderr
    )


def test_a_model_has_no_lead_by_links_that_the_other_lacks_the_residues_for():
    for name in ("whole", "cut"):
        Path(name).mkdir()
    Path("right.pdb").rename("whole/model.pdb")
    write_chains(
        "cut/model.pdb", "DEFGHA", lambda a: "" if a[21] == "A" and number_of(a) < 35 else a
    )
    done = succeed("sixdock", "check", "t.csv", "cut", "whole", "--max", "23")
    said = done.stdout + done.stderr
    assert "5 of 6 links hold in whole/model.pdb" in said
    assert "Fewer links can be tested in 1 other model" in said
    assert "do not clearly tell it from 1 other model" in said


def test_a_link_to_the_same_residue_is_between_copies():
    write_xquest("t.csv", [(end("B", "E", 25), end("B", "E", 25))])
    pairs = itertools.combinations("DEFGH", 2)
    shortest = min(math.dist(PLACES[a, 25], PLACES[b, 25]) for a, b in pairs)
    found = sixdock.check("t.csv", ["right.pdb", "receptor.pdb"], max_distance=60)
    assert found.distances[:, 0] == pytest.approx([shortest, math.nan], nan_ok=True)


def test_a_model_that_cannot_be_read_costs_a_warning():
    Path("empty.pdb").write_text("")
    done = succeed("sixdock", "check", "t.csv", "empty.pdb", "right.pdb")
    assert "empty.pdb is left out" in done.stderr
    doubt = sixdock.check("t.csv", ["empty.pdb", "right.pdb"]).assessment.doubts[-1]
    assert (doubt.kind, doubt.subject) == ("left_out", "empty.pdb")
    assert "the file is empty" in fail("sixdock", "check", "t.csv", "empty.pdb")


def test_a_model_that_does_not_exist_is_refused():
    assert "rihgt.pdb" in fail("sixdock", "check", "t.csv", "wrong.pdb", "rihgt.pdb")


def test_the_files_keep_names_as_text():
    name = "=1+1,<b>.pdb"
    Path("right.pdb").rename(name)
    succeed("sixdock", "check", "t.csv", name, "wrong.pdb", "--max", "23", "-d", "out")
    assert [row["model"] for row in rows("out/models.csv")] == [f"'{name}", "wrong.pdb"]
    false = rows("out/distances.csv")[4]
    assert (false["state"], false["score"], false["rows"]) == ("too long", "36", "t.csv, line 6")
    assert float(false["distance"]) == pytest.approx(nearest(54, 173), abs=0.05)
    page = Path("out/report.html").read_text()
    assert "5 of 6 links hold in =1+1,&lt;b&gt;.pdb" in page
    succeed("sixdock", "report", "out", "-o", "again.html")
    assert Path("again.html").read_text() == page


def write_ball(radius, ends):
    """A solid ball of one ligand's atoms, and a glycine at each of the places."""
    steps = np.arange(-radius, radius + 1, 2.0)
    points = [p for p in itertools.product(steps, repeat=3) if math.hypot(*p) <= radius]
    atoms = [("C1", "LIG", "L", 1, point) for point in points]
    for number, place in enumerate(ends, start=1):
        atoms += [(name, "GLY", "A", number, place) for name in ("N", "CA", "C", "O")]
    Path("ball.pdb").write_text(
        "".join(
            f"ATOM  {i:5}  {name:3} {kind} {chain}{number:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
            f"  1.00  0.00           {name[0]}\n"
            for i, (name, kind, chain, number, (x, y, z)) in enumerate(atoms, start=1)
        )
    )


def test_a_path_goes_round_and_finds_buried_ends():
    write_ball(10, [(14, 0, 0), (-14, 0, 0), (0, 0, 0), (14, 20, 9)])
    Path("t.txt").write_text("1|A|2|A\n1|A|3|A\n1|A|4|A\n")
    found = sixdock.check("t.txt", "ball.pdb", solvent=True)
    round_ball, buried, free = found.distances[0]

    def shortest_round(radius):  # Two tangents and the arc between them.
        return 2 * math.sqrt(14**2 - radius**2) + radius * (math.pi - 2 * math.acos(radius / 14))

    # A water's centre stays 3.1 A from a carbon's, and the ball's surface is bumpy.
    assert shortest_round(11.5) < round_ball < shortest_round(13.1) + 1
    assert buried == math.inf
    assert free == pytest.approx(math.hypot(20, 9), rel=0.02)
    assert found.held == [1]
    found.write("out")
    assert "A GLY 3 CA (buried)" in rows("out/distances.csv")[1]["atoms"]


def test_no_path_is_shorter_than_the_straight_line():
    paths = sixdock.check("t.csv", "right.pdb", solvent=True).distances[0]
    assert all(nearest(*pair) <= path < math.inf for pair, path in zip(PAIRS, paths, strict=True))


@pytest.mark.skipif(not (REFERENCE.parent / "benchmark").is_dir(), reason="there is no ../shared")
@pytest.mark.parametrize(
    ("table", "entry", "least"), [("flu_tagged", "5fmz", 120), ("pol3", "5fj8", 170)]
)
def test_measured_links_land_on_lysines(table, entry, least):
    folder = REFERENCE.parent / "benchmark"
    found = sixdock.check(folder / f"exports/{table}_xquest.csv", folder / f"links/{entry}.pdb.gz")
    found.write("out", report=False)
    placed = [row["atoms"] for row in rows("out/distances.csv") if row["atoms"]]
    assert len(placed) > least
    assert all(atoms.count(" LYS ") == 2 for atoms in placed)


@pytest.mark.parametrize("numbered_through", [False, True])
@pytest.mark.parametrize("chain_id", [" ", "A"])
def test_copies_that_share_an_id_are_each_measured(chain_id, numbered_through):
    lines = []
    for n, chain in enumerate("DEFGHA"):
        first = 200 * n if numbered_through else 0
        atoms = prepare.read_atoms(chain)
        lines += [f"{a[:21]}{chain_id}{int(a[22:26]) + first:4}{a[26:]}" for a in atoms]
        lines.append("TER\n")
    Path("merged.pdb").write_text("".join(lines))
    found = sixdock.check("t.csv", "merged.pdb")
    assert found.distances[0] == pytest.approx([nearest(*pair) for pair in PAIRS])
