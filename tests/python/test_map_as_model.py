"""A model that is itself a map. Real maps are in test_known_answers.py."""

import csv
import gzip
import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest

import prepare
import sixdock
from commands import fail, results, succeed
from models import rms_distance

FIT = ["sixdock", "fit", "toxin.mrc", "8"]


def points(chains):
    return np.array([prepare.position(atom) for atom in prepare.read_atoms(chains)])


def turned(chains):
    return np.array([prepare.position(prepare.turned(a)) for a in prepare.read_atoms(chains)])


def error(transform, given, true):
    return rms_distance(given @ transform[:, :3].T + transform[:, 3], true)


def like(density, values, **more):
    where = {"voxel_size": density.voxel_size, "origin": density.origin}
    return sixdock.Map(values, **where | more)


@pytest.fixture(scope="module")
def toxin():
    return sixdock.Map.simulated(points("DEFGHAC"), 8)


@pytest.fixture(scope="module")
def part():
    """Subunit A, turned, at another resolution and on other voxels."""
    return sixdock.Map.simulated(turned("AC"), 6)


@pytest.fixture
def files(toxin, part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toxin.write("toxin.mrc")
    part.write("part.mrc")


def test_a_part_is_placed_and_lies_on_the_map_s_grid(toxin, part):
    fits = sixdock.fit_map(toxin, 8, part)
    assert (fits.sure, fits.copies, fits.mirrored, fits.scale) == (True, 1, False, 1)
    assert error(fits.transforms[0], turned("AC"), points("AC")) < 0.5
    placed = fits.map(0)
    assert placed.values.shape == toxin.values.shape
    assert (placed.origin, placed.voxel_size) == (toxin.origin, toxin.voxel_size)
    z, y, x = np.indices(placed.values.shape)
    centre = [np.average(axis, weights=placed.values) for axis in (x, y, z)]
    centre = np.array(centre) * placed.voxel_size + placed.origin
    assert centre == pytest.approx(points("AC").mean(axis=0), abs=0.3)
    assert pickle.loads(pickle.dumps(fits)).transforms == pytest.approx(fits.transforms)
    assert list(fits.to_dataframe().loc[1, "a11":"z"]) == list(fits.transforms[0].flat)


def test_every_copy_is_found(toxin):
    fits = sixdock.fit_map(toxin, 8, sixdock.Map.simulated(turned("D"), 8))
    assert (fits.sure, fits.copies) == (True, 5)
    for chain in "DEFGH":
        assert min(error(one, turned("D"), points(chain)) for one in fits.transforms[:5]) < 1.5


def test_the_turns_of_a_symmetric_model_are_no_rivals(toxin):
    fits = sixdock.fit_map(toxin, 8, sixdock.Map.simulated(turned("DEFGH"), 8))
    assert fits.sure
    assert error(fits.transforms[0], turned("DEFGH"), points("DEFGH")) < 0.5


def test_mates_that_overlap_are_no_rivals():
    ring = sixdock.Map.simulated(points("DEFGH"), 8)
    fits = sixdock.fit_map(ring, 8, sixdock.Map.simulated(turned("DEF"), 8))
    assert fits.sure
    assert "but its mates" in fits.assessment.headline


def test_the_whole_is_placed_on_a_part(toxin, part):
    fits = sixdock.fit_map(part, 6, toxin)
    assert fits.sure
    assert error(fits.transforms[0], points("AC"), turned("AC")) < 0.5
    assert fits.map().values.shape == part.values.shape


def test_noise_an_offset_and_an_empty_box_do_no_harm(toxin, part):
    values = np.pad(part.values, ((0, 40), (30, 0), (0, 0)))
    values = values + np.random.default_rng(1).normal(-3, 0.15, values.shape) * values.max()
    origin = np.array(part.origin) - (0, 30 * part.voxel_size, 0)
    fits = sixdock.fit_map(toxin, 8, like(part, values, origin=origin))
    assert fits.sure
    assert error(fits.transforms[0], turned("AC"), points("AC")) < 1
    assert np.median(fits.map().values) == pytest.approx(-3 * part.values.max(), rel=0.02)


def test_inverted_contrast_is_allowed_for(toxin, part, tmp_path):
    fits = sixdock.fit_map(toxin, 8, like(part, -part.values))
    assert fits.sure
    assert error(fits.transforms[0], turned("AC"), points("AC")) < 0.5
    assert any("opposite contrasts" in one for one in fits.assessment.findings)
    fits.write(tmp_path)
    drawn = json.loads((tmp_path / "sixdock-report.json").read_text())["model"]
    assert 255 * drawn["unit"] == pytest.approx(part.values.max(), rel=0.1)


@pytest.mark.parametrize("factors", [(1, 1, -1), (1.08, 1.08, 1.08), (1.08, -1.08, 1.08)])
def test_the_transform_makes_up_for_hand_and_voxel_size(toxin, factors):
    changed = turned("DEFGHAC") * factors
    fits = sixdock.fit_map(toxin, 8, sixdock.Map.simulated(changed, 8))
    assert fits.sure
    assert fits.mirrored == (min(factors) < 0)
    assert fits.scale == pytest.approx(1 / max(factors), abs=0.01)
    assert error(fits.transforms[0], changed, points("DEFGHAC")) < 0.5
    assert np.corrcoef(fits.map().values.flat, toxin.values.flat)[0, 1] > 0.99


def test_a_map_that_does_not_belong_is_not_sure(part):
    fits = sixdock.fit_map(sixdock.Map.simulated(points("DEFGH"), 8), 8, part)
    assert not fits.sure
    assert fits.assessment.doubts[0].kind == "probability"


def test_a_region_picks_one_copy(toxin):
    region = (*points("G").mean(axis=0), 8)
    fits = sixdock.fit_map(toxin, 8, sixdock.Map.simulated(turned("D"), 8), region=region)
    assert error(fits.transforms[0], turned("D"), points("G")) < 1.5


def test_mistakes_name_their_cause(toxin, part):
    with pytest.raises(sixdock.Error, match=r"in the model: .*nothing above its background"):
        sixdock.fit_map(toxin, 8, like(part, 0 * part.values))
    with pytest.raises(sixdock.Error, match="the model's resolution"):
        sixdock.fit_map(toxin, 8, part, model_resolution=-1)
    for call in (sixdock.fit, sixdock.refine):
        with pytest.raises(sixdock.Error, match="fit_map"):
            call(toxin, 8, part)


@pytest.mark.usefixtures("files")
def test_the_command_reads_any_layout_and_writes_no_atoms(part):
    header = bytearray(prepare.mrc_header(part.values.shape[::-1], part.voxel_size, part.origin))
    struct.pack_into("<3i", header, 0, *part.values.shape)
    struct.pack_into("<3i", header, 64, 3, 2, 1)  # z runs fastest.
    Path("part.map.gz").write_bytes(gzip.compress(header + part.values.T.tobytes()))
    Path("subunit.pdb").write_text("".join(prepare.read_atoms("D")))
    succeed(*FIT, "subunit.pdb", "--rigid", "-d", "out")

    assert "The fit is sure." in succeed(*FIT, "part.map.gz", "-d", "out").stdout
    written = {name for name in results("out") if not name.startswith("old_")}
    assert written == {"fit_1.mrc", "transforms.csv"}
    with Path("out/transforms.csv").open() as file:
        row = list(csv.reader(file))[1]
    transform = np.array(row[4:], dtype=float).reshape(3, 4)
    assert error(transform, turned("AC"), points("AC")) < 0.5
    assert "fit_1.mrc" in Path("out/view.cxc").read_text()
    assert "Transform of fit 1" in Path("out/report.html").read_text()


@pytest.mark.usefixtures("files")
def test_shards_give_the_files_of_a_whole_run():
    succeed(*FIT, "part.mrc", "-d", "whole")
    for shard in ("0/2", "1/2"):
        succeed(*FIT, "part.mrc", "--shard", shard, "-d", "shards")
    succeed("sixdock", "merge", "shards", "-d", "merged")
    assert results("merged") == results("whole")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("flag", ["--domains", "-c A", "--fixed x.pdb", "--format cif"])
def test_flags_for_atoms_are_refused(flag):
    assert "is for a model of atoms, and part.mrc is a map" in fail(*FIT, "part.mrc", *flag.split())


@pytest.mark.usefixtures("files")
def test_mistakes_in_a_command_name_the_remedy():
    assert "--model-voxel-size must be" in fail(*FIT, "part.mrc", "--model-voxel-size", "0")
    assert "sixdock fit places one map" in fail("powerfit", "toxin.mrc", "8", "part.mrc")
    assert "a model that is a map" in fail(*FIT, "x.pdb", "--model-resolution", "4")
