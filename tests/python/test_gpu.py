"""-g, --device, --batch-size, `sixdock devices` and `sixdock selftest`.

Without a GPU, OpenCL runs on PoCL, and CUDA on the stand-in of tests/cpp/gpu.
"""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from commands import (
    DISVIS,
    POWERFIT,
    both_commands,
    fail,
    results,
    run,
    succeed,
    table,
    usage,
    without_doubts,
)
from test_mpi import MPIRUN, needs_mpi

pytestmark = pytest.mark.usefixtures("folder")

NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": "/nonexistent"}


@pytest.fixture(scope="module")
def opencl_device():
    found = re.search(r"^opencl (\d+:\d+): ", succeed("sixdock", "devices").stdout, re.MULTILINE)
    if not found:
        pytest.skip("no OpenCL device")
    return found[1]


@pytest.fixture(scope="module")
def stand_in():
    found = Path(__file__).parents[2].glob("build/*/stand-in/libsixdock_cuda.so")
    # A plain Python cannot load what was built with a sanitizer.
    built = [one for one in found if not re.search(rb"lib[at]san\.so", one.read_bytes())]
    if not built:
        pytest.skip("the stand-in for CUDA is not built")
    return {"SIXDOCK_PLUGIN_DIR": str(max(built, key=os.path.getmtime).parent)}


def assert_same_as_cpu(command, folder):
    succeed(*command, "-d", "cpu")
    if command is DISVIS:
        assert results(folder) == results("cpu")
    else:
        best = table(f"{folder}/solutions.out")[0]
        assert best == pytest.approx(table("cpu/solutions.out")[0], abs=2e-3)


@both_commands
def test_a_bare_g_without_a_gpu_warns_and_runs_on_the_cpu(command):
    done = succeed(*command, "-g", "-d", "out", env=NO_GPU)
    assert "NO USABLE GPU" in done.stderr
    assert "cuda" in done.stderr
    assert "opencl" in done.stderr
    assert " on cpu" in done.stdout
    assert "NO USABLE GPU" in Path(f"out/{command[0]}.log").read_text()
    assert_same_as_cpu(command, "out")


def test_a_bare_g_does_not_take_a_cpu_for_a_gpu(opencl_device):
    if "(GPU, " in succeed("sixdock", "devices").stdout:
        pytest.skip("this machine has a GPU")
    assert f"it has no GPU (it has device {opencl_device}" in succeed(*DISVIS, "-g").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([*DISVIS, "--backend", "cuda"], "the cuda back end is not available: "),
        ([*DISVIS, "-g", "--backend", "opencl"], "the opencl back end is not available: "),
        ([*DISVIS, "-g", "--device", "0"], "the cuda back end is not available: "),
        ([*POWERFIT, "-g", "cuda:1"], "the cuda back end is not available: "),
        ([*POWERFIT, "-g", "0:0"], "the opencl back end is not available: "),
        ([*DISVIS, "-g", "--backend", "fftw"], "for cuda and opencl"),
        ([*DISVIS, "--device", "0,1:0"], "device 1:0 is one of opencl"),
        ([*DISVIS, "--device", "first"], "'first' is no device"),
        ([*DISVIS, "--batch-size", "-1"], "--batch-size"),
        (["powerfit", "-g", *POWERFIT[1:]], "a bare -g goes after the files"),
        (["sixdock", "selftest"], "no device to test"),
        (["sixdock", "selftest", "--device", "0"], "1 of 1 failed"),
    ],
)
def test_what_was_named_and_is_missing_is_an_error(words, cause):
    assert cause in fail(*words, env=NO_GPU)


def test_devices_says_why_there_is_none():
    lines = succeed("sixdock", "devices", env=NO_GPU).stdout.splitlines()
    assert lines[0].startswith("cpu (")
    assert re.match(r"cuda: none: \w.{20}", lines[-2])
    assert re.match(r"opencl: none: \w.{20}", lines[-1])


def test_an_opencl_device_gives_what_the_cpu_gives(opencl_device):
    done = succeed(*DISVIS, "--device", opencl_device, "-d", "out")
    assert f"on opencl (device {opencl_device}, " in done.stdout
    assert_same_as_cpu(DISVIS, "out")


