"""Screens of whole libraries: the funnel, the verdict, tars, shards and interruptions."""

import csv
import gzip
import io
import json
import signal
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest

import prepare
import sixdock
from commands import fail, succeed
from noisy import RING, model_of, noisy_map, site_of, xyz_of

pytestmark = pytest.mark.usefixtures("folder")
SCREEN = ["sixdock", "screen", "toxin.mrc", "5"]
DECOYS = 24


def write_model(path, atoms, xyz):
    lines = (f"{a[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{a[54:]}" for a, (x, y, z) in zip(atoms, xyz))  # noqa: B905
    Path(path).write_text("".join(lines))


def warped(chain, seed, by):
    """Smoothly, so that it is still a compact chain, of another fold or nearly the same."""
    random, xyz = np.random.default_rng(seed), xyz_of(chain)
    waves = np.sin(xyz @ random.normal(size=(3, 3)) / 5 + random.uniform(0, 6, 3))
    return xyz + by * waves


@pytest.fixture
def library(folder):
    """Wrong models in `decoys`, the right one as D.pdb, and the map of the toxin's ring."""
    Path("decoys").mkdir()
    for i in range(DECOYS):
        chain = "AD"[i % 2]
        write_model(f"decoys/{i:02}.pdb", prepare.read_atoms(chain), warped(chain, i, 6))
    model_of("D", folder, seed=1)
    density = noisy_map(RING, 5, noise=0.1)
    density.write("toxin.mrc")
    return density


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_right_model_is_named_and_only_it_gets_a_fit(library):
    found = sixdock.screen(library, 5, ["decoys", "D.pdb"], threads=1)
    assert (found.verdict, found.answer, found.matches) == ("this one", ["D.pdb"], ["D.pdb"])
    assert (found.assessment.tone, found.assessment.doubts) == ("sure", ())
    assert found.stages == ["fit"] + ["glance"] * DECOYS
    assert found.e_values[0] < 1e-3 < 0.1 < found.e_values[1:].min()
    assert site_of(found.structure(0), RING, within=1)
    other = sixdock.screen(library, 5, ["decoys", "D.pdb"], threads=3)
    assert other.to_dataframe().equals(found.to_dataframe())
    found.write("out")
    page = Path("out/report.html").read_text()
    assert "D.pdb fits the map best" in page
    assert "screen_scores" in page
    assert [row["match"] for row in rows("out/matches.csv")] == ["yes"] + ["no"] * DECOYS


@pytest.mark.parametrize("models", [["decoys"], ["decoys/00.pdb", "decoys/01.pdb"]])
def test_without_it_nothing_matches(library, models):
    assert "Nothing matches" in succeed(*SCREEN, *models).stdout
    assert "Nothing matches" in Path("report.html").read_text()


def test_models_of_one_fold_share_the_verdict_and_other_subunits_do_not(library, folder):
    write_model("cousin.pdb", prepare.read_atoms("D"), warped("D", 0, 0.5))
    found = sixdock.screen(library, 5, ["decoys", "D.pdb", "cousin.pdb"])
    assert (found.verdict, found.answer) == ("one of these few", ["D.pdb", "cousin.pdb"])
    (doubt,) = found.assessment.doubts
    assert (found.assessment.tone, doubt.kind, doubt.subject) == ("doubt", "rivals", "D.pdb")
    assert doubt.value == found.llg[1] >= doubt.limit
    found.write("out")
    assert "share a fold" in Path("out/report.html").read_text()
    first = sixdock.Structure(model_of("A", folder, seed=2), residues="1-110")
    found = sixdock.screen(noisy_map("AD", 5, noise=0.1), 5, [first, "D.pdb"])
    assert (found.verdict, len(found.matches)) == ("this one", 2)


def test_a_large_family_is_named_whole(library):
    family = [f"cousin_{i}.pdb" for i in range(12)]
    for i, name in enumerate(family):
        write_model(name, prepare.read_atoms("D"), warped("D", i, 0.3))
    found = sixdock.screen(library, 5, ["decoys", *family])
    assert (found.verdict, sorted(found.answer)) == ("one of these few", sorted(family))
    assert found.e_values[:12].max() < 0.01


def test_a_repeated_subunit_is_no_rival_to_another_one(folder):
    first = sixdock.Structure(model_of("A", folder, seed=2), residues="1-110")
    found = sixdock.screen(
        noisy_map("ADF", 5, noise=0.1), 5, [first, model_of("D", folder, seed=1)]
    )
    assert (found.verdict, len(found.matches)) == ("this one", 2)


def test_two_long_models_with_the_one_domain_are_rivals(library):
    atoms = prepare.read_atoms("A") + prepare.read_atoms("D")
    for name, shift in (("left.pdb", -150), ("right.pdb", 150)):
        write_model(name, atoms, np.vstack([xyz_of("A") + shift, xyz_of("D")]))
    assert sixdock.screen(library, 5, ["left.pdb", "right.pdb"]).verdict == "one of these few"


