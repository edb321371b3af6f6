"""Assemblies as a whole, their leftovers and interruptions, and what models tell of a map."""

import csv
import sys
from pathlib import Path

import numpy as np
import pytest

import sixdock
from commands import succeed
from noisy import RING, model_of, noisy_density, noisy_map, site_of, xyz_of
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
