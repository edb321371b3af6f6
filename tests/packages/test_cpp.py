"""examples/cpp and docs/cpp.md, against an installation of the build in SIXDOCK_BUILD."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

import prepare
from commands import results, run, succeed, table

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["SIXDOCK_BUILD"]).resolve()
INPUTS = ["pentamer.pdb", "subunit_a.pdb", "links.txt"]

# The manual's samples are one program.
MANUAL = """#include <cstdio>
#include <sixdock/sixdock.hpp>
int main() {
%s
}
"""
MANUAL_TARGET = """
add_executable(manual manual.cpp)
target_link_libraries(manual PRIVATE sixdock::sixdock)
"""


def samples(language):
    manual = (ROOT / "docs/cpp.md").read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the inputs and, under build/, the programs."""
    folder = tmp_path_factory.mktemp("cpp")
    succeed("cmake", "--install", BUILD, "--component", "cpp", "--prefix", folder / "first")
    (folder / "first").rename(folder / "moved here")

    project = shutil.copytree(ROOT / "examples/cpp", folder / "examples/cpp")
    (project / "manual.cpp").write_text(MANUAL % "".join(samples("cpp")))
    with (project / "CMakeLists.txt").open("a") as lists:
        lists.write(MANUAL_TARGET)
    prepare.prepare(folder)
    shutil.copy(ROOT / "examples/links.txt", folder)
    settings = {
        "PREFIX": str(folder / "moved here"),
        "CMAKE_GENERATOR": "Ninja",
        "CXXFLAGS": "-Wall -Wextra -Wno-missing-field-initializers -Werror",
    }
    done = run("bash", "-ec", "".join(samples("sh")), cwd=folder, env=settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, done.stdout


@pytest.fixture
def _there(built, monkeypatch):
    monkeypatch.chdir(built[0])


pytestmark = pytest.mark.usefixtures("_there")


def test_the_example_gives_what_disvis_gives(built):
    succeed("disvis", *INPUTS, "-a", "25", "-vs", "2", "-d", "command")
    ours = results("results")
    assert len(ours) == 4
    assert ours.items() <= results("command").items()
    printed = [float(count) for count in re.findall(r"(\d+) complexes meet", built[1])]
    written = [row[3] for row in table("command/accessible_complexes.out")]
    assert printed == pytest.approx(written, abs=1)  # One is rounded, and one rounded down.


def test_the_manual_prints_what_it_says():
    assert succeed("build/example/manual").stdout == "".join(samples("text"))
    succeed("powerfit", "toxin.mrc", "8", "subunit_b.pdb", "-a", "25", "-n", "5", "-d", "powerfit")
    assert table("fits/solutions.out") == table("powerfit/solutions.out")


def test_the_check_s_example_gives_what_the_command_gives():
    assert len((ROOT / "examples/cpp/check.cpp").read_text().splitlines()) < 30
    inputs = [ROOT / "examples/export.csv", "pentamer.pdb", ROOT / "examples/1tii.pdb.gz"]
    lines = succeed("build/example/check_models", *inputs).stdout.splitlines()
    succeed("sixdock", "check", *inputs, "-d", "checked")
    made = json.loads(Path("checked/sixdock-report.json").read_text())["assessment"]
    assert lines[:2] == [f"1. {inputs[2]}: 8 hold", "2. pentamer.pdb: 0 hold"]
    doubts = [one["text"] for one in made["doubts"]]
    assert lines[2:] == [f"{made['tone']}: {made['headline']}", *doubts]


def test_the_screen_s_example_gives_what_the_command_gives():
    assert len((ROOT / "examples/cpp/screen.cpp").read_text().splitlines()) < 30
    models = ["subunit_b.pdb", "pentamer.pdb", "links.txt.pdb"]
    said = succeed("build/example/screen_models", "toxin.mrc", "8", "screened", *models).stdout
    assert said == "sure: pentamer.pdb fits the map best\n"
    succeed("sixdock", "screen", "toxin.mrc", "8", *models[:2], "-d", "by-command")
    for name in ("matches.csv", "verdicts.csv"):
        assert Path("screened", name).read_text() == Path("by-command", name).read_text()


def test_a_program_finds_the_installed_plugins():
    succeed("build/example/count_complexes", *INPUTS, "on-fftw", "fftw")
    assert results("on-fftw") == results("results")

    plugin = next(Path("moved here").rglob("libsixdock_fftw.so"))
    plugin.unlink()
    done = run("build/example/count_complexes", *INPUTS, "on-fftw", "fftw")
    assert done.returncode == 1
    assert "there is no libsixdock_fftw.so" in done.stderr


def test_the_installation_names_neither_the_checkout_nor_its_first_place(built):
    files = list(Path("moved here").rglob("*.cmake"))
    assert len(files) == 4
    for path in files:
        assert str(ROOT) not in path.read_text()
        assert str(built[0]) not in path.read_text()


def test_the_library_leaves_gemmi_to_the_program():
    library = next(Path("moved here").rglob("libsixdock.a"))
    strong = re.findall(r" T (.*)", succeed("nm", "--demangle", library).stdout)
    assert any(name.startswith("sixdock::read_structure") for name in strong)
    assert not any(name.startswith("gemmi::") for name in strong)
