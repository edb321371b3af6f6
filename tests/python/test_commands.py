"""`sixdock fit` and `sixdock dock`, and what the parser and the process do for every command."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sixdock
from commands import DISVIS, POWERFIT, fail, results, run, succeed
from sixdock._commands.sixdock import COMMANDS

pytestmark = pytest.mark.usefixtures("folder")
FIT = ["sixdock", "fit", *POWERFIT[1:]]
DOCK = ["sixdock", "dock", *DISVIS[1:]]
BEST = [(FIT, [*POWERFIT, "--domains", "--report"]), (DOCK, [*DISVIS, "--dock", "-is", "auto"])]


@pytest.mark.parametrize(("command", "drop_in"), BEST, ids=["fit", "dock"])
def test_no_flag_does_the_best_whole_or_in_shards(command, drop_in):
    succeed(*drop_in, "-d", "flags")
    succeed(*command, "-d", "whole")
    for shard in ("0/2", "1/2"):
        succeed(*command, "--shard", shard, "-d", "shards")
    succeed("sixdock", "merge", "shards", "-p", "1", "-d", "merged")
    assert results("whole") == results("flags") == results("merged")
    for made in ("whole", "merged"):
        assert " ".join(command[:2]) in Path(made, "report.html").read_text()
    script = succeed("sixdock", "job", "slurm", "--shards", "2", "--", *command).stdout
    assert "sixdock merge" in script


def test_a_fit_can_be_rigid():
    succeed(*FIT, "--rigid", "-d", "fit")
    succeed(*POWERFIT, "--refine", "-d", "powerfit")
    assert results("fit") == results("powerfit")


def test_a_fit_writes_every_copy():
    atoms = sixdock.Structure("receptor.pdb").coordinates
    atoms = atoms - atoms.mean(axis=0) + (70, 0, 0)
    turned = [(atoms[:, 0] + 1j * atoms[:, 1]) * np.exp(2j * np.pi * i / 12) for i in range(12)]
    ring = [np.column_stack([one.real, one.imag, atoms[:, 2]]) for one in turned]
    sixdock.Map.simulated(np.vstack(ring), 8).write("ring.mrc")
    succeed("sixdock", "fit", "ring.mrc", "8", "receptor.pdb", "-d", "out")
    fits = [sixdock.Structure(path).coordinates for path in Path("out").glob("fit_*.pdb")]
    assert len(fits) == 12
    for copy in ring:
        assert min(np.abs(fit - copy).max() for fit in fits) < 1


@pytest.mark.parametrize("command", ["fit", "dock", "disvis", "powerfit", "screen", "assemble"])
def test_help_starts_with_the_common_flags(command):
    usage, _, rest = succeed("sixdock", command, "--help").stdout.partition("\n\n")
    assert "-" not in usage
    common = rest.partition("common options:\n")[2].partition("\n\n")[0]
    assert common.startswith("  -d DIR")
    assert common.count("\n  -") < 10
    assert rest.index("common options") < rest.index("--help")


@pytest.mark.parametrize(
    "words",
    [
        [*DISVIS, "--angle", "15"],
        [*POWERFIT, "--num=10", "--num=3"],  # The first is the default.
        [*FIT, "-c", "D", "--chain", "E"],
        ["sixdock", "screen", "--angle=60", "map.mrc", "8", "model.pdb", "--angle=36"],
        ["sixdock", "job", "slurm", "--cores", "1", "--cores", "2", "--", *DISVIS],
        ["sixdock", "job", "slurm", "--", *DOCK, "--angle", "20"],
    ],
)
def test_a_second_value_is_refused(words):
    assert "given twice" in fail(*words)


def test_the_same_value_twice_is_taken():
    succeed(*DISVIS, "--angle", "36.0")


@pytest.mark.parametrize("command", COMMANDS)
def test_advice_on_memory_names_only_flags_that_the_command_has(command):
    program = """
import sixdock_launch, sixdock._commands.arguments as arguments
show = arguments.Parser.print_help
def exhaust(parser):
    show(parser)
    raise MemoryError
arguments.Parser.print_help = exhaust
raise SystemExit(sixdock_launch.run_sixdock())
"""
    done = run(sys.executable, "-c", program, command, "--help")
    assert done.returncode == 1
    assert "out of memory" in done.stderr
    for flag in ("-p", "-vs", "-rr"):
        assert (flag in done.stderr) == (f"\n  {flag} " in done.stdout)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("output", [">/dev/full", ">&-"])
@pytest.mark.parametrize(
    "command",
    [
        "sixdock --help",
        "sixdock devices --json",
        "sixdock job slurm -- true",
        "sixdock links table.csv --receptor X=A --ligand Y=B",
        "powerfit-score map.mrc 8 model.pdb",
    ],
)
def test_a_result_that_cannot_be_printed_is_an_error(command, output):
    Path("table.csv").write_text("Protein1,Protein2,AbsPos1,AbsPos2\nX,Y,3,5\n")
    done = subprocess.run(["bash", "-c", f"{command} {output}"], capture_output=True, text=True)
    assert done.returncode == 1
    assert ": error: " in done.stderr.splitlines()[-1]
