"""The analyses of `disvis`, checked against sums over the complexes that it lists."""

import math
import re
import shutil
import subprocess
from array import array
from collections import Counter
from pathlib import Path

import pytest

import prepare
from commands import DISVIS, fail, results, run, succeed, table
from models import alphas, atoms, complexes, rmsd, rows

ROOT = Path(prepare.__file__).parents[1]
PLACES = alphas(prepare.read_atoms("EC"))
LINKS = [(22, 213, 18), (66, 219, 16), (25, 214, 20), (55, 213, 4)]
# The 60 rotations of this set weigh the same, so a list of all complexes gives every statistic.
SEARCH = [*DISVIS[:4], "-a", "44", "-vs", "2"]


@pytest.fixture(scope="module")
def searched(small_inputs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyses")
    shutil.copytree(small_inputs, folder, dirs_exist_ok=True)
    (folder / "links.txt").write_text("".join(f"E {a} CA C {b} CA 0 {d}\n" for a, b, d in LINKS))
    flags = ["-oa", "-is", "auto", "-ic", "2", "-wc", "50", "--max-complexes", "0"]
    succeed(*SEARCH, *flags, "-d", "out", cwd=folder)
    return folder


@pytest.fixture
def out(searched, tmp_path, monkeypatch):
    """The current folder has a copy of the inputs, and of the results in out/."""
    shutil.copytree(searched, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Path("out")


def misses(move):
    return [max(math.dist(PLACES["E", a], move(PLACES["C", b])) - d, 0) for a, b, d in LINKS]


def met(move):
    return "+".join(str(i + 1) for i, miss in enumerate(misses(move)) if miss == 0)


def test_sets_and_verdicts_describe_the_listed_complexes(out):
    listed = complexes(out / "complexes.out")
    by_set = Counter(met(move) for _, move in listed)
    exact = {row[2]: float(row[1]) for row in rows(out / "exact_sets.out") if int(row[0]) >= 2}
    assert sum(exact.values()) == len(listed)
    for members, count in exact.items():  # The list's numbers are rounded.
        assert by_set[members] == pytest.approx(count, abs=1, rel=0.002)
    sets = {row[4]: float(row[2]) for row in rows(out / "compatible_sets.out")}
    assert sets["1+2+3"] == exact["1+2+3"]
    verdicts = rows(out / "verdicts.out")
    assert min(float(row[6]) for row in verdicts[:3]) > 0.5
    assert float(verdicts[3][6]) < 0.1
    posed = alphas(atoms(out / "set_1.pdb"))
    for number in rows(out / "compatible_sets.out")[0][4].split("+"):
        a, b, bound = LINKS[int(number) - 1]
        assert math.dist(PLACES["E", a], posed["C", b]) < bound + 3
    a, b, bound = LINKS[3]
    assert float(verdicts[3][2]) <= math.dist(PLACES["E", a], posed["C", b]) - bound + 0.01


def test_contacts_and_the_interface(out):
    partners = [PLACES["C", int(row[0])] for row in table(out / "ligand_interactions.txt")]
    poses = [[*map(move, partners)] for k, move in complexes(out / "complexes.out") if k == 3]
    for number, _, at_three, at_four in table(out / "receptor_interactions.txt"):
        near = sum(math.dist(PLACES["E", number], p) <= 10 for pose in poses for p in pose)
        assert (at_three, at_four) == pytest.approx((near / len(poses), 0), abs=0.01)
    named = {int(r[2]): float(r[4]) for r in rows(out / "interface.out") if r[0] == "receptor"}
    assert min(named.values()) > 0.5
    for atom in atoms(out / "receptor_contacts.pdb"):
        number, contacts = int(atom[22:26]), float(atom[60:66])
        assert contacts == pytest.approx(named.get(number, min(contacts, 0.5)), abs=0.006)
    active = re.findall(
        r"assign \(segid A and resid (\d+)", (out / "haddock_interface.tbl").read_text()
    )
    assert set(map(int, active)) == set(named)


def test_occupancy_holds_one_ligand(out):
    totals = [sum(array("f", (out / f"occupancy_{k}.mrc").read_bytes()[1024:])) for k in (2, 3, 4)]
    volume_per_atom = 8 * totals[0] / len(atoms("ligand.pdb"))
    assert 10 < volume_per_atom < 13
    assert totals[1:] == pytest.approx([totals[0], 0], rel=0.02)


def test_dropping_restraints_equals_a_search_without_them(out):
    lines = Path("links.txt").read_text().splitlines()
    Path("links.txt").write_text(f"{lines[0]}\n{lines[2]}\n")
    succeed(*SEARCH, "-d", "fewer")
    Path("dropped").write_text(succeed("sixdock", "drop", out, "2", "4").stdout)
    assert table("dropped") == [[r[0], r[3]] for r in table("fewer/accessible_complexes.out")]
    assert "from 1 to 4" in fail("sixdock", "drop", out, "5")


def test_haddock_files_hold_the_kept_links(out):
    names = [out / f"haddock_{name}" for name in ("receptor.pdb", "ligand.pdb", "links.tbl")]
    assert [{a[21] + a[72] for a in atoms(name)} for name in names[:2]] == [{"AA"}, {"BB"}]
    succeed("disvis", *names, *SEARCH[4:], "-d", "again")
    _, size, count, *_ = rows(out / "compatible_sets.out")[0]
    assert table("again/accessible_complexes.out")[-1][:2] == [int(size), float(count)]
    succeed("disvis", *names[:2], out / "haddock_interface.tbl", "-a", "360", "-d", "again")


def test_ambiguous_links_survive_the_way_to_haddock(folder):
    Path("links.txt").write_text(
        "assign (resid 22:23 or resid 66 and name CA) (resid 213 and name C*) 9 5 0\n"
        "or (resid 25 and name N) (resid 219)\n"
    )
    succeed(*SEARCH, "-is", "auto", "-d", "out")
    names = [f"out/haddock_{name}" for name in ("receptor.pdb", "ligand.pdb", "links.tbl")]
    succeed("disvis", *names, *SEARCH[4:], "-d", "again")
    assert results("again").items() <= results("out").items()


def test_files_do_not_depend_on_threads_and_old_ones_are_set_aside(out):
    flags = ["-oa", "-is", "auto", "-wc", "--max-complexes", "40"]
    succeed(*SEARCH, *flags, "-p", "1", "-d", "one")
    succeed(*SEARCH, *flags, "-p", "3", "-d", "three")
    assert results("one") == results("three")
    best = table("one/accessible_complexes.out")[3][3]
    assert f"# complexes: 40 written of {best:.0f}\n" in Path("one/complexes.out").read_text()
    succeed("disvis", "receptor.pdb", out / "set_1.pdb", *SEARCH[3:], "-d", out)
    assert {"set_1.pdb", "old_verdicts.out", "old_occupancy_2.mrc"} <= set(results(out))


def test_a_selection_file(folder):
    Path("residues").write_text("# receptor\n66, 22, E:25, 999\n213 214.0\n")
    done = succeed(*SEARCH, "-is", "residues", "--delimiter", ",")
    assert "no CA or O3' atom in 999" in done.stderr
    assert [row[0] for row in table("receptor_interactions.txt")] == [22, 25, 66]
    assert Path("verdicts.out").read_text().splitlines()[1].startswith("1,kept,0.00,0.00,1,2,0.9")
    Path("residues").write_text("22 25\n")
    assert "two lines" in fail(*SEARCH, "-is", "residues")


def test_models_are_the_listed_poses(out):
    succeed("disvis-complexes", out / "complexes.out", "receptor.pdb", "ligand.pdb", "-n", "3")
    assert set(results("complexes")) == {f"complex_{n}.pdb" for n in (1, 2, 3)}
    move = complexes(out / "complexes.out")[2][1]
    written = alphas(atoms("complexes/complex_3.pdb"))
    for key, place in alphas(atoms("ligand.pdb")).items():
        assert written[key] == pytest.approx(move(place), abs=0.002)
    assert alphas(atoms("receptor.pdb")).items() <= written.items()
    swapped = ["disvis-complexes", out / "complexes.out", "ligand.pdb", "receptor.pdb"]
    assert "not the ligand that was scanned" in fail(*swapped)


def test_clusters_are_those_of_the_plain_algorithm(out):
    lines = (out / "complexes.out").read_text().splitlines(keepends=True)
    Path("some.out").write_text("".join(lines[:258]))
    command = ["disvis-complexes", "some.out", "receptor.pdb", "ligand.pdb", "-n", "1", "--cluster"]
    succeed(*command, "--cluster-rmsd", "4", "--min-population", "3")
    trace = list(alphas(atoms("ligand.pdb")).values())
    poses = [[x for p in trace for x in move(p)] for _, move in complexes("some.out")]
    left = dict(enumerate(poses, 1))
    reach = 4.002 * math.sqrt(len(trace))
    near = {i: {j for j, b in left.items() if math.dist(a, b) <= reach} for i, a in left.items()}
    expected = []
    while near and len(members := near[centre := max(near, key=lambda i: len(near[i]))]) >= 3:
        expected.append([str(centre), "+".join(map(str, sorted(members)))])
        near = {i: others - members for i, others in near.items() if i not in members}
    assert [[row[2], row[5]] for row in rows("complexes/clusters.out")] == expected
    assert len(expected) > 5
    succeed(*command, "--cluster-target", "8")
    sizes, widths = zip(
        *((int(r[1]), float(r[4])) for r in rows("complexes/clusters.out")), strict=True
    )
    assert sum(n * w for n, w in zip(sizes, widths, strict=True)) / sum(sizes) == pytest.approx(
        8, rel=0.2
    )


def test_a_homomer_meets_links_either_way_round(folder):
    Path("ligand.pdb").write_text("".join(map(prepare.turned, prepare.read_atoms("D"))))
    Path("links.txt").write_text("E 22 CA D 66 CA 4 15\nE 30 CA D 30 CA 0 20\n")
    succeed(*SEARCH, "--homomer", "-wc", "100", "--max-complexes", "0", "-d", "homomer")
    Path("links.txt").write_text(
        "assign (resi 22 and name CA) (resi 66 and name CA) 15 11 0\n"
        "or (resi 66 and name CA) (resi 22 and name CA)\n"
        "assign (resi 30 and name CA) (resi 30 and name CA) 20 20 0\n"
    )
    succeed(*SEARCH, "-d", "spelt_out")
    assert results("spelt_out").items() <= results("homomer").items()
    fixed, moving = alphas(atoms("receptor.pdb")), alphas(atoms("ligand.pdb"))
    ways = {
        tuple(
            3.99 < math.dist(fixed["E", a], move(moving["D", b])) < 15.01
            for a, b in [(22, 66), (66, 22)]
        )
        for _, move in complexes("homomer/complexes.out")
    }
    assert {(True, False), (False, True)} <= ways
    assert (False, False) not in ways


def test_a_homomer_needs_two_copies(folder):
    assert "two copies of one molecule" in fail(*SEARCH, "--homomer")


def test_chains_and_plddt_pick_parts_of_the_molecules(folder):
    def with_plddt(atom):
        return f"{atom[:60]}{40 if int(atom[22:26]) > 225 else 90:6.2f}{atom[66:]}"

    Path("whole.pdb").write_text("".join(map(with_plddt, prepare.read_atoms("DEC"))))
    Path("ligand.pdb").write_text(
        "".join(a for a in prepare.read_atoms("C") if int(a[22:26]) <= 225)
    )
    succeed(*SEARCH, "-d", "cut")
    parts = ["--receptor-chains", "E", "--ligand-chains", "C", "--min-plddt", "0,70"]
    succeed("disvis", "whole.pdb", "whole.pdb", *SEARCH[3:], *parts, "-d", "picked")
    assert results("picked") == results("cut")


def test_from_an_export_to_haddock(tmp_path):
    prepare.prepare(tmp_path)
    dock = ["sixdock", "dock", "pentamer.pdb", "subunit_a.pdb", "-a", "12", "-vs", "2"]
    succeed(*dock, ROOT / "examples/export.csv", "--max", "23", "-d", "export", cwd=tmp_path)
    succeed(*dock, ROOT / "examples/links.txt", "-d", "by-chain", cwd=tmp_path)
    assert rmsd(atoms(tmp_path / "by-chain/pose_1.pdb"), prepare.read_atoms("AC")) < 2
    for folder in ("export", "by-chain"):
        assert (tmp_path / folder / "haddock_links.tbl").read_text().count("! restraint") == 7


@pytest.mark.skipif(not shutil.which("pymol"), reason="PyMOL is not installed")
def test_pymol_runs_its_script(out):
    mesh = "accessible_interaction_space_mesh"
    ask = f"print('SHOWN', *cmd.get_names()); cmd.dump('mesh.txt', '{mesh}')"
    Path(out / "ask.py").write_text(f"from pymol import cmd; {ask}")
    # Debian's launcher takes whichever python3 comes first.
    done = succeed(
        shutil.which("pymol"), "-cq", "view.pml", "ask.py", cwd=out, env={"PATH": "/usr/bin:/bin"}
    )
    assert "rror" not in done.stdout + done.stderr
    shown = re.search("^SHOWN (.*)", done.stdout, re.MULTILINE)[1].split()
    links = {f"link_{row[0]}_{row[1]}" for row in rows(out / "verdicts.out")}
    assert len(links) == len(LINKS)
    assert {"ligand_contacts", "occupancy_3_mesh", "link_4_suspect", *links} <= set(shown)
    drawn = [row for row in table(out / "mesh.txt") if row]
    best = [row[3:6] for row in table(out / "complexes.out") if row[2] == 3]
    for mesh_axis, axis in zip(zip(*drawn, strict=True), zip(*best, strict=True), strict=True):
        assert (min(mesh_axis), max(mesh_axis)) == pytest.approx((min(axis), max(axis)), abs=1.01)


FREESASA = """import freesasa, sys
for chain in freesasa.calc(freesasa.Structure(sys.argv[1])).residueAreas().values():
    print(*(number for number, area in chain.items() if area.relativeTotal >= 0.4))"""


def test_surface_residues_are_freesasas(out):
    if run("/usr/bin/env", "/usr/bin/python3", "-c", "import freesasa").returncode != 0:
        pytest.skip("python3-freesasa is not installed")
    theirs, ours = set(), set()
    for role in ("receptor", "ligand"):
        said = subprocess.check_output(
            ["/usr/bin/python3", "-c", FREESASA, f"{role}.pdb"], text=True
        )
        theirs |= set(said.split())
        ours |= {row[0] for row in rows(out / f"{role}_interactions.txt")}
    assert len(theirs & ours) >= 0.95 * len(theirs | ours) > 40
