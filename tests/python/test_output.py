"""What a run's files do to those that are already there."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import sixdock
from commands import (
    MANY_FITS,
    POWERFIT,
    both_commands,
    contents,
    fail,
    results,
    run,
    started,
    succeed,
)
from sixdock._api import output

pytestmark = pytest.mark.usefixtures("folder")


def test_an_input_with_the_name_of_a_result_is_kept():
    model = Path("model.pdb").read_bytes()
    Path("fit_1.pdb").write_bytes(model)
    Path("input_fit_1.pdb").write_text("earlier")
    done = succeed("powerfit", "map.mrc", "8", "fit_1.pdb", "-a", "63")
    assert "input_2_fit_1.pdb" in done.stderr
    assert Path("input_2_fit_1.pdb").read_bytes() == model
    assert Path("input_fit_1.pdb").read_text() == "earlier"
    assert Path("fit_1.pdb").read_bytes() != model


def test_an_input_is_not_set_aside_as_outdated():
    Path("model.pdb").rename("fit_99.pdb")
    succeed("powerfit", "map.mrc", "8", "fit_99.pdb", "-a", "63")
    assert Path("fit_99.pdb").exists()


def test_one_file_is_written_through_a_link_or_a_pipe():
    score = ["powerfit-score", "map.mrc", "8", "model.pdb"]
    table = succeed(*score).stdout
    Path("link").symlink_to("scores.out")
    succeed(*score, "--out", "link")
    assert Path("link").is_symlink()
    assert Path("scores.out").read_text() == table
    Path("pipe").symlink_to("/proc/self/fd/1")
    assert succeed(*score, "--out", "pipe").stdout == table


@both_commands
def test_a_bad_delimiter_is_refused_before_any_input_is_read(command):
    Path(command[1]).unlink()
    assert "--delimiter" in fail(*command, "--delimiter=-")


def test_only_unchanged_results_are_replaced_or_renamed():
    succeed(*MANY_FITS, "-n", "4", "-d", "out")
    first = contents("out")
    # The edits leave the sizes as they were.
    edited = {name: first[name][:-2] + b"!\n" for name in ("fit_1.pdb", "fit_3.pdb", "view.cxc")}
    for name, data in (edited | {"old_fit_4.pdb": b"mine", "kept_view.cxc": b"mine"}).items():
        Path("out", name).write_bytes(data)
    done = succeed(*POWERFIT, "-n", "1", "-d", "out")
    assert "fit_1.pdb is now kept_fit_1.pdb" in done.stderr
    assert "left as they are: fit_3.pdb" in done.stdout
    assert {name: data for name, data in contents("out").items() if name not in first} == {
        "kept_fit_1.pdb": edited["fit_1.pdb"],
        "kept_2_view.cxc": edited["view.cxc"],
        "kept_view.cxc": b"mine",
        "old_fit_2.pdb": first["fit_2.pdb"],
        "old_fit_4.pdb": b"mine",
        "old_2_fit_4.pdb": first["fit_4.pdb"],
    }
    assert Path("out/fit_3.pdb").read_bytes() == edited["fit_3.pdb"]


def test_a_folder_without_a_list_loses_nothing():
    """As the first release left them."""
    succeed(*MANY_FITS, "-n", "3", "-d", "out")
    Path("out/.sixdock.files").unlink()
    Path("out/.sixdock-a1b2c3d4").mkdir()
    before = contents("out")
    assert ".sixdock-a1b2c3d4" in succeed(*POWERFIT, "-nl", "-n", "1", "-d", "out").stdout
    assert set(before.values()) <= set(contents("out").values())


def test_the_list_depends_on_nothing_but_the_files():
    fits = sixdock.fit("map.mrc", 8, "model.pdb", angle=63)
    for folder in ("one", "two", "two"):
        fits.write(folder)
    assert contents("one") == contents("two")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("powerfit-score map.mrc 8 model.pdb --out model.pdb", "model.pdb"),
        ("em2em map.mrc map.mrc -r 3", "map.mrc"),
        ("sixdock job slurm -o links.txt -- disvis receptor.pdb ligand.pdb links.txt", "links.txt"),
    ],
)
def test_a_tool_keeps_its_input_even_if_that_is_an_earlier_result(line, name):
    before = Path(name).read_bytes()
    with output.staged_file(Path(name)) as file:
        file.write_bytes(before)
    succeed(*line.split())
    assert Path(f"input_{name}").read_bytes() == before


def test_the_view_follows_a_map_that_gave_up_its_name():
    Path("map.mrc").rename("lcc.mrc")
    fits = sixdock.fit("lcc.mrc", 8, "model.pdb", angle=63)
    for _ in range(2):
        fits.write(".")
        assert '/input_lcc.mrc"' in Path("view.cxc").read_text().splitlines()[0]


def test_a_second_writer_waits_for_the_first():
    with ExitStack() as second:
        with output.writing(Path("out")) as files:
            files.add_text("solutions.out", b"the first run's")
            process = second.enter_context(started(*POWERFIT, "-d", "out"))
            assert any(line.startswith(b"Waiting for another run") for line in process.stdout)
            assert (files.stage / "solutions.out").exists()
        assert process.wait() == 0
    succeed(*POWERFIT, "-d", "plain")
    assert results("out") == results("plain")


def test_threads_take_turns():
    def write(number):
        with output.writing(Path("out")) as files:
            assert len({path.read_bytes() for path in Path("out").glob("[ab]")}) <= 1
            files.add_text("a", b"%d" % number)
            files.add_text("b", b"%d" % number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(200)))
    assert set(contents("out")) == {"a", "b", ".sixdock.files"}


def test_a_child_that_is_forked_during_a_write_can_write_even_if_its_parent_is_killed():
    script = """
import os, pathlib, signal, threading
from sixdock._api import output
inside = threading.Event()
def write():
    with output.writing(pathlib.Path("out")), output._last_steps:
        inside.set()
        threading.Event().wait()
threading.Thread(target=write).start()
inside.wait()
if os.fork():
    os.kill(os.getpid(), signal.SIGKILL)
signal.alarm(60)
with output.staged_file(pathlib.Path("out/child")) as file:
    file.write_text("written")
"""
    run(sys.executable, "-c", script)  # It returns when the child too has closed its output.
    assert set(contents("out")) == {"child", ".sixdock.files"}