@needs_mpi
def test_the_ranks_of_a_node_share_its_devices_out():
    env = {"POCL_DEVICES": "pthread pthread"}
    if "opencl 0:1: pthread" not in succeed("sixdock", "devices", env=env).stdout:
        pytest.skip("OpenCL is not PoCL")
    succeed(*MPIRUN, "-n", "2", *DISVIS, "--mpi", "--backend", "opencl", "-d", "out", env=env)
    used = str(usage("out/disvis.log"))
    assert used.count("device 0:0") == used.count("device 0:1") == 1
    assert_same_as_cpu(DISVIS, "out")


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (DISVIS, ["--device", "0"]),
        (DISVIS, ["--backend", "cuda", "--batch-size", "0"]),
        (POWERFIT, ["-g", "cuda:0", "--batch-size", "50"]),
    ],
)
def test_cuda_gives_what_the_cpu_gives(stand_in, command, flags):
    done = succeed(*command, *flags, "-d", "out", env=stand_in)
    assert "on cuda (device 0, Stand-in)\n" in done.stdout
    assert not without_doubts(done.stderr)
    assert_same_as_cpu(command, "out")


@both_commands
def test_a_bare_g_takes_the_gpu_only_for_a_large_scan(stand_in, command):
    done = succeed(*command, "-g", "-d", "out", env=stand_in)
    assert "on cpu (too little work for a GPU)" in done.stdout
    assert not without_doubts(done.stderr)
    assert_same_as_cpu(command, "out")
    done = succeed(*command, "-g", "-a", "2.5", "--shard", "0/5000", "-d", "part", env=stand_in)
    assert "on cuda (device 0, Stand-in)\n" in done.stdout


# Runs a command with clocks that advance by a set step whenever they are read: one for the scan,
# and one for the trial on the CPU.
WITH_CLOCKS = """
import itertools, sys, time, types
import sixdock_launch
from sixdock._commands import backend, run

for module in run, backend:
    ticks = itertools.count(0, float(sys.argv.pop(1)))
    module.time = types.SimpleNamespace(**vars(time) | {"perf_counter": ticks.__next__})
sys.exit(getattr(sixdock_launch, f"run_{sys.argv.pop(1)}")())
"""


@both_commands
@pytest.mark.parametrize(
    ("flags", "scan_step", "trial_step", "is_advised"),
    [
        (["--backend", "cuda"], "1000", "1", True),
        (["--backend", "cuda"], "1000", "1e9", False),
        (["--backend", "cuda"], "0", "0", False),
        (["-g"], "1000", "1", False),
        ([], "1000", "1", False),
    ],
    ids=["slow GPU", "slower CPU", "short scan", "GPU not used", "no GPU"],
)
def test_g_says_when_the_cpu_would_be_faster(
    stand_in, command, flags, scan_step, trial_step, is_advised
):
    words = [scan_step, trial_step, *command, *flags, "-p", "2", "-d", "out"]
    done = succeed(sys.executable, "-c", WITH_CLOCKS, *words, env=stand_in)
    # Nine orbits are five rounds for two threads.
    advice = "The CPU would be faster than this GPU: about 5 s with 2 threads, against "
    assert done.stdout.count("would be faster") == done.stdout.count(advice) == is_advised
    assert_same_as_cpu(command, "out")


def test_a_device_is_listed_and_tested(stand_in):
    env = NO_GPU | stand_in
    assert "cuda 0: Stand-in (GPU, NVIDIA), 8.0 GiB" in run("sixdock", "devices", env=env).stdout
    assert "cuda 0: agrees with the CPU" in succeed("sixdock", "selftest", env=env).stdout
    assert "no device '1' (it has device 0, Stand-in)" in fail(*DISVIS, "--device", "1", env=env)


def test_devices_as_json(opencl_device):
    listed = json.loads(succeed("sixdock", "devices", "--json").stdout)
    (device,) = (one for one in listed if one["id"] == opencl_device)
    assert device["backend"] == "opencl"
    assert device["model"] in succeed("sixdock", "devices").stdout
    assert all(device[key] for key in ("vendor", "type", "memory_mb", "clock_mhz", "driver"))
    done = succeed("sixdock", "devices", "--json", env=NO_GPU)
    assert json.loads(done.stdout) == []
    assert "opencl: none" in done.stderr
