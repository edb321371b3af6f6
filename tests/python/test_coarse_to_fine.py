"""Refined fits in maps as people have them: large, noisy, unmasked, and at any scale."""

import logging
import re

import numpy as np
import pytest

import sixdock
from commands import fail, succeed, table
from noisy import RING, model_of, noisy_density, noisy_map, site_of, xyz_of


def map_of(values, voxel, origin):
    return sixdock.Map(values, voxel_size=voxel, origin=origin)


@pytest.fixture(scope="module")
def sharp():
    """The values, voxel size and origin of the whole toxin at 4 A, in a box of mostly noise."""
    return noisy_density([(xyz_of(RING + "AC"), 1)], 4, noise=0.12, margin=35)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_sharp_map_is_scanned_coarsely_and_only_where_the_molecule_is(sharp, seed, tmp_path):
    values, voxel, _ = sharp
    fits = sixdock.refine(map_of(*sharp), 4, model_of("D", tmp_path, seed=seed))
    assert fits.sure
    assert fits.copies == 5
    assert {site_of(fits.structure(i), RING) for i in range(5)} == set(RING)
    assert fits.voxel_size > 2 * voxel
    assert fits.lcc.size * fits.voxel_size**3 < values.size * voxel**3 / 3


@pytest.mark.parametrize(
    ("scale", "offset", "hot"), [(1e-4, 0, 0), (300, 1e4, 0), (1, -50, 0), (1, 0, 500), (1, 0, -90)]
)
def test_scale_offset_and_a_hot_voxel_change_nothing(sharp, scale, offset, hot, tmp_path, caplog):
    values, voxel, origin = sharp
    model = model_of("A", tmp_path, seed=1)
    usual = sixdock.refine(map_of(*sharp), 4, model, laplace=False)
    changed = values * scale + offset
    changed[20, 30, 40] += hot
    fits = sixdock.refine(map_of(changed, voxel, origin), 4, model, laplace=False)
    assert site_of(fits.structure(0), "A", within=0.3) == "A"
    assert fits.cc[0] == pytest.approx(usual.cc[0], abs=1e-3)
    assert fits.sure
    assert fits.lcc.max() <= 1
    assert ("1 voxel is an outlier" in caplog.text) == (hot != 0)
    assert "background" not in caplog.text


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda v: v, None),
        (lambda v: v + 3, None),
        (lambda v: v - 0.95 * v.max(), None),
        (lambda v: v - 3, None),
        (lambda v: np.where(v == v.min(), 100, v), "outlier"),
    ],
)
@pytest.mark.parametrize("places", [{}, {"region": (0, 0, 0, 500)}])
def test_a_plain_scan_is_not_misled_by_outliers_or_an_offset(
    change, warning, places, tmp_path, caplog
):
    values, voxel, origin = noisy_density([(xyz_of("DE"), 1)], 8, noise=0.05)
    density = map_of(change(values), voxel, origin)
    fits = sixdock.fit(density, 8, model_of("D", tmp_path), angle=60, **places)
    assert site_of(fits.structure(0), "D", within=2) == "D"
    assert len(caplog.records) == (warning is not None)
    assert (warning or "") in caplog.text


def test_a_plain_scan_warns_of_inverted_contrast_and_refuses_an_image(tmp_path, caplog):
    values, voxel, origin = noisy_density([(xyz_of("DE"), 1)], 8, noise=0.05)
    model = model_of("D", tmp_path)
    sixdock.fit(map_of(-values, voxel, origin), 8, model, angle=60)
    assert "contrast looks inverted" in caplog.text
    with pytest.raises(sixdock.Error, match="single image"):
        sixdock.fit(map_of(values.sum(0, keepdims=True), voxel, origin), 8, model, angle=60)


def test_a_refined_fit_corrects_inverted_contrast(tmp_path):
    values, voxel, origin = noisy_density([(xyz_of("DE"), 1)], 8, noise=0.05)
    fits = sixdock.refine(map_of(-values, voxel, origin), 8, model_of("D", tmp_path, seed=1))
    assert "contrast corrected" in fits.assessment.headline
    assert site_of(fits.structure(0), "DE")


def test_only_doubt_sends_the_search_to_a_finer_level(tmp_path, caplog):
    caplog.set_level(logging.INFO, "sixdock")
    density = noisy_map("DE", 5)
    for chain, is_there in (("D", True), ("A", False)):
        caplog.clear()
        fits = sixdock.refine(density, 5, model_of(chain, tmp_path, seed=1))
        finest = float(re.search(r"finest scan was at a resolution of (\S+)", caplog.text)[1])
        assert fits.sure == is_there
        assert (finest < 3 * fits.voxel_size - 0.1) != is_there


def test_the_full_scan_and_an_explicit_angle_are_obeyed(tmp_path):
    density, model = noisy_map("DE", 6), model_of("D", tmp_path, seed=1)
    totals = set()
    coarse = sixdock.refine(density, 6, model, angle=12, progress=lambda _, n: totals.add(n))
    assert totals == {4344}
    full = sixdock.refine(density, 6, model, full_scan=True)
    assert full.voxel_size == pytest.approx(density.voxel_size)
    assert coarse.voxel_size > full.voxel_size
    assert full.cc[:2] == pytest.approx(coarse.cc[:2], abs=0.005)
    assert sixdock.score(density, 6, coarse.structure(0)).cc == pytest.approx(full.cc[0], abs=0.03)


