"""The commands that go beyond PowerFit's search, and its tools for maps."""

import csv
import math
import struct
from pathlib import Path

import pytest

import prepare
import sixdock
from commands import contents, fail, results, succeed, table
from noisy import model_of

pytestmark = pytest.mark.usefixtures("models")

FIT = ["powerfit", "map.mrc", "8", "b.pdb"]
SCREEN = ["sixdock", "screen", "map.mrc", "8", "-a", "20"]
ASSEMBLE = ["sixdock", "assemble", "map.mrc", "8"]


@pytest.fixture
def models(folder):
    """The map holds chains D, E and C. D and E are alike, and b.pdb is D turned away."""
    Path("b.pdb").write_text("".join(map(prepare.turned, prepare.read_atoms("D"))))
    Path("c.pdb").write_text("".join(map(prepare.turned, prepare.read_atoms("C"))))


def atoms_in(path):
    return [line for line in Path(path).read_text().splitlines() if line.startswith("ATOM")]


def rmsd(path, chain):
    pairs = zip(atoms_in(path), prepare.read_atoms(chain), strict=True)
    squares = [math.dist(*map(prepare.position, two)) ** 2 for two in pairs if " CA " in two[0]]
    return math.sqrt(sum(squares) / len(squares))


def middle(chain):
    axes = zip(*map(prepare.position, prepare.read_atoms(chain)), strict=True)
    return [str(sum(axis) / len(axis)) for axis in axes]


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def voxel_of(path):
    header = Path(path).read_bytes()
    return struct.unpack_from("<f", header, 40)[0] / struct.unpack_from("<i", header, 28)[0]


def test_refine_finds_both_copies_and_powerfit_score_agrees():
    said = succeed(*FIT, "--refine", "-n", "2").stdout
    assert "The first 2 solutions are copies" in said
    for chain in "DE":
        assert min(rmsd(f"fit_{n}.pdb", chain) for n in (1, 2)) < 0.6
    as_powerfit = ["-l", "-r", "--delimiter", ""]
    succeed("powerfit-score", "map.mrc", "8", "fit_1.pdb", *as_powerfit, "--out", "score.out")
    (scored,) = table("score.out")
    best = table("solutions.out")[0]
    assert scored[1] == pytest.approx(best[1], abs=0.02)
    assert scored[4:7] == pytest.approx(best[4:7], abs=0.002)
    script = Path("view.cxc").read_text()
    assert 'open "./map.mrc" format mrc\n' in script
    assert 'open "./fit_1.pdb"\nopen "./fit_2.pdb"\n' in script


@pytest.mark.parametrize("chain", "DE")
def test_a_region_or_a_mask_picks_the_copy(chain):
    succeed(*FIT, "--refine", "--region", *middle(chain), "5", "-d", "region")
    assert rmsd("region/fit_1.pdb", chain) < 0.6
    Path("part.pdb").write_text("".join(prepare.read_atoms(chain)))
    succeed("atom2dens", "part.pdb", "20", "mask.ccp4")
    succeed(*FIT, "--mask", "mask.ccp4", "-a", "20", "-d", "mask")
    assert rmsd("mask/fit_1.pdb", chain) < 4


def test_flip_hand_undoes_a_flip():
    succeed("em2em", "map.mrc", "mirror.mrc", "--flip-hand")
    said = succeed("powerfit", "mirror.mrc", "8", "b.pdb", "--flip-hand").stdout
    assert "mirror image" in said
    assert min(rmsd("fit_1.pdb", chain) for chain in "DE") < 0.6
    assert Path("flipped.mrc").read_bytes()[1024:] == Path("map.mrc").read_bytes()[1024:]
    assert 'open "./flipped.mrc"' in Path("view.cxc").read_text()


def test_a_guided_fit_is_the_same_in_shards():
    with Path("links.txt").open("a") as links:
        links.write("X 1 CA C 213 CA 0 30\n")
    guided = ["powerfit", "map.mrc", "8", "c.pdb", "--fixed", "model.pdb"]
    guided += ["--restraints", "links.txt"]
    assert "2 links to the fixed chains; 1 passed over" in succeed(*guided, "-d", "whole").stdout
    assert rmsd("whole/fit_1.pdb", "C") < 0.6
    for shard in (0, 1):
        succeed(*guided, "--shard", f"{shard}/2", "-d", "parts")
    succeed("sixdock", "merge", "parts", "-d", "merged")
    assert results("merged") == results("whole")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--restraints links.txt", "needs --fixed"),
        ("--fixed ligand.pdb --flip-hand", "moves the map"),
        ("--fixed ligand.pdb --restraint-fraction 60", "from 0 to 1"),
        ("--region 900 0 0 10", "no place to try"),
        ("--region 0 0 0 -1", "--region"),
    ],
)
def test_mistakes_in_a_guided_fit(flags, cause):
    assert cause in fail(*FIT, *flags.split())


