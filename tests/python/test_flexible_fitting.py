"""Refining all atoms: what moves, what stays sound, and what is said of the rest."""

import csv
import pickle

import numpy as np
import pytest

import prepare
import sixdock
from commands import fail, succeed
from noisy import model_of, noisy_density, noisy_map, xyz_of
from test_domains import turn

ATOMS, TRUTH = prepare.read_atoms("A"), xyz_of("A")
NUMBERS = np.array([int(atom[22:26]) for atom in ATOMS])
NAMES = np.array([atom[12:16].strip() for atom in ATOMS])


def written(path, xyz, atoms=ATOMS, b_factors=None):
    values = np.full(len(xyz), 30) if b_factors is None else b_factors
    rows = zip(atoms, xyz, values, strict=True)
    path.write_text(
        "".join(
            f"{a[:30]}{x:8.3f}{y:8.3f}{z:8.3f}  1.00{b:6.2f}{a[66:]}" for a, (x, y, z), b in rows
        )
    )
    return path


def twisted(xyz, degrees):
    """Each atom is turned about the long axis, by so much from end to end. No hinge undoes it."""
    middle = xyz.mean(0)
    axis = np.linalg.svd(xyz - middle, full_matrices=False)[2][0]
    along = (xyz - middle) @ axis
    turns = np.array([turn(degrees * one / np.ptp(along), axis) for one in along])
    return np.einsum("nij,nj->ni", turns, xyz - middle) + middle


def map_of(xyz, resolution, *others, noise=0.08):
    values, voxel, origin = noisy_density([(xyz, 1), *others], resolution, noise=noise)
    return sixdock.Map(values, voxel_size=voxel, origin=origin)


def distances(xyz):
    return np.linalg.norm(xyz[:, None] - xyz, axis=2)


def flaws(given, fitted):
    """Bonds and angles that changed, and atoms that came too close."""
    before, after = distances(given), distances(fitted)
    changed = ((before < 1.9) & (abs(after - before) > 0.1)) | (
        (before < 2.5) & (abs(after - before) > 0.35)
    )
    return int(changed.sum() + ((before > 2.6) & (after < 2.2)).sum()) // 2


def hands(xyz):
    whole = np.isin(NUMBERS, NUMBERS[NAMES == "CB"])
    n, alpha, c, beta = (xyz[whole & (name == NAMES)] for name in ("N", "CA", "C", "CB"))
    return np.einsum("ij,ij->i", np.cross(n - alpha, c - alpha), beta - alpha)


def error_of(fits, truth):
    return np.linalg.norm(fits.structure(0).coordinates - truth, axis=1)[NAMES == "CA"].mean()


def both_ways(density, resolution, model):
    return (
        sixdock.refine(density, resolution, model, domains=True, refine_atoms=refines)
        for refines in (False, True)
    )


def test_a_twisted_model_follows_a_sharp_map_and_keeps_its_geometry(tmp_path):
    truth = twisted(TRUTH, 45)
    rigid, fits = both_ways(map_of(truth, 3.5), 3.5, written(tmp_path / "a.pdb", TRUTH))
    assert error_of(rigid, truth) > 1
    assert error_of(fits, truth) < 0.4
    assert flaws(TRUTH, fits.structure(0).coordinates) == 0
    assert hands(fits.structure(0).coordinates) == pytest.approx(hands(TRUTH), abs=0.5)
    assert rigid.validation.refinement is None
    assert fits.probability == rigid.probability

    before, after, held_out, free, residues, _ = fits.validation.refinement
    assert free
    assert held_out[0] > held_out[1]
    assert after.held_out_fsc > before.held_out_fsc + 0.1
    assert after.q_score > before.q_score + 0.1
    assert after.ramachandran_outliers <= before.ramachandran_outliers + 2
    moved = np.linalg.norm(fits.structure(0).coordinates - rigid.structure(0).coordinates, axis=1)
    assert [one.shift for one in residues] == pytest.approx(moved[NAMES == "CA"], abs=0.01)
    again = pickle.loads(pickle.dumps(fits))
    assert again.validation.refinement == fits.validation.refinement
    assert np.array_equal(again.structure(0).coordinates, fits.structure(0).coordinates)


def test_a_screen_refines_its_answer(folder):
    truth = twisted(TRUTH, 45)
    map_of(truth, 3.5).write("a.mrc")
    errors = []
    for flag in ("--rigid-domains", "--domains"):
        model = written(folder / "a.pdb", TRUTH)
        succeed("sixdock", "screen", "a.mrc", "3.5", model, flag, "-d", flag[2:])
        placed = sixdock.Structure(f"{flag[2:]}/fit_1.pdb").coordinates
        errors.append(np.linalg.norm(placed - truth, axis=1)[NAMES == "CA"].mean())
    assert errors[0] > 1
    assert errors[1] < 0.4


