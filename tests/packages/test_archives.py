"""What the sdist and the wheel in SIXDOCK_DIST hold. `run wheel` makes them."""

import os
import re
import tarfile
import zipfile
from pathlib import Path

from commands import succeed

ROOT = Path(__file__).parents[2]
[SDIST] = Path(os.environ["SIXDOCK_DIST"]).glob("*.tar.gz")
[WHEEL] = Path(os.environ["SIXDOCK_DIST"]).glob("*manylinux*.whl")


def tracked():
    return set(succeed("git", "ls-files", cwd=ROOT).stdout.splitlines())


def test_the_sdist_holds_the_repository_and_no_more():
    with tarfile.open(SDIST) as sdist:
        held = {name.split("/", 1)[1] for name in sdist.getnames()}
    assert held == {name for name in tracked() if not name.startswith(".")} | {"PKG-INFO"}


def test_the_wheel_holds_the_package_two_plugins_and_the_licences():
    with zipfile.ZipFile(WHEEL) as wheel:
        names = [name for name in wheel.namelist() if not name.endswith("/")]
    held = {re.sub(r"\.cpython-.*\.so", ".so", name) for name in names if ".dist-info/" not in name}
    built = ("_core.so", "_core.pyi", "libsixdock_cuda.so", "libsixdock_opencl.so", "grid-job.sh")
    sources = {
        name.removeprefix("python/") for name in tracked() if name.startswith("python/sixdock")
    }
    assert held == sources | {f"sixdock/{name}" for name in built}

    licences = {name.split("/licenses/", 1)[1] for name in names if "-info/licenses/" in name}
    assert licences == {"LICENSE"} | {n for n in tracked() if n.startswith("packaging/licenses/")}


def test_the_wheel_holds_code_for_every_gpu_from_the_p100_on(tmp_path):
    with zipfile.ZipFile(WHEEL) as wheel:
        plugin = wheel.extract("sixdock/libsixdock_cuda.so", tmp_path)
    cuobjdump = Path(os.environ["CUDACXX"]).with_name("cuobjdump")
    held = set(re.findall(r"sm_(\d+)", succeed(cuobjdump, "--list-elf", plugin).stdout))
    assert held >= {"60", "70", "80", "90"}
    # For GPUs that are newer than the toolkit.
    assert ".ptx" in succeed(cuobjdump, "--list-ptx", plugin).stdout


def test_the_wheel_looks_for_no_library_in_a_folder_of_the_build_machine(tmp_path):
    with zipfile.ZipFile(WHEEL) as wheel:
        wheel.extractall(tmp_path)
    sections = succeed("readelf", "--dynamic", *tmp_path.glob("sixdock/*.so")).stdout
    folders = ":".join(re.findall(r"PATH\).*\[(.*)\]", sections)).split(":")
    assert all(folder.startswith("$ORIGIN/") for folder in folders), folders
