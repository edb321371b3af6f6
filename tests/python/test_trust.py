"""What keeps a user from trusting a wrong fit, on noisy maps."""

import numpy as np
import pytest

import sixdock
from noisy import RING, links_between, model_of, noisy_density, noisy_map, site_of, xyz_of


def placed(assembly, chains):
    return {name: site_of(assembly.structure(i), chains) for i, name in enumerate(assembly.names)}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_right_fit_raises_no_doubt(seed, tmp_path, caplog):
    fits = sixdock.refine(noisy_map("ADE", 7, seed=seed), 7, model_of("A", tmp_path, seed=seed))
    assert site_of(fits.structure(0), "A") == "A"
    assert fits.probability > 0.99
    assert "doubt" not in caplog.text


@pytest.mark.parametrize("seed", [1, 2])
def test_a_model_that_is_not_in_the_map_is_in_doubt(seed, tmp_path, caplog):
    fits = sixdock.refine(noisy_map("DEF", 7, seed=seed), 7, model_of("A", tmp_path, seed=seed))
    assert fits.probability < 0.9
    assert "in doubt" in caplog.text


def test_a_map_too_blurred_to_fix_the_pose_leaves_doubt(tmp_path, caplog):
    fits = sixdock.refine(noisy_map(RING + "AC", 25), 25, model_of("D", tmp_path, seed=3))
    assert fits.probability < 0.9
    assert "in doubt" in caplog.text


@pytest.mark.parametrize("strength", [1, 0.35, 0])
def test_a_weak_partner_is_placed_and_an_absent_one_is_not(strength, tmp_path):
    density = noisy_map({"A": 1, "F": strength}, 7, noise=0.02)
    models = [model_of("A", tmp_path, seed=1), model_of("F", tmp_path, seed=2)]
    built = sixdock.assemble(density, 7, models)
    assert placed(built, "AF") == {"A.pdb": "A"} | ({"F.pdb": "F"} if strength else {})
    assert min(built.probabilities) > 0.99


@pytest.mark.parametrize("count", [1, 3])
def test_false_links_do_not_drag_a_sure_fit_out_of_its_density(count, tmp_path):
    fits = sixdock.refine(
        noisy_map("DE", 7),
        7,
        model_of("D", tmp_path, seed=1),
        fixed=model_of("E", tmp_path),
        restraints=[(*row[:6], 0, row[6] - 8) for row in links_between("D", "E", count)],
    )
    assert site_of(fits.structure(0), "D", within=0.7) == "D"
    assert fits.sure


def test_a_single_false_link_does_not_move_a_subunit(tmp_path):
    models = [model_of("A", tmp_path, seed=1), model_of("D", tmp_path, seed=2)]
    false_link = [("A", 10, "CA", "D", 50, "CA", 0, 8)]
    built = sixdock.assemble(noisy_map("AD", 7), 7, models, restraints=false_link)
    assert placed(built, "AD") == {"A.pdb": "A", "D.pdb": "D"}
    assert list(built.to_dataframe()["links_met"]) == [0, 0]


def test_the_hand_is_settled_only_if_the_map_shows_it(tmp_path, caplog):
    model = model_of("A", tmp_path, seed=1)
    values, voxel, origin = noisy_density([(xyz_of("A"), 1)], 6)
    fits = sixdock.refine(
        sixdock.Map(values[::-1], voxel_size=voxel, origin=origin), 6, model, flip_hand=True
    )
    assert fits.flipped
    assert site_of(fits.structure(0), "A") == "A"
    assert "is not settled" not in caplog.text

    # Both hands side by side: neither fits better.
    both = np.concatenate([values, values[::-1]])
    sixdock.refine(sixdock.Map(both, voxel_size=voxel), 6, model, flip_hand=True)
    assert "hand is not settled" in caplog.text


def test_of_two_like_models_that_want_one_site_neither_is_placed(tmp_path):
    twins = [model_of("D", tmp_path, seed=n, name=f"twin{n}") for n in (1, 2)]
    built = sixdock.assemble(noisy_map("AD", 7), 7, [model_of("A", tmp_path, seed=3), *twins])
    assert placed(built, "AD") == {"A.pdb": "A"}
    assert sorted(name for name, _ in built.failures) == ["twin1.pdb", "twin2.pdb"]


def test_of_a_model_and_its_half_the_whole_gets_the_site(tmp_path):
    whole = model_of("A", tmp_path, seed=1)
    lines = (tmp_path / "A.pdb").read_text().splitlines(keepends=True)
    (tmp_path / "half.pdb").write_text("".join(lines[: len(lines) // 2]))
    built = sixdock.assemble(noisy_map("A", 7), 7, [tmp_path / "half.pdb", whole])
    assert placed(built, "A") == {"A.pdb": "A"}


@pytest.mark.parametrize("sites", ["DE", "FG", "EH"])
def test_links_choose_among_more_equal_sites_than_copies(sites, tmp_path):
    links = [row for one in sites for row in links_between(one, "A", 3, names="BA")]
    models = [model_of("D", tmp_path, seed=1, rename="B"), model_of("A", tmp_path, seed=2)]
    density = noisy_map(RING + "A", 7, noise=0.08)
    built = sixdock.assemble(density, 7, models, copies=[2, 1], restraints=links)
    assert sorted(placed(built, RING + "A").values(), key=str) == sorted(sites + "A")