def test_an_assembly_s_subunits_are_refined_together(tmp_path):
    truths = twisted(TRUTH, 45), xyz_of("D")
    density = map_of(truths[0], 3.5, (truths[1], 1))
    models = [written(tmp_path / "a.pdb", TRUTH), model_of("D", tmp_path, seed=1)]
    built = sixdock.assemble(density, 3.5, models, domains=True)
    placed = sorted((built.structure(i).coordinates for i in range(len(built))), key=len)
    for xyz, truth in zip(placed, reversed(truths), strict=True):
        assert np.median(np.linalg.norm(xyz - truth, axis=1)) < 0.5
    assert built.validation.clashes == []
    assert {one.model for one in built.validation.refinement.residues} == {"a", "D"}
    built.write(tmp_path / "out")
    assert sixdock.Structure(tmp_path / "out/a.pdb").coordinates == pytest.approx(
        placed[1], abs=0.01
    )
    rigid = sixdock.assemble(density, 3.5, models, domains=True, refine_atoms=False)
    assert rigid.validation.refinement is None


def test_a_blurred_map_bends_nothing(tmp_path):
    rigid, fits = both_ways(map_of(TRUTH, 14, noise=0.15), 14, model_of("A", tmp_path, seed=1))
    assert not fits.validation.refinement.free
    assert error_of(fits, rigid.structure(0).coordinates) < 0.1
    assert any("held in place" in one for one in fits.assessment.findings)


def test_a_hinge_is_closed(tmp_path):
    """Two B subunits are one chain, in which the second has been pulled 3 A away in the map."""
    first, second = xyz_of("D"), xyz_of("E")
    atoms = [
        f"{a[:21]}A{int(a[22:26]) + 98 * (a[21] == 'E'):4}{a[26:]}"
        for a in prepare.read_atoms("DE")
    ]
    last = max(i for i, atom in enumerate(atoms[: len(first)]) if atom[12:16] == " C  ")
    outward = (first[last] - first.mean(0)) / np.linalg.norm(first[last] - first.mean(0))
    inward = (second.mean(0) - second[0]) / np.linalg.norm(second.mean(0) - second[0])
    upright = turn(np.degrees(np.arccos(inward @ outward)), np.cross(inward, outward))
    joined = (second - second[0]) @ upright.T + first[last] + 1.33 * outward
    given = np.vstack([first, joined])
    swung = (joined - joined[0]) @ turn(30, outward).T + joined[0] + 3 * outward
    density = map_of(np.vstack([first, swung]), 4)
    rigid, fits = both_ways(density, 4, written(tmp_path / "a.pdb", given, atoms))
    assert flaws(given, rigid.structure(0).coordinates) > 0
    assert flaws(given, fits.structure(0).coordinates) == 0
    refinement = fits.validation.refinement
    assert (refinement.before.broken_bonds > 0, refinement.after.broken_bonds) == (True, 0)
    assert (
        np.median(np.linalg.norm(fits.structure(0).coordinates[len(first) :] - swung, axis=1)) < 1
    )


def test_trimmed_residues_come_back_only_where_they_have_density(tmp_path):
    loop, tail = (NUMBERS >= 100) & (NUMBERS < 112), NUMBERS.max() - 12 < NUMBERS
    plddt = np.where(loop | tail, 35, 92 + np.sin(NUMBERS))
    model = written(tmp_path / "af.pdb", TRUTH, b_factors=plddt)
    rigid, fits = both_ways(map_of(TRUTH[~tail], 3.5), 3.5, model)
    assert len(rigid.model) < (~tail).sum() - 60
    refinement = fits.validation.refinement
    assert {one.number for one in refinement.residues if one.restored} >= set(range(102, 110))
    (left_out,) = (one for one in refinement.stretches if one.verdict == "left out")
    assert left_out.residues.endswith(f"-{NUMBERS.max()}")
    assert left_out.size == pytest.approx(12, abs=2)
    assert f"Left out: {left_out.residues}" in " ".join(fits.assessment.findings)
    assert fits.sure


