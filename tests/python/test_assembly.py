"""Assemblies as a whole, their leftovers and interruptions, and what models tell of a map."""

import csv
import sys
from pathlib import Path

import numpy as np
import pytest

import prepare
import sixdock
from commands import succeed
from noisy import RING, links_between, model_of, noisy_density, noisy_map, site_of, xyz_of
from sixdock._commands import assemble
from sixdock._commands.cluster.journal import Journal


def test_what_has_no_place_gets_likely_poses(folder):
    noisy_map("ADE", 7).write("three.mrc")
    model_of("A", folder, seed=1)
    model_of("D", folder, seed=2)
    (folder / "twin.pdb").write_bytes((folder / "D.pdb").read_bytes())
    succeed("sixdock", "assemble", "three.mrc", "7", "A.pdb", "D.pdb", "twin.pdb", "-d", "out")
    with Path("out/likely.csv").open() as file:
        rows = list(csv.DictReader(file))
    for name in ("D.pdb", "twin.pdb"):
        poses = [sixdock.Structure(f"out/{r['file']}") for r in rows if r["subunit"] == name]
        assert sorted(site_of(one, "DE") for one in poses) == ["D", "E"]
    assert "unexplained.mrc" in Path("out/view.cxc").read_text()
    assert "twin, not placed · likely pose 2" in Path("out/report.html").read_text().replace(
        r"\u00b7", "·"
    )
    succeed(
        "sixdock", "assemble", "three.mrc", "7", "D.pdb", "twin.pdb", "--format", "cif", "-d", "out"
    )
    assert Path("out/likely_twin_1.mmcif").read_text().startswith("data_")
    succeed("sixdock", "assemble", "three.mrc", "7", "A.pdb", "-d", "out")
    assert not list(Path("out").glob("likely*"))


def test_like_subunits_get_the_sites_that_they_fit_best(tmp_path):
    """Each lacks another end of the chain, and so fits the other's site nearly as well."""
    ranges = {"D": slice(0, -110), "F": slice(110, None)}
    parts = [(xyz_of(chain)[part], 1) for chain, part in ranges.items()]
    values, voxel, origin = noisy_density(parts, 5, noise=0.08)
    models = []
    for seed, (chain, part) in enumerate(ranges.items()):
        path = Path(model_of(chain, tmp_path, seed=seed).name)
        path.write_text("".join(path.read_text().splitlines(keepends=True)[part]))
        models.append(path)
    built = sixdock.assemble(sixdock.Map(values, voxel_size=voxel, origin=origin), 5, models)
    assert sorted(built.names) == ["D.pdb", "F.pdb"]
    for i, name in enumerate(built.names):
        truth = xyz_of(name[0])[ranges[name[0]]]
        assert np.abs(built.structure(i).coordinates - truth).max() < 1.5


def test_the_whole_guess_is_written_beside_what_is_sure(folder):
    models = [model_of("A", folder, seed=1), model_of("D", folder, seed=2)]
    models.append(model_of("D", folder, seed=3, name="twin"))
    built = sixdock.assemble(noisy_map("ADE", 7), 7, models)
    assert built.names == ["A.pdb"]
    assert [one.name for one in built.guess] == ["D.pdb", "twin.pdb"]
    assert sorted(site_of(one.structure, "DE") for one in built.guess) == ["D", "E"]
    assert all(0.2 < one.probability < 0.8 for one in built.guess)
    built.write("out")
    assert len(sixdock.Structure("out/guess.ent")) == sum(map(len, models))
    assert len(sixdock.Structure("out/assembly.pdb")) == len(models[0])
    rows = list(csv.DictReader(Path("out/probabilities.csv").read_text().splitlines()))
    assert len({row["chains"] for row in rows}) == 3
    assert "the best whole guess" in Path("out/report.html").read_text()
    sixdock.assemble(noisy_map("ADE", 7), 7, models[0]).write("out")
    assert not Path("out/guess.ent").exists()


@pytest.mark.parametrize(("strength", "names"), [(1 / 3, ["A.pdb", "D.pdb"]), (0, ["A.pdb"])])
def test_a_weak_subunit_is_placed_and_an_absent_one_is_not(strength, names, tmp_path):
    density = noisy_map({"A": 1, "C": 1, "D": strength}, 5, noise=0.05)
    models = [model_of("A", tmp_path, seed=1), model_of("D", tmp_path, seed=2)]
    built = sixdock.assemble(density, 5, models)
    assert built.names == names
    assert [site_of(built.structure(i), "AD") for i in range(len(built))] == [n[0] for n in names]


@pytest.mark.parametrize("sites", ["D", "DEG", RING])
def test_the_map_says_how_many_copies_there_are(sites, folder):
    noisy_map("A" + sites, 7).write("map.mrc")
    model_of("A", folder, seed=1)
    model_of("D", folder, seed=2)
    said = succeed("sixdock", "assemble", "map.mrc", "7", "A.pdb", "D.pdb@auto", "-d", "out").stdout
    assert f"Placed {1 + len(sites)} of {1 + len(sites)} subunits" in said
    found = [site_of(sixdock.Structure(path), RING) for path in Path("out").glob("D*.pdb")]
    assert sorted(found) == list(sites)


def with_chains_turned(chains, degrees, path, outward=0):
    """One file, in which each chain is turned about its own centre, and moved from the others."""
    lines = []
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    for i, chain in enumerate(chains):
        turn = np.roll([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]], i, axis=(0, 1))
        xyz = xyz_of(chain)
        away = xyz.mean(0) - xyz_of(chains).mean(0)
        xyz = (xyz - xyz.mean(0)) @ turn + xyz.mean(0) + outward * away / np.linalg.norm(away) + 20
        for atom, (x, y, z) in zip(prepare.read_atoms(chain), xyz, strict=True):
            lines.append(f"{atom[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{atom[54:]}")
    path.write_text("".join(lines))
    return path