def test_a_screen_ranks_carries_on_and_resumes():
    Path("library").mkdir()
    Path("library/=half, of it.pdb").write_text("\n".join(atoms_in("b.pdb")[:370]) + "\n")
    Path("library/broken.pdb").write_text("not a structure\n")
    Path("more.txt").write_text("\ufeff# two more\r\nb.pdb\r\n\r\nc.pdb\r\n", encoding="utf-8")
    succeed(*SCREEN, "library", "-d", "out")
    with Path("out/screen.journal").open("a") as journal:
        journal.write('\n{"key": "cut sh')
    done = succeed(*SCREEN, "library", "more.txt", "-d", "out", "--log-level", "DEBUG")
    assert done.stdout.count("was fitted before") == 1
    assert "broken.pdb" in done.stderr
    found = rows("out/screen.csv")
    assert found[0]["model"] == "b.pdb"
    assert [row["rank"] for row in found] == ["1", "2", "3", ""]
    assert "library/=half, of it.pdb" in [row["model"] for row in found]
    assert "no atoms" in found[3]["error"]
    assert min(rmsd("out/fit_1.pdb", chain) for chain in "DE") < 0.6
    # Other options are another screen.
    again = succeed(*SCREEN, "c.pdb", "-nl", "-d", "out", "--log-level", "DEBUG")
    assert "was fitted before" not in again.stdout


def test_a_screen_trims_predicted_models():
    atoms = atoms_in("b.pdb")
    sure = [int(atom[22:26]) > 10 for atom in atoms]
    lines = (f"{a[:60]}{90 if s else 30:6.2f}{a[66:]}\n" for a, s in zip(atoms, sure, strict=True))
    Path("af.pdb").write_text("".join(lines))
    succeed(*SCREEN, "af.pdb", "--min-plddt", "70")
    assert int(rows("screen.csv")[0]["atoms"]) == len(atoms_in("fit_1.pdb")) == sum(sure)


def test_assemble_places_copies_and_names_what_it_cannot():
    Path("af.pdb").write_text("".join(f"{a[:21]}A{a[22:]}\n" for a in atoms_in("c.pdb")))
    before = contents(".")
    assert "would replace af.pdb" in fail(*ASSEMBLE, "af.pdb")
    assert contents(".") == before
    # A lone helix shows its turn about its own axis only in a sharper map.
    sixdock.Map.simulated(model_of("DEC", Path()), 5).write("map.mrc")
    done = succeed(
        *ASSEMBLE[:3], "5", "b.pdb:E@3", "af.pdb:C", "--restraints", "links.txt", "-d", "out"
    )
    assert "b_3.pdb could not be placed" in done.stderr
    assert rmsd("out/af.pdb", "C") < 0.6
    for chain in "DE":
        assert min(rmsd(f"out/b_{n}.pdb", chain) for n in (1, 2)) < 0.6
    found = {row["file"]: row for row in rows("out/assembly.csv")}
    assert (found["af.pdb"]["links_met"], found["af.pdb"]["links"]) == ("2", "2")
    assert found["b_3.pdb"]["placed"] == "no"
    assert not Path("out/b_3.pdb").exists()
    assert len({atom[21] for atom in atoms_in("out/assembly.pdb")}) == 3


def test_the_map_tools_keep_a_model_in_its_density():
    def cc(density, resolution):
        said = succeed("powerfit-score", density, resolution, "model.pdb", "--delimiter", ",")
        return float(said.stdout.splitlines()[1].split(",")[1])

    succeed("atom2dens", "model.pdb", "6", "own.mrc")
    assert voxel_of("own.mrc") == pytest.approx(1.5)
    assert cc("own.mrc", "6") > 0.99
    succeed("image-pyramid", "own.mrc", "6", "10", "14.2")
    assert voxel_of("own_14.mrc") == pytest.approx(3.55)
    assert cc("own_10.mrc", "10") > 0.97
    succeed("em2em", "own.mrc", "own.txt", "-f1", "mrc", "-f2", "xplor", "-t")
    assert b"ZYX" in Path("own.txt").read_bytes()
    succeed("em2em", "own.txt", "back.mrc", "-r", "1")
    assert voxel_of("back.mrc") == pytest.approx(1)
    assert cc("back.mrc", "6") > 0.95
    assert "must end in" in fail("em2em", "own.mrc", "own.png")
    assert "finer" in fail("image-pyramid", "own.mrc", "6", "4")
    assert "too many" in fail("em2em", "own.mrc", "huge.mrc", "-r", "0.001")