def test_a_sure_place_does_not_hide_a_loop_without_density(folder):
    weak = (NUMBERS >= 50) & (NUMBERS < 60)
    map_of(TRUTH[~weak], 3.5, (TRUTH[weak], 0.1)).write("a.mrc")
    said = succeed("sixdock", "fit", "a.mrc", "3.5", written(folder / "a.pdb", TRUTH), "-d", "out")
    assert "The place is sure" in said.stdout + said.stderr
    with (folder / "out/refined_residues.csv").open() as file:
        rows = {int(row["number"]): row for row in csv.DictReader(file, skipinitialspace=True)}
    listed = {number for number, row in rows.items() if row["rebuild"] == "yes"}
    assert set(range(52, 58)) <= listed <= set(range(45, 65))
    b_factors = {number: float(row["b_factor"]) for number, row in rows.items()}
    assert b_factors[55] > np.median(list(b_factors.values())) + 30
    alphas = [a for a in (folder / "out/fit_1.pdb").read_text().splitlines() if a[12:16] == " CA "]
    assert {int(a[22:26]): float(a[60:66]) for a in alphas} == pytest.approx(b_factors, abs=0.51)
    stretch = f"A:{min(listed)}-{max(listed)}"
    assert stretch in (folder / "out/rebuild.csv").read_text()
    page = (folder / "out/report.html").read_text()
    assert all(part in page for part in (stretch, "What moved", "Ramachandran", "answer sure"))

    succeed("sixdock", "fit", "a.mrc", "3.5", "a.pdb", "--rigid-domains", "-d", "out")
    assert not (folder / "out/rebuild.csv").exists()
    assert "--rigid-domains" in fail(
        "sixdock", "fit", "a.mrc", "a.pdb", "--rigid-domains", "--rigid"
    )


def test_a_pose_in_doubt_has_nothing_to_rebuild(tmp_path):
    """The A subunit is not in the map, so much of it has a low Q-score wherever it goes."""
    fits = sixdock.refine(noisy_map("DEFGH", 8), 8, model_of("A", tmp_path), domains=True)
    assert fits.probability < 0.9
    refinement = fits.validation.refinement
    assert not any(one.rebuild for one in refinement.residues)
    assert "rebuild" not in [one.verdict for one in refinement.stretches]
    assert "rebuild" not in " ".join(fits.assessment.findings)


@pytest.mark.parametrize("fixed", ["", "EH"])
def test_it_makes_way_for_its_copies_and_for_fixed_subunits(fixed, tmp_path):
    """The model's side chains are turned, so that some run into the neighbours."""
    atoms, xyz = prepare.read_atoms("D"), xyz_of("D")
    numbers = np.array([int(atom[22:26]) for atom in atoms])
    names = np.array([atom[12:16].strip() for atom in atoms])
    for number in {int(atom[22:26]) for atom in atoms if atom[17:20] in ("LYS", "GLU", "MET")}:
        alpha, beta = (xyz[(numbers == number) & (names == name)][0] for name in ("CA", "CB"))
        side = (numbers == number) & ~np.isin(names, ["N", "CA", "C", "O", "OXT"])
        turned = (xyz[side] - beta) @ turn(120, beta - alpha).T + beta
        if np.linalg.norm(turned[:, None] - xyz[numbers != number], axis=2).min() > 2.7:
            xyz[side] = turned
    model = written(tmp_path / "d.pdb", xyz, atoms)
    neighbours = [model_of(chain, tmp_path) for chain in fixed]
    density = noisy_map("DEH" if fixed else "DEFGH", 4, noise=0.08)
    fits = sixdock.refine(density, 4, model, domains=True, fixed=neighbours or None)
    assert fits.validation.refinement.before.clashes > 0
    assert fits.validation.refinement.after.clashes == 0
    assert fits.validation.clashes == []


def test_a_ligand_and_hydrogens_come_along(tmp_path):
    def record(name, residue, number, element):
        return f"HETATM    1  {name:<3} {residue} A{number:4}{'':40}{element:>12}\n"

    angles = np.arange(6) * np.pi / 3
    ring = 1.39 * np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    outermost = TRUTH[np.argmax(TRUTH[:, 2])]
    benzene = np.vstack([ring, ring * 2.47 / 1.39]) + outermost + [0, 0, 3.5]
    atoms = ATOMS + [record(f"{e}{i}", "BNZ", 900, e) for e in "CH" for i in range(6)]
    given = np.vstack([TRUTH, benzene])
    truth = twisted(given, 35)
    model = written(tmp_path / "a.pdb", given, atoms)
    fitted = sixdock.refine(map_of(truth[:-6], 3.5), 3.5, model, domains=True).structure(0)
    ligand = fitted.coordinates[-12:]
    assert len(fitted) == len(given)
    assert distances(ligand) == pytest.approx(distances(benzene), abs=0.1)
    assert np.linalg.svd(ligand - ligand.mean(0))[1][2] < 0.15
    assert np.linalg.norm(ligand.mean(0) - truth[-12:].mean(0)) < 1


def test_a_trace_stays_rigid(tmp_path):
    alphas = [atom for atom in ATOMS if atom[12:16] == " CA "]
    model = written(tmp_path / "trace.pdb", TRUTH[NAMES == "CA"], alphas)
    assert sixdock.refine(map_of(TRUTH, 8), 8, model, domains=True).validation.refinement is None


def test_a_small_subunit_among_others_has_the_fsc_of_its_map(tmp_path):
    """The helix lies in the ring's pore, with neighbours on every side."""
    fits = sixdock.refine(noisy_map("ACDEFGH", 4), 4, model_of("C", tmp_path), search=False)
    assert fits.validation.fsc_resolution < 5