def test_a_sprawling_model_is_found_by_its_domain(library):
    atoms = prepare.read_atoms("A") + prepare.read_atoms("D")
    far = np.vstack([xyz_of("A") + 150, xyz_of("D")])
    write_model("long.pdb", atoms, far)
    for models in (["long.pdb"], ["long.pdb", "decoys"]):
        found = sixdock.screen(library, 5, models)
        assert found.answer == ["long.pdb"]
        assert len(found.structure(0)) == len(atoms)
        assert site_of(sixdock.Structure(found.structure(0), chains="D"), RING, within=1)


@pytest.mark.parametrize("way", ["fixed", "region", "mask"])
def test_a_screen_looks_only_where_it_is_told(way, folder):
    noisy_map("AD", 5, noise=0.1).write("toxin.mrc")
    model_of("A", folder, seed=1)
    model_of("D", folder, seed=2)
    sixdock.Map.simulated(model_of("D", folder, name="placed_D"), 12).write("mask.mrc")
    flags = {
        "fixed": [model_of("A", folder, name="placed_A").name],
        "region": [*map(str, xyz_of("D").mean(0)), "8"],
        "mask": ["mask.mrc"],
    }
    assert "A.pdb fits the map best" in succeed(*SCREEN, "A.pdb", "D.pdb").stdout
    assert (
        "D.pdb fits the map best"
        in succeed(*SCREEN, "A.pdb", "D.pdb", f"--{way}", *flags[way]).stdout
    )


def write_tar(path, names):
    """As AlphaFold DB's: each model gzipped, in both formats."""
    with tarfile.open(path, "w") as tar:
        for name in map(Path, names):
            sixdock.Structure(name).write("copy.cif")
            for source, ending in (("copy.cif", "cif"), (name, "pdb")):
                packed = gzip.compress(Path(source).read_bytes())
                entry = tarfile.TarInfo(f"AF-{name.stem}-F1.{ending}.gz")
                entry.size = len(packed)
                tar.addfile(entry, io.BytesIO(packed))


def test_a_tar_gives_each_model_once_packed_or_not(library):
    write_tar("proteome.tar", ["decoys/00.pdb", "D.pdb"])
    succeed(*SCREEN, "proteome.tar", "-d", "out")
    names = [row["model"] for row in rows("out/screen.csv")]
    assert names == ["proteome.tar/AF-D-F1.pdb.gz", "proteome.tar/AF-00-F1.pdb.gz"]
    assert site_of(sixdock.Structure("out/fit_1.pdb"), RING, within=1)
    Path("unpacked").mkdir()
    subprocess.run(["tar", "xf", "proteome.tar", "-C", "unpacked"], check=True)
    assert len(sixdock.screen(library, 5, "unpacked")) == 2


def test_a_tar_that_is_cut_short_or_compressed_is_refused(library):
    write_tar("whole.tar", ["decoys/00.pdb", "D.pdb"])
    whole = Path("whole.tar").read_bytes()
    with tarfile.open("whole.tar") as tar:
        between = tar.getmembers()[2].offset
    for size in (between, between + 2000, 100):
        Path("cut.tar").write_bytes(whole[:size])
        assert "cut short" in fail(*SCREEN, "cut.tar")
    Path("all.tar.gz").write_bytes(gzip.compress(whole))
    assert "decompress it" in fail(*SCREEN, "all.tar.gz")


def test_shards_merge_to_the_whole_screen(library):
    words = [*SCREEN, "decoys", "D.pdb"]
    succeed(*words, "-d", "whole")
    for i in range(2):
        succeed(*words, "--shard", f"{i}/2", "-d", "parts")
    assert not Path("parts/screen.csv").exists()
    assert not succeed("sixdock", "merge", "parts", "-d", "merged").stderr  # Nor a progress bar.
    assert Path("merged/screen.log").read_text().count("was fitted before") == DECOYS + 1
    for name in ("screen.csv", "matches.csv", "fit_1.pdb"):
        assert Path("merged", name).read_bytes() == Path("whole", name).read_bytes()
    Path("decoys/03.pdb").unlink()
    assert "1 have gone" in succeed("sixdock", "merge", "parts", "-d", "merged").stderr
    assert "--shard" in succeed("sixdock", "job", "slurm", "--shards", "4", "--", *words).stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_screen_leaves_its_table_so_far(library, number):
    succeed(*SCREEN, "D.pdb", "-d", "out")
    words = [*SCREEN, "D.pdb", "decoys", "--fixed", "out/fit_1.pdb", "-p", "1", "-d", "out"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stdout if line.startswith("3/"))
        run.send_signal(number)
        assert "so far" in run.communicate()[1]
    table = rows("out/screen.csv")
    assert len(table) >= 3
    assert table[0]["model"] == "D.pdb"
    assert not Path("out/matches.csv").exists()
    assert succeed(*words, "--log-level", "DEBUG").stdout.count("was fitted before") >= 3
    assert json.loads(Path("out/sixdock-report.json").read_text())["verdict"] == "this one"