def displaced(chain, angle, shift):
    xyz = xyz_of(chain)
    c, s = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return (xyz - xyz.mean(0)) @ [[c, -s, 0], [s, c, 0], [0, 0, 1]] + xyz.mean(0) + shift


def test_a_placed_model_is_refined_where_it_stands(sharp):
    for chain in "DG":
        fits = sixdock.refine(map_of(*sharp), 4, displaced(chain, 12, (2, -2, 1)), search=False)
        assert len(fits) == 1
        assert site_of(fits.structure(0), RING, within=0.3) == chain
        assert fits.sure
    wrong = sixdock.refine(map_of(*sharp), 4, displaced("D", 150, 0), search=False)
    assert not wrong.sure


@pytest.mark.parametrize("chains", ["A", "DE"])
def test_starting_from_a_doubtful_fit_does_not_make_it_sure(chains):
    density = noisy_map("ACDEFGH", 15, noise=0.02)
    stranger = xyz_of(chains) * (-1, 1, 1)  # A mirror image is in no map.
    found = sixdock.refine(density, 15, stranger)
    again = sixdock.refine(density, 15, found.structure(0), search=False)
    assert not found.sure
    assert not again.sure


def test_an_outline_that_fits_in_the_wrong_hand_is_not_sure():
    fits = sixdock.refine(noisy_map("ACDEFGH", 12, noise=0.02), 12, xyz_of("A") * (-1, 1, 1))
    assert fits.flipped or (fits.mirror_fits_better and not fits.sure)


def test_a_model_that_was_never_placed_is_not_refined_where_it_stands(sharp):
    with pytest.raises(sixdock.Error, match="lies outside the map's density"):
        sixdock.refine(map_of(*sharp), 4, displaced("D", 0, 300), search=False)


def test_from_here_on_the_command_line(folder):
    said = succeed("powerfit", "map.mrc", "8", "receptor.pdb", "--from-here", "--report").stdout
    assert "Scanning" not in said
    (only,) = table("solutions.out")
    assert only[4:7] == pytest.approx(xyz_of("E").mean(0), abs=0.3)
    assert not (folder / "lcc.mrc").exists()
    assert "no scan" in fail(
        "powerfit", "map.mrc", "8", "model.pdb", "--from-here", "--shard", "0/2"
    )


def test_a_wrong_pose_without_a_rival_is_not_sure(sharp, tmp_path):
    only_there = (*xyz_of("D").mean(0), 0.1)
    model = model_of("A", tmp_path, seed=1)
    fits = sixdock.refine(map_of(*sharp), 4, model, region=only_there, rotations=np.eye(3))
    assert not fits.sure


def test_a_model_that_is_mostly_outside_the_density_is_not_sure(tmp_path, caplog):
    fits = sixdock.refine(noisy_map("A", 5), 5, model_of("ADEFG", tmp_path), search=False)
    assert fits.gap > 5
    assert fits.share_in_density < 0.5
    assert not fits.sure
    assert "D:1-98,E:1-98 do not fit" in caplog.text


def test_a_map_of_the_other_hand_is_mirrored(sharp, tmp_path):
    values, voxel, origin = sharp
    fits = sixdock.refine(map_of(values[::-1], voxel, origin), 4, model_of("A", tmp_path, seed=2))
    assert (fits.sure, fits.flipped, fits.mirror_fits_better) == (True, True, False)
    assert site_of(fits.structure(0), "A") == "A"
    fits.write(tmp_path / "out")
    assert "mirror image" in (tmp_path / "out/report.html").read_text()


def test_the_resolution_that_is_given_is_only_a_hint(sharp, tmp_path):
    model = model_of("D", tmp_path, seed=1)
    fits = [sixdock.refine(map_of(*sharp), given, model) for given in (2.7, 4, 5.4, 8)]
    assert all(one.sure and one.copies == 5 for one in fits)
    gains = [one.llg[0] for one in fits[:3]]
    assert max(gains) < 2 * min(gains)  # Though the resolution doubles.


def test_a_placed_model_can_be_subtracted(tmp_path):
    values, voxel, origin = noisy_density([(xyz_of("DE"), 1)], 7, noise=0.03)
    density = map_of(values + 2, voxel, origin)
    rest = density.without(model_of("D", tmp_path), 7)

    def level_at(chain, where):
        z, y, x = np.rint((xyz_of(chain) - origin) / voxel).astype(int).T[::-1]
        return where.values[z, y, x].mean() - 2

    assert level_at("D", rest) < 0.25 * level_at("D", density)
    assert level_at("E", rest) > 0.9 * level_at("E", density)
    with pytest.raises(sixdock.Error, match="outside the map"):
        density.without(xyz_of("D") + 500, 7)
