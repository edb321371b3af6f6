"""Slow checks on public maps with known answers, whose files are kept outside the repository."""

import os
import zlib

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