def test_a_complex_stays_whole_if_the_map_has_it_so(tmp_path):
    model = with_chains_turned("ADE", 0, tmp_path / "old.pdb")
    assert sixdock.assemble(noisy_map("ADE", 5), 5, model).names == ["old.pdb"]


def test_a_complex_is_broken_up_where_the_map_says_so(tmp_path):
    """D and E are twins, which only the file's own arrangement tells apart."""
    model = with_chains_turned("ADE", 12, tmp_path / "old.pdb")
    links = links_between("A", "E", 3)
    built = sixdock.assemble(noisy_map("ADE", 5), 5, model, restraints=links)
    assert sorted(built.names) == ["old_A.pdb", "old_D.pdb", "old_E.pdb"]
    for i, name in enumerate(built.names):
        assert site_of(built.structure(i), "ADE", within=1) == name[4]
    assert built.to_dataframe()["links"].max() == len(links)


@pytest.mark.parametrize(("degrees", "outward"), [(10, 0), (20, 0), (0, 2)])
def test_a_ring_in_another_arrangement_is_mended_and_the_map_is_not(degrees, outward, tmp_path):
    density = noisy_map(RING, 7)
    model = with_chains_turned(RING, degrees, tmp_path / "ring.pdb", outward)
    built = sixdock.assemble(density, 7, model)
    assert built.map_voxel_size == density.voxel_size
    assert sorted(str(site_of(built.structure(i), RING)) for i in range(len(built))) == list(RING)


def test_a_chain_that_the_map_lacks_is_left_out_of_its_complex(tmp_path):
    model = with_chains_turned("AD", 0, tmp_path / "old.pdb")
    built = sixdock.assemble(noisy_map("A", 4, noise=0.05), 4, model)
    assert built.names == ["old_A.pdb"]
    assert [name for name, _ in built.failures] == ["old_D.pdb"]


@pytest.mark.parametrize("flags", [[], ["--domains"]])
def test_an_interrupted_assembly_resumes_to_the_same_result(flags, folder, monkeypatch):
    noisy_map("A" + RING, 7).write("all.mrc")
    model_of("A", folder, seed=1)
    model_of("D", folder, seed=2)
    words = ["all.mrc", "7", "A.pdb", "D.pdb@5", *flags]
    succeed("sixdock", "assemble", *words, "-d", "whole")
    add = Journal.add

    def add_and_stop(self, key, data):
        add(self, key, data)
        if "-model" in key:
            raise KeyboardInterrupt

    monkeypatch.setattr(Journal, "add", add_and_stop)
    monkeypatch.setattr(sys, "stderr", sys.stderr)
    with pytest.raises(KeyboardInterrupt):
        assemble.main([*words, "-d", "out"])
    other = succeed("sixdock", "assemble", "all.mrc", "7", "A.pdb", "-d", "out").stdout
    assert "Resuming" not in other
    assert "Resuming" in succeed("sixdock", "assemble", *words, "-d", "out").stdout
    assert Path("out/assembly.pdb").read_bytes() == Path("whole/assembly.pdb").read_bytes()
    assert not Path("whole/assemble.journal").exists()


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_flip_hand_settles_the_hand_of_an_assembly(is_mirrored, tmp_path):
    density = noisy_map("AD", 6)
    models = [model_of("A", tmp_path, seed=1), model_of("D", tmp_path, seed=2)]
    built = sixdock.assemble(
        density.flipped() if is_mirrored else density, 6, models, flip_hand=True
    )
    assert built.flipped == is_mirrored
    assert [site_of(built.structure(i), "AD") for i in range(2)] == ["A", "D"]
    built.write(tmp_path / "out")
    assert (tmp_path / "out/flipped.mrc").exists() == is_mirrored


@pytest.mark.parametrize("call", [sixdock.refine, sixdock.assemble])
@pytest.mark.parametrize("error", [0.96, 1, 1.04])
def test_a_wrong_voxel_size_is_recovered(call, error, tmp_path):
    true = noisy_map("A" + RING, 4.5, noise=0.1)
    given = sixdock.Map(true.values, voxel_size=true.voxel_size * error, origin=true.origin)
    model = model_of("A", tmp_path, seed=3)
    default = call(given, 4.5, model)
    assert default.map_voxel_size == pytest.approx(true.voxel_size, rel=0.01)
    assert (default.map_voxel_size == given.voxel_size) == (error == 1)
    found = call(given, 4.5, model, refine_voxel_size=True)
    assert found.map_voxel_size == pytest.approx(true.voxel_size, rel=0.005)
    assert site_of(found.structure(0), "A", within=1) == "A"


def test_a_blurred_map_keeps_its_voxel_size(tmp_path):
    density = noisy_map("AC" + RING, 18, noise=0.05)
    fits = sixdock.refine(density, 18, model_of("AC" + RING, tmp_path, seed=1))
    truth = model_of("AC" + RING, tmp_path).coordinates
    assert abs(fits.structure(0).coordinates - truth).max() < 3
    assert fits.map_voxel_size == density.voxel_size


def test_a_model_that_is_not_in_the_map_flips_nothing(tmp_path, caplog):
    assert not sixdock.assemble(
        noisy_map("D", 7), 7, model_of("A", tmp_path, seed=1), flip_hand=True
    ).flipped
    assert "A.pdb could not be placed" in caplog.text


def test_the_voxel_size_is_not_refined_under_what_is_placed(tmp_path):
    with pytest.raises(sixdock.Error, match="moves the map"):
        sixdock.refine(
            noisy_map("A", 7), 7, model_of("A", tmp_path), search=False, refine_voxel_size=True
        )
