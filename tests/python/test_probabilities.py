"""Probabilities that come true, and a map's hand, contrast and voxel size as hypotheses."""

import csv
from pathlib import Path

import numpy as np
import pytest

import sixdock
from commands import succeed
from noisy import model_of, noisy_density, noisy_map, site_of, xyz_of


def test_probabilities_come_true_and_absent_models_are_never_sure(tmp_path):
    """The maps run from clear to hopeless. A third of them lack the model."""
    said, right, of_absent = [], [], []
    for seed in range(48):
        resolution, noise = (9, 11, 13, 15)[seed % 4], (0.1, 0.2, 0.3, 0.4)[seed // 12]
        is_there = seed % 3 > 0
        density = noisy_map("AD" if is_there else "AC", resolution, noise=noise, seed=seed)
        fits = sixdock.refine(density, resolution, model_of("D", tmp_path, seed=seed), threads=1)
        said.append(fits.probability)
        right.append(is_there and site_of(fits.structure(0), "D", resolution / 2) == "D")
        if not is_there:
            of_absent.append(fits.probability)
    said, right = np.array(said), np.array(right)
    assert max(of_absent) < 0.99
    assert right[said >= 0.99].all()
    for low, high in ((0, 0.1), (0.1, 0.9), (0.9, 1.1)):
        inside = (low <= said) & (said < high)
        assert inside.sum() >= 5
        deviation = np.sqrt((said * (1 - said))[inside].sum())
        assert abs(right[inside].sum() - said[inside].sum()) <= 1 + 2.5 * deviation


def test_the_gain_depends_neither_on_sharpening_nor_on_how_the_file_was_turned(tmp_path):
    values, voxel, origin = noisy_density([(xyz_of("ADE"), 1)], 7)
    axes = np.meshgrid(*(np.fft.fftfreq(n, voxel) for n in values.shape), indexing="ij")
    gains = []
    for seed, b_factor in enumerate((0, 150, -100)):
        factor = np.exp(-b_factor * sum(axis**2 for axis in axes) / 4)
        changed = 40 * np.fft.ifftn(np.fft.fftn(values) * factor).real + 3
        density = sixdock.Map(changed, voxel_size=voxel, origin=origin)
        gains.append(sixdock.refine(density, 7, model_of("A", tmp_path, seed=seed)).llg[0])
    assert max(gains) < 1.2 * min(gains)


def spoiled(how):
    values, voxel, origin = noisy_density([(xyz_of("AD"), 1)], 6)
    values = {"hand": values[::-1], "contrast": -values}.get(how, values)
    size = 1.07 * voxel if how == "voxel size" else voxel
    return sixdock.Map(values, voxel_size=size, origin=origin), voxel


JOBS = {
    "fit": lambda density, models: sixdock.refine(density, 6, models[0]),
    "screen": lambda density, models: sixdock.screen(density, 6, models),
    "assembly": lambda density, models: sixdock.assemble(density, 6, models),
}


@pytest.mark.parametrize("how", ["hand", "contrast", "voxel size"])
@pytest.mark.parametrize("job", JOBS)
def test_a_map_that_is_surely_wrong_is_corrected_and_written(job, how, tmp_path):
    density, voxel = spoiled(how)
    density.write(tmp_path / "given.mrc")
    models = [model_of("A", tmp_path, seed=1), model_of("D", tmp_path, seed=2)]
    result = JOBS[job](tmp_path / "given.mrc", models)
    assert result.assessment.tone == "sure"
    assert result.assessment.headline.endswith(f"in the map with its {how} corrected")
    assert result.map_voxel_size == pytest.approx(voxel, rel=0.015)
    assert site_of(result.structure(0), "A") == "A"
    result.write(tmp_path / "out")
    written = sixdock.Map(tmp_path / "out" / ("flipped.mrc" if how == "hand" else "corrected.mrc"))
    assert written.voxel_size == pytest.approx(result.map_voxel_size, rel=1e-5)
    assert np.allclose(written.values, spoiled(None)[0].values)


def test_a_right_map_stays_as_it_is(tmp_path):
    density, voxel = spoiled(None)
    fits = sixdock.refine(density, 6, model_of("A", tmp_path, seed=1))
    assert (fits.sure, fits.flipped, fits.map_voxel_size) == (True, False, voxel)
    fits.write(tmp_path / "out")
    assert not (tmp_path / "out/corrected.mrc").exists()
    rows = list(csv.DictReader((tmp_path / "out/probabilities.csv").read_text().splitlines()))
    assert float(rows[0]["probability"]) >= 0.99
    assert [float(row["llg"]) for row in rows] == pytest.approx(fits.llg, abs=0.051)


@pytest.mark.parametrize("how", ["hand", "voxel size"])
def test_where_the_map_may_not_move_that_is_a_doubt(how, tmp_path):
    density, _ = spoiled(how)
    region = (*xyz_of("A").mean(0), 60)
    fits = sixdock.refine(density, 6, model_of("A", tmp_path, seed=1), region=region)
    assert (fits.sure, fits.flipped, fits.map_voxel_size) == (False, False, density.voxel_size)
    assert how in [doubt.kind for doubt in fits.assessment.doubts]


def test_an_answer_in_doubt_says_what_would_settle_it(tmp_path):
    fits = sixdock.refine(noisy_map("AD", 20), 20, model_of("D", tmp_path, seed=1))
    doubt = fits.assessment.doubts[0]
    assert (doubt.kind, doubt.value, doubt.limit) == ("probability", fits.probability, 0.99)
    assert "settle it" in doubt.text


def unfiltered_halves():
    """Of a map at 7 A, with noise that goes on to the finest detail."""
    signal, voxel, origin = noisy_density([(xyz_of("ADE"), 1)], 7, noise=0)
    noise = np.random.default_rng(0).normal(0, 0.3, (2, *signal.shape))
    halves = [signal + one for one in noise]
    return [sixdock.Map(one, voxel_size=voxel, origin=origin) for one in (sum(halves), *halves)]


def test_half_maps_show_where_the_signal_ends(tmp_path):
    whole, *halves = unfiltered_halves()
    model = model_of("A", tmp_path, seed=1)
    # Masked, the map has no solvent left to show its noise.
    voxels = np.round((xyz_of("ADE") - whole.origin) / whole.voxel_size).astype(int)
    inside = np.zeros(whole.values.shape, bool)
    for step in np.ndindex(5, 5, 5):
        inside[tuple((voxels + step - 2).T[::-1])] = True
    masked = sixdock.Map(whole.values * inside, voxel_size=whole.voxel_size, origin=whole.origin)
    without = sixdock.refine(masked, 4.7, model)
    with_them = sixdock.refine(masked, 4.7, model, half_maps=halves)
    assert site_of(with_them.structure(0), "A") == "A"
    assert with_them.llg[0] > 1.05 * without.llg[0]


def test_half_maps_that_are_none_are_refused(tmp_path):
    whole, first, second = unfiltered_halves()
    model = model_of("A", tmp_path)
    noise = np.random.default_rng(1).normal(size=first.values.shape)
    other = sixdock.Map(noise, voxel_size=first.voxel_size, origin=first.origin)
    for halves, words in (
        ([first], "takes two maps"),
        ([first, first], "are the same"),
        ([first, second.resampled(3)], "same box"),
        ([first, other], "do not agree"),
    ):
        with pytest.raises(sixdock.Error, match=words):
            sixdock.refine(whole, 7, model, half_maps=halves)


@pytest.mark.parametrize("resolution", [5, 9])
def test_the_resolution_may_be_left_out(resolution, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    noisy_map("AD", resolution).resampled(1.5).write("map.mrc")
    model_of("A", tmp_path, seed=1)
    said = succeed("sixdock", "fit", "map.mrc", "-d", "out", "A.pdb").stdout
    found = float(said.split("suggests a resolution of ")[1].split()[0])
    assert 0.7 * resolution < found < 1.2 * resolution
    assert site_of(sixdock.Structure(Path("out/fit_1.pdb")), "A") == "A"
