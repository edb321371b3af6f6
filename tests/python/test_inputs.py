"""Awkward, odd and senseless input, as the commands meet it. tests/cpp/formats has each form."""

import gzip
import math
import os
import resource
import struct
from array import array
from pathlib import Path

import pytest

from commands import DISVIS, POWERFIT, both_commands, contents, fail, results, run, succeed, table

pytestmark = pytest.mark.usefixtures("folder")

RECEPTOR, LIGAND, LINKS = DISVIS[1:4]
MAP, MODEL = POWERFIT[1], POWERFIT[3]


def cap():
    if "libasan" in os.environ.get("LD_PRELOAD", ""):
        return  # It reserves terabytes, and is slow.
    resource.setrlimit(resource.RLIMIT_AS, (800 << 20, 800 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def needs_cap(*values):
    """A case that a large machine has the memory for."""
    return pytest.param(*values, marks=pytest.mark.limits_memory)


def edit(name, change):
    Path(name).write_bytes(change(Path(name).read_bytes()))


def with_first_x(text):
    return lambda pdb: pdb[:30] + text.rjust(8) + pdb[38:]


def with_shape(n):
    return lambda mrc: struct.pack("<3i", n, n, n) + mrc[12:]


def bomb(filler, start=b""):
    """Four gigabytes, in four megabytes."""
    return gzip.compress(start) + gzip.compress(filler * (4_000_000 // len(filler))) * 1000


def voxels(name):
    return array("f", Path(name).read_bytes()[1024:])


def replace_voxels(change):
    edit(MAP, lambda mrc: mrc[:1024] + array("f", change(voxels(MAP))).tobytes())


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (RECEPTOR, lambda _: b"", "empty"),
        (LINKS, lambda _: b"", "empty"),
        (MAP, lambda _: b"", "empty"),
        (LIGAND, lambda data: data[: data.index(b"\nATOM", 5000) + 45], "cut off"),
        (LINKS, lambda data: data[:-6], "line 2"),
        (MAP, lambda data: data[:-1], "cut off"),
        (MAP, lambda data: gzip.compress(data)[:-100], "cut off"),
        (MAP, with_shape(10_000), "10000 x 10000 x 10000"),
        needs_cap(MAP, lambda data: bomb(b"\0", with_shape(1000)(data)), "memory"),
        (MAP, lambda _: bomb(b"\0"), "expected a map"),
        (MAP, lambda _: bomb(b" \n", b" 1 !NTITLE\n"), "no ZYX line"),
        (MODEL, lambda _: bomb(b"REMARK\n"), "100 times its size"),
        (MODEL, lambda _: bomb(b"#\n", b"data_x\n"), "100 times its size"),
        (LINKS, lambda _: bomb(b"\n"), "limit"),
        (LIGAND, with_first_x(b"1e9"), "line 1: columns 31-38"),
        (MODEL, with_first_x(b"NaN"), "line 1: columns 31-38"),
        (LINKS, lambda data: data.replace(b"0 20", b"30 20"), "line 2: min, 30, is above max"),
        (LINKS, lambda data: data.decode().encode("utf-16"), "save it as UTF-8"),
        (LINKS, lambda _: b"assign " + b"(" * 100_000 + b"all" + b")" * 100_000, ""),
    ],
)
def test_nonsense_is_refused_quickly_and_in_little_memory(name, change, cause):
    edit(name, change)
    before = contents(".")
    message = fail(*(DISVIS if name in DISVIS else POWERFIT), preexec_fn=cap)
    assert name in message
    assert cause in message
    assert contents(".") == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["disvis", RECEPTOR, LINKS, LIGAND], "holds no atoms"),
        (["disvis", RECEPTOR, MAP, LINKS], "check the order"),
        (["disvis", RECEPTOR, LIGAND, LIGAND], "check the order"),
        (["powerfit", MODEL, "8", MAP], "check the order"),
        ([*DISVIS, "-vs", "0.01"], "larger -vs"),
        needs_cap([*DISVIS, "-vs", "0.1"], "larger -vs"),
        needs_cap([*DISVIS, "-vs", "0.3"], "larger -vs"),
        ([*DISVIS, "-ir", "1e9"], "-ir"),
        needs_cap([*DISVIS, "-vs", "0.7", "-a", "5", "-p", "500"], "it fits with -p"),
        ([*POWERFIT, "--voxel-size", "0.01", "-nr"], "voxel size"),
        needs_cap([*POWERFIT, "--voxel-size", "0.2", "-nr"], "voxel size"),
    ],
)
def test_swapped_or_oversized_requests_are_refused_under_the_same_cap(words, cause):
    assert cause in fail(*words, preexec_fn=cap)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda values: [math.nan, *values[1:]], "NaN"),
        (lambda values: [-value for value in values], "nothing above zero"),
    ],
)
def test_a_map_without_usable_density_gets_its_own_message(change, cause):
    replace_voxels(change)
    done = run(*POWERFIT)
    assert done.returncode == 1
    error = done.stderr.splitlines()[-1]  # A warning of the contrast may come first.
    assert error.startswith("powerfit: error: ")
    assert cause in error


