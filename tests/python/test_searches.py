import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import sixdock
from commands import (
    DISVIS,
    MANY_FITS,
    POWERFIT,
    both_commands,
    contents,
    fail,
    results,
    succeed,
    table,
    without_doubts,
)

pytestmark = pytest.mark.usefixtures("folder")


def test_disvis_writes_its_files_and_a_summary():
    done = succeed(*DISVIS, "-d", "new/out")
    assert set(contents("new/out")) == {
        ".sixdock.files",
        "accessible_complexes.out",
        "accessible_interaction_space.mrc",
        "args.json",
        "disvis.log",
        "report.html",
        "sixdock-report.json",
        "violations.out",
        "z-score.out",
    }
    counts = table("new/out/accessible_complexes.out")
    assert counts[2][3] > 0
    assert f"{counts[0][3]:,.0f} complexes" in done.stdout
    assert f"{counts[2][3]:,.0f} meet at least 2 of 2" in done.stdout
    assert json.loads(Path("new/out/args.json").read_text())["voxelspacing"] == 2
    log = Path("new/out/disvis.log").read_text()
    assert " ".join(DISVIS) in log
    assert "GLU" in log


def test_powerfit_writes_its_files_and_a_summary():
    done = succeed(*POWERFIT, "-n", "1", "-d", "out")
    names = {"fit_1.pdb", "lcc.mrc", "powerfit.log", "solutions.out", "view.cxc"}
    assert set(contents("out")) == names | {"sixdock-report.json", ".sixdock.files"}
    best = table("out/solutions.out")[0]
    assert best[7:] == [1, 0, 0, 0, 1, 0, 0, 0, 1]  # The map was made from the model as it stands.
    assert f"     1   {best[1]:.3f}" in done.stdout


def test_fits_of_an_earlier_run_do_not_pass_for_new_ones():
    succeed(*MANY_FITS, "-n", "2", "-d", "out")
    Path("out/fit_2_refined.pdb").write_text("the user's own")
    succeed(*POWERFIT, "-n", "1", "-d", "out")
    assert {path.name for path in Path("out").glob("fit_*")} == {"fit_1.pdb", "fit_2_refined.pdb"}
    assert Path("out/old_fit_2.pdb").exists()


@both_commands
def test_threads_do_not_show_in_the_results(command):
    succeed(*command, "-p", "1", "-d", "one")
    succeed(*command, "-p", "2", "-d", "two")
    assert len(results("one")) >= 3
    assert results("one") == results("two")


@pytest.mark.parametrize(
    ("command", "flag_sets"),
    [
        (DISVIS, ["-a 63", "-vs 3", "-ir 2", "-cv 100", "-iv 500"]),
        (POWERFIT, ["-a 63", "-nl", "-ncw", "--legacy-weights", "-rr 1", "-nt", "-tc 40", "-c D"]),
        (POWERFIT, ["--voxel-size 2.1"]),
    ],
)
def test_each_flag_reaches_the_search(command, flag_sets):
    seen = []
    for number, flags in enumerate(["", *flag_sets]):
        succeed(*command, *flags.split(), "-d", str(number))
        assert results(str(number)) not in seen, flags
        seen.append(results(str(number)))


@pytest.mark.parametrize("flags", ["-l -cw", "--laplace --core-weighted", "-rr 1 -nr"])
def test_powerfit_flags_that_restate_the_defaults(flags):
    succeed(*POWERFIT, "-d", "plain")
    succeed(*POWERFIT, *flags.split(), "--no-report", "-d", "flagged")
    assert results("plain") == results("flagged")


def test_a_typed_backslash_t_is_a_tab():
    succeed(*DISVIS, "--delimiter", "\\t")
    assert Path("violations.out").read_text().startswith("consistent_restraints\t1\t2\n")
    succeed(*POWERFIT, "--delimiter", ",")
    assert Path("solutions.out").read_text().startswith("rank,cc,Fish-z,rel-z,x,")


def test_skip_missing_warns_and_goes_on():
    with Path("links.txt").open("a") as links:
        links.write("E 999 CA C 213 CA 0 23\n")
    done = succeed(*DISVIS, "--skip-missing")
    assert "999" in done.stderr
    assert len(table("accessible_complexes.out")) == 3


def test_log_level_governs_the_terminal_alone():
    assert succeed(*DISVIS, "--log-level", "warning").stdout == ""
    assert "complexes" in Path("disvis.log").read_text()
    assert "GLU" not in succeed(*DISVIS).stdout
    assert "GLU" in succeed(*DISVIS, "--log-level", "DEBUG").stdout


@both_commands
@pytest.mark.parametrize("name", ["données 蛋白".encode(), b"latin-1 \xe9"])
@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_any_path_in_any_locale(command, name, locale):
    succeed(*command, "-d", "plain")
    odd = Path(os.fsdecode(name))
    odd.mkdir()
    words = [Path(word).rename(odd / word) if "." in word else word for word in command]
    env = {"LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    succeed(*words, "-d", odd / "out", "--log-level", "DEBUG", env=env)
    assert results(odd / "out") == results("plain")


def test_a_closed_pipe_loses_no_results():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(DISVIS, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, without_doubts(done.stderr.decode())) == (0, "")
    assert Path("accessible_complexes.out").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_or_error_loses_no_results():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*DISVIS, "-d", "one"], stdout=full, stderr=subprocess.PIPE)
        assert done.returncode == 0
        assert b"cannot write to standard output: No space left" in done.stderr
        words = [*DISVIS, "-d", "both", "--progressbar"]
        assert subprocess.run(words, stdout=full, stderr=full).returncode == 0
    assert "accessible_complexes.out" in results("one")
    assert results("both") == results("one")


@both_commands
def test_version_and_help(command):
    assert sixdock.__version__ == version("sixdock")
    assert succeed(command[0], "--version").stdout.split()[-1] == sixdock.__version__
    assert "--backend" in succeed(command[0], "--help").stdout


@both_commands
def test_a_run_imports_only_the_standard_library(command):
    script = f"""
import sys
before = set(sys.modules)
from sixdock_launch import run_{command[0]} as main
assert main() == 0
loaded = {{name.partition(".")[0] for name in set(sys.modules) - before}}
print(*loaded - sys.stdlib_module_names - {{"sixdock_launch"}})
"""
    assert succeed(sys.executable, "-c", script, *command[1:]).stdout.endswith("\nsixdock\n")


def test_sixdock_hands_on_to_its_sub_commands():
    succeed(*DISVIS, "-d", "direct")
    succeed("sixdock", *DISVIS, "-d", "through")
    assert results("direct") == results("through")
    assert "powerfit" in succeed("sixdock", "--help").stdout
    assert "invalid choice: 'fold'" in fail("sixdock", "fold")
    assert "required: COMMAND" in fail("sixdock")
