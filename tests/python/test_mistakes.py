import os
import re
import resource
from pathlib import Path

import numpy as np
import pytest

import sixdock
from commands import DISVIS, POWERFIT, both_commands, contents, fail, run, succeed

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["disvis"], "required: receptor, ligand, restraints"),
        (["disvis", "absent.pdb", "ligand.pdb", "links.txt"], "absent.pdb"),
        (["disvis", os.fsdecode(b"caf\xe9.pdb"), "ligand.pdb", "links.txt"], "caf"),
        (["disvis", "links.txt", "ligand.pdb", "receptor.pdb"], "links.txt"),
        (["powerfit", "model.pdb", "8", "map.mrc"], "map.mrc"),
        (["powerfit", "map.mrc", "model.pdb", "8"], "resolution"),
        (["powerfit", "map.mrc", "0", "model.pdb"], "resolution"),
        ([*DISVIS, "--colour"], "--colour"),
        ([*DISVIS, "-vs", "0"], "-vs"),
        ([*DISVIS, "-vs", "0.01"], "-vs"),
        ([*DISVIS, "-vs", "1,5"], "'1,5'"),
        ([*DISVIS, "-a", "nan"], "--angle"),
        ([*DISVIS, "-p", "0"], "--nproc"),
        ([*DISVIS, "-p", "99999999999999999999"], "--nproc"),
        ([*DISVIS, "--backend", "abacus"], "abacus"),
        ([*DISVIS, "-oa", "-ic", "3"], "-ic"),
        ([*DISVIS, "-is", "residues.txt"], "residues.txt"),
        ([*DISVIS, "-wc", "101"], "-wc"),
        ([*POWERFIT, "-n", "-1"], "--num"),
        (["sixdock", "fit", *POWERFIT[1:], "--rigid", "--pae", "pae.json"], "--rigid can't"),
        ([*POWERFIT, "-c", "Z"], "Z"),
    ],
)
def test_one_line_names_the_cause_and_nothing_is_written(words, cause):
    before = contents(".")
    assert cause in fail(*words, "-d", "out")
    assert contents(".") == before


@both_commands
@pytest.mark.parametrize("directory", ["links.txt", "links.txt/out", "/proc/out", "x" * 300])
def test_an_unwritable_folder_is_found_before_the_inputs_are_read(command, directory):
    Path(command[1]).unlink()
    assert f"output folder {directory}" in fail(*command, "-d", directory)


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.mark.limits_memory
def test_too_little_memory():
    assert "memory" in fail(*DISVIS, "-vs", "0.1", preexec_fn=limit(resource.RLIMIT_AS, 500 << 20))


@pytest.mark.limits_memory
def test_the_threads_that_a_refusal_advises_do_fit():
    little = limit(resource.RLIMIT_AS, 600 << 20)
    advice = re.search(
        r"fits with -p (\d+)", fail(*DISVIS, "-a", "9", "-p", "256", preexec_fn=little)
    )
    succeed(*DISVIS, "-a", "9", "-p", advice[1], preexec_fn=little)


@pytest.mark.limits_memory
def test_a_screen_that_cannot_fit_is_refused_once_and_not_for_each_model():
    values = np.random.default_rng(0).random((200, 200, 200), dtype=np.float32)
    sixdock.Map(values, voxel_size=1.1).write("large.mrc")
    screen = ["sixdock", "screen", "large.mrc", "3", "model.pdb", "ligand.pdb", "-a", "63"]
    done = run(*screen, "--full-scan", preexec_fn=limit(resource.RLIMIT_AS, 500 << 20))
    assert (done.returncode, done.stderr.count("memory")) == (1, 1)
    assert not Path("screen.csv").exists()


@both_commands
def test_earlier_results_survive_a_mistake_and_a_failed_write(command):
    succeed(*command)
    before = contents(".")
    fail(*command, "-a", "-5")
    assert contents(".") == before
    # The tables fit under this limit, and the maps do not.
    done = run(*command, "-a", "63", preexec_fn=limit(resource.RLIMIT_FSIZE, 20000))
    assert done.returncode == 1
    assert ".mrc: File too large" in done.stderr
    Path(f"{command[0]}.checkpoint").unlink(missing_ok=True)
    assert contents(".") == before


def test_a_folder_in_a_results_place_stops_all_of_them():
    Path("z-score.out").mkdir()
    before = contents(".")
    assert "z-score.out" in fail(*DISVIS)
    Path("disvis.checkpoint").unlink()
    assert contents(".") == before


def test_a_missing_resolution_or_model_is_named():
    assert "name a model" in fail("sixdock", "fit", "map.mrc", "8.5")
    assert "must follow the map" in fail("sixdock", "screen", "map.mrc", "model.pdb", "ligand.pdb")