@both_commands
def test_files_from_windows_and_gzipped_ones_give_the_same_results(command):
    succeed(*command, "-d", "clean")
    edit(LINKS, lambda data: b"c1;r1;a1;c2;r2;a2;min;max\n" + data.replace(b" ", b";"))
    edit(LINKS, lambda data: data.replace(b";23", b";23,0;;"))
    for name in (RECEPTOR, LIGAND, MODEL, LINKS):
        edit(name, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    for name in (RECEPTOR, MAP):
        edit(name, gzip.compress)
    succeed(*command, "-d", "saved")
    assert results("saved") == results("clean")


def complexes(*flags):
    """Those that meet at least k restraints, for each k. Every number written must be finite."""
    succeed(*DISVIS, *flags)
    for name in ("accessible_complexes.out", "violations.out", "z-score.out"):
        assert all(math.isfinite(value) for row in table(name) for value in row)
    return [row[3] for row in table("accessible_complexes.out")]


def test_one_restraint_and_200_copies_of_it_count_alike():
    edit(LINKS, lambda data: data.splitlines(keepends=True)[0])
    total, met = complexes()
    assert 0 < met < total
    edit(LINKS, lambda data: data * 200)
    assert complexes() == [total] + [met] * 200


def test_no_complex_at_all():
    assert complexes("-iv", "1e9") == [0, 0, 0]
    assert "no placement" in Path("disvis.log").read_text(encoding="utf-8")


def test_a_ligand_of_one_atom():
    Path(LIGAND).write_text("HETATM    1 ZN    ZN Z   1       0.000   0.000   0.000\n")
    Path(LINKS).write_text("E 22 CA Z 1 ZN 0 10\n")
    total, met = complexes("-iv", "5", "-cv", "0")
    assert 0 < met < total


def test_without_either_threshold_every_placement_is_a_complex():
    total = complexes("-iv", "0", "-cv", "1e9", "-a", "63")[0]
    shape = struct.unpack_from("<3i", Path("accessible_interaction_space.mrc").read_bytes())
    assert total == 24 * math.prod(shape)


@pytest.mark.parametrize("flags", [[], ["-nt", "-nr", "-nl"]])
@pytest.mark.parametrize("odd", ["mostly zeros", "smaller than the model"])
def test_an_odd_map_gives_finite_scores(odd, flags):
    if odd == "mostly zeros":
        highest = max(voxels(MAP))
        replace_voxels(lambda values: [value * (value > 0.9 * highest) for value in values])
    else:
        edit(MAP, lambda mrc: with_shape(5)(mrc[:1024]) + array("f", range(125)).tobytes())
    succeed(*POWERFIT, *flags)
    assert all(0 <= score < 1.01 for score in voxels("lcc.mrc"))
    solutions = table("solutions.out")
    assert solutions
    assert all(math.isfinite(value) for row in solutions for value in row)
