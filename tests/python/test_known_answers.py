"""Slow checks on public maps with known answers, whose files are kept outside the repository."""

import os
import zlib

import gemmi
import numpy as np
import pytest

import sixdock
from models import REFERENCE, needs_reference

BENCHMARK = REFERENCE.parent / "benchmark"
pytestmark = [
    needs_reference,
    pytest.mark.skipif("SIXDOCK_SLOW_TESTS" not in os.environ, reason="run by .ci/full"),
]


def case_of(name):
    tomllib = pytest.importorskip("tomllib")  # Python 3.10 has none.
    return tomllib.loads((BENCHMARK / "cases.toml").read_text())[name]


@pytest.mark.parametrize("name", ["haemoglobin", "tmv", "pacrg", "tubulin-kinesin", "groel"])
def test_a_model_that_is_not_in_the_map_is_never_sure(name):
    case = case_of(name)
    density = sixdock.Map(BENCHMARK / case["map"])
    decoys = sorted((BENCHMARK / "decoys").glob("*.gz"))
    chosen = np.random.default_rng(zlib.crc32(name.encode())).choice(decoys, 20, replace=False)
    fits = {path.name: sixdock.refine(density, case["resolution"], path) for path in chosen}
    print(name, "largest gap", max(one.gap for one in fits.values()))
    assert [path for path, one in fits.items() if one.sure] == []


@pytest.mark.parametrize("min_plddt", [60, 70, 80])
def test_gaps_in_a_chain_do_not_join_the_domains_of_different_copies(min_plddt, tmp_path):
    def alphas(chain):
        return {one.seqid.num: np.array(one["CA"][0].pos.tolist()) for one in chain}

    model = sixdock.Structure(BENCHMARK / "vp6/alphafold.pdb.gz", min_plddt=min_plddt)
    fits = sixdock.refine(BENCHMARK / "vp6/map.mrc.gz", 3.8, model, domains=True)
    fits.structure(0).write(tmp_path / "fit.pdb")
    placed = alphas(gemmi.read_structure(str(tmp_path / "fit.pdb"))[0][0])
    copies = gemmi.read_structure(str(BENCHMARK / "vp6/truth.pdb.gz"))[0]
    home = [
        np.mean([np.linalg.norm(place - true[n - 1]) < 3 for n, place in placed.items()])
        for true in (list(alphas(one).values()) for one in copies)
    ]
    assert max(home) > 0.9


def alphas_of(name):
    """Of each chain of a case's truth, by residue number."""
    case = case_of(name)
    shift = np.array(case.get("shift", (0, 0, 0)))
    return {
        chain.name: {
            one.seqid.num: np.array(atom.pos.tolist()) + shift
            for one in chain
            if (atom := one.find_atom("CA", "*"))
        }
        for chain in gemmi.read_structure(str(BENCHMARK / case["truth"]))[0]
    }


def cut_out(name, chain):
    """A chain's density, turned at random, on other voxels and with noise of its own. The second
    item is the chain's CA atoms in it."""
    density = sixdock.Map(BENCHMARK / case_of(name)["map"])
    random = np.random.default_rng(zlib.crc32(name.encode()))
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    turn *= np.linalg.det(turn)
    atoms = np.array(list(chain.values()))
    centre, voxel = atoms.mean(axis=0), 0.9 * density.voxel_size
    radius = np.linalg.norm(atoms - centre, axis=1).max() + 15
    inside = (atoms - centre) @ turn.T + radius
    side = int(2 * radius / voxel)
    mask = gemmi.FloatGrid(side, side, side)
    mask.set_unit_cell(gemmi.UnitCell(*[side * voxel] * 3, 90, 90, 90))
    for point in inside:
        mask.set_points_around(gemmi.Position(*point), 6, 1)
    source = gemmi.FloatGrid(np.ascontiguousarray(density.values.T))
    source.set_unit_cell(gemmi.UnitCell(*np.multiply(source.shape, density.voxel_size), 90, 90, 90))
    first = centre - np.full(3, radius) @ turn - density.origin
    values = np.zeros(mask.shape, "f4")
    steps = gemmi.Mat33((turn.T * voxel).tolist())
    source.interpolate_values(values, gemmi.Transform(steps, gemmi.Vec3(*first)), order=3)
    values = values * mask.array + random.normal(0, 0.05 * values.max(), values.shape)
    return sixdock.Map(values.T, voxel_size=voxel), dict(zip(chain, inside, strict=True))


def misplacement(fits, chain, name):
    """The RMSD of the chain, once it is placed, from the nearest of the case's."""
    matrix, shift = fits.transforms[0][:, :3], fits.transforms[0][:, 3]
    return min(
        np.sqrt(np.mean([np.sum((matrix @ chain[n] + shift - true[n]) ** 2) for n in shared]))
        for true in alphas_of(name).values()
        if len(shared := chain.keys() & true.keys()) > len(chain) / 2
    )


SHARP = ["haemoglobin", "spike-ntd", "tmv", "trpv1", "pacrg", "tubulin-kinesin"]


@pytest.mark.parametrize("name", SHARP)
def test_a_map_that_is_cut_out_is_placed_in_its_own_map_and_in_no_other(name):
    def fitted_in(name):
        case = case_of(name)
        return sixdock.fit_map(BENCHMARK / case["map"], case["resolution"], part)

    part, chain = cut_out(name, max(alphas_of(name).values(), key=len))
    fits = fitted_in(name)
    assert fits.sure
    assert misplacement(fits, chain, name) < fits.map().voxel_size
    assert [other for other in SHARP if other != name and fitted_in(other).sure] == []


@pytest.mark.parametrize(("part", "name"), [("rag-sec", "rag-pc"), ("rag-pc", "rag-sec")])
def test_the_map_of_another_state_is_placed(part, name):
    fits = sixdock.fit_map(BENCHMARK / name / "map.mrc.gz", 12, BENCHMARK / part / "map.mrc.gz")
    assert misplacement(fits, alphas_of(part)["A"], name) < fits.map().voxel_size


def test_a_whole_complex_s_outline_does_not_pass_for_its_hand():
    case = case_of("groel")
    flipped = sixdock.Map(BENCHMARK / case["map"]).flipped()
    fits = sixdock.refine(flipped, 7, BENCHMARK / case["truth"])
    assert fits.flipped
    assert fits.probability > 0.99


def test_a_whole_map_s_outline_does_not_pass_for_its_hand():
    groel = sixdock.Map(BENCHMARK / case_of("groel")["map"])
    fits = sixdock.fit_map(groel, 7, groel.flipped())
    assert (fits.sure, fits.mirrored) == (True, True)
    assert fits.cc[0] > 0.99
