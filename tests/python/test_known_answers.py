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
