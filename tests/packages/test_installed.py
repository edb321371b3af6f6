"""An installation in SIXDOCK_PREFIX, with the plug-ins in SIXDOCK_PLUGINS. `run` makes them."""

import os
import re
from pathlib import Path

import pytest

from commands import fail, results, run, succeed, table
from test_examples import (  # noqa: F401
    ran,
    test_dock_finds_the_false_link,
    test_fit_finds_all_five_subunits,
    test_the_readme_shows_what_the_commands_print,
)

ROOT = Path(__file__).parents[2]
PREFIX = Path(os.environ["SIXDOCK_PREFIX"])
PLUGINS = os.environ["SIXDOCK_PLUGINS"].split()
PACKAGE = next(PREFIX.glob("lib/python3*/site-packages/sixdock")).resolve()
WITHOUT_GPU = [Path(__file__).with_name("without-gpu"), PACKAGE]
DISVIS = ["disvis", "pentamer.pdb", "subunit_a.pdb", "links.txt", "-a", "36", "-vs", "2"]
POWERFIT = ["powerfit", "toxin.mrc", "8", "subunit_b.pdb", "-a", "36"]


@pytest.fixture(autouse=True, scope="session")
def _only_this_installation():
    os.environ["PATH"] = f"{PREFIX}/bin:/usr/bin:/bin"
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "SIXDOCK_PLUGIN_DIR", "OCL_ICD_VENDORS"):
        os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def _among_the_examples(ran, monkeypatch):  # noqa: F811
    monkeypatch.chdir(ran[0])


def assert_both_searches_agree_with_the_cpu(backend):
    for name in ("cpu", backend):
        assert f" on {name}" in succeed(*DISVIS, "--backend", name, "-d", f"{name}-links").stdout
        assert f" on {name}" in succeed(*POWERFIT, "--backend", name, "-d", f"{name}-fits").stdout
    assert results(f"{backend}-links") == results("cpu-links")
    best = table(f"{backend}-fits/solutions.out")[0]
    assert best == pytest.approx(table("cpu-fits/solutions.out")[0], abs=2e-3)


def test_the_package_is_the_installed_one():
    done = succeed("python3", "-c", "import sixdock; print(sixdock.__path__[0])")
    assert Path(done.stdout.strip()).resolve() == PACKAGE
    succeed("python3", "-m", "pip", "check")


def test_it_holds_its_plugins_and_not_the_cpp_library():
    assert {path.stem.split("_")[1] for path in PACKAGE.glob("libsixdock_*.so")} == set(PLUGINS)
    assert not list(PREFIX.rglob("libsixdock.a"))
    assert not list(PREFIX.rglob("sixdock.hpp"))


def test_the_python_calls_need_nothing_optional():
    calls = """
import sixdock
print(sixdock.interaction_space("pentamer.pdb", "subunit_a.pdb", "links.txt", voxel_size=2))
sixdock.fit("toxin.mrc", 8, "subunit_b.pdb", angle=15).write("called")
"""
    assert "32,069,677 complexes; the best 34" in succeed("python3", "-c", calls).stdout
    succeed(*POWERFIT[:4], "-a", "15", "-d", "commanded")
    assert table("called/solutions.out") == table("commanded/solutions.out")


def test_both_searches_write_their_reports():
    succeed(*POWERFIT, "--report", "-d", "reported")
    scripts = [path.read_text() for path in (ROOT / "python/sixdock/_report").glob("*.js")]
    assert scripts
    for folder in ("links", "reported"):
        page = Path(folder, "report.html").read_text()
        assert all(script in page for script in scripts)


def test_job_scripts_find_their_data():
    succeed("sixdock", "job", "jdl", "--image", "/cvmfs/image.tar", "-o", "job.jdl", "--", *DISVIS)
    assert "udocker" in Path("job.sh").read_text()


def test_fftw_works_or_says_how_to_get_it():
    if "fftw" in PLUGINS:
        assert_both_searches_agree_with_the_cpu("fftw")
    else:
        assert "build sixdock from source" in fail(*DISVIS, "--backend", "fftw")


def test_a_fit_on_pocl_is_right_or_refused():
    """PoCL 7.1, left to itself, miscompiles transforms of this size."""
    done = run(*POWERFIT, "--backend", "opencl", "-d", "unaided")
    if done.returncode != 0:
        assert "Fourier transform of 45 x 40 x 45 points is wrong" in done.stderr
        return
    succeed(*POWERFIT, "-d", "cpu-fits")
    best = table("unaided/solutions.out")[0]
    assert best == pytest.approx(table("cpu-fits/solutions.out")[0], abs=2e-3)


def test_both_searches_on_pocl(monkeypatch):
    if list(PREFIX.glob("conda-meta/pocl-*")):
        monkeypatch.setenv("POCL_WORK_GROUP_METHOD", "cbs")
    assert_both_searches_agree_with_the_cpu("opencl")


@pytest.mark.skipif("cuda" not in PLUGINS, reason="no cuda plug-in")
def test_cufft_comes_from_the_environment():
    found = re.search(
        r"libcufft\S+ => (\S+)", succeed("ldd", PACKAGE / "libsixdock_cuda.so").stdout
    )
    assert Path(found[1]).resolve().is_relative_to(PREFIX.resolve())
    # Only a plug-in that has loaded can miss the driver, or name its version.
    assert re.search(r"^cuda.*driver", succeed("sixdock", "devices").stdout, re.MULTILINE)


def test_without_any_gpu_library():
    for name in ("OpenCL.so.1", "cuda.so.1", "cufft.so.11", "cufft.so.12"):
        done = run(*WITHOUT_GPU, "python3", "-c", f"import ctypes; ctypes.CDLL('lib{name}')")
        assert f"lib{name}: cannot open shared object file: No such file" in done.stderr
    succeed(*WITHOUT_GPU, "python3", "-c", "import sixdock")

    devices = succeed(*WITHOUT_GPU, "sixdock", "devices").stdout
    assert "opencl: none: libOpenCL.so.1: cannot open shared object file" in devices
    assert ("cuda: none: libcufft.so" in devices) == ("cuda" in PLUGINS)
    for command in (DISVIS, POWERFIT):
        done = succeed(*WITHOUT_GPU, *command, "-g", "-d", "no-gpu")
        assert "NO USABLE GPU" in done.stderr
        assert " on cpu" in done.stdout
