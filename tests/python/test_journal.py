"""What a screen keeps of its work, and which files it takes for models."""

import csv
import json
import shutil
import struct
import sys
from pathlib import Path

import pytest

import prepare
from commands import run, succeed
from sixdock._commands.cluster.journal import Journal

pytestmark = pytest.mark.usefixtures("folder")
SCREEN = ["sixdock", "screen", "map.mrc", "8", "-a", "63", "--log-level", "DEBUG"]
MODELS = ["ligand.pdb", "receptor.pdb"]
MATCH = "model.pdb"  # Without one, a screen tries the other hand too, and records that.


def recalled(done):
    return done.stdout.count("was fitted before")


def rows(path="screen.csv"):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def by_method(number, *words):
    script = f"""
from sixdock_launch import run_sixdock
from sixdock._commands.cluster import store
store.METHODS["screen"] = {number}
raise SystemExit(run_sixdock())
"""
    return succeed(sys.executable, "-c", script, *words[1:])


def write_stepped_ball(path):
    """Its values are whole numbers, so that its bytes are the same on every machine."""
    axis = range(-10, 10)
    values = [max(64 - x * x - y * y - 2 * z * z, 0) for z in axis for y in axis for x in axis]
    header = prepare.mrc_header((20, 20, 20), 2.0, [0, 0, 0])
    Path(path).write_bytes(header + struct.pack("<8000f", *values))


def test_no_changed_byte_of_a_record_gets_through():
    succeed(*SCREEN, MATCH)
    whole = Path("screen.journal").read_bytes()
    path, record = Path("screen.journal"), json.loads(whole)
    assert Journal(path, record["method"], print).known == {record["key"]}
    for place in range(1, len(whole)):
        changed = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        path.write_bytes(changed)
        assert not Journal(path, record["method"], lambda _: None).known


def test_a_damaged_record_is_fitted_again():
    succeed(*SCREEN, *MODELS)
    before = rows()
    journal = Path("screen.journal")
    journal.write_text(journal.read_text().replace('"data": "', '"data": "1', 1))
    done = succeed(*SCREEN, *MODELS)
    assert "damaged records" in done.stderr
    assert recalled(done) == 1
    assert rows() == before


def test_a_journal_of_the_first_release_is_whole_and_its_work_is_done_again():
    """Never remake that file."""
    write_stepped_ball("map.mrc")
    shutil.copy(Path(__file__).with_name("stored") / "screen-1.journal", "screen.journal")
    done = succeed(*SCREEN, *MODELS)
    assert "2 records by another method" in done.stdout
    assert recalled(done) == 0
    assert "damaged" not in done.stderr


def test_records_of_another_method_are_never_used():
    assert recalled(by_method(8, *SCREEN, MATCH)) == 0
    assert recalled(by_method(8, *SCREEN, MATCH)) == 1
    assert recalled(by_method(9, *SCREEN, MATCH)) == 0


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize("kind", ["memory", "device"])
def test_a_model_that_fails_for_no_fault_of_its_own_is_no_result(kind, threads):
    script = f"""
from sixdock_launch import run_sixdock
from sixdock import _core
from sixdock._api import screening
read = screening.Structure
def failing(source, **part):
    if "receptor" in source.__fspath__():
        error = _core.Error("there is none left")
        error.kind = "{kind}"
        raise error
    return read(source, **part)
screening.Structure = failing
raise SystemExit(run_sixdock())
"""
    succeed(*SCREEN, "model.pdb")
    before = Path("screen.csv").read_bytes()
    done = run(sys.executable, "-c", script, *SCREEN[1:], *MODELS, "-p", threads)
    assert done.returncode == 1
    assert "there is none left" in done.stderr
    assert "run the same command again" in done.stderr
    assert Path("screen.csv").read_bytes() == before
    assert recalled(succeed(*SCREEN, *MODELS, "--resume")) == 1
    assert [row["error"] for row in rows()] == ["", ""]


def test_a_bad_file_is_an_answer_and_is_read_again_by_the_next_run():
    Path("bad.pdb").write_text("not yet downloaded")
    succeed(*SCREEN, MATCH, "bad.pdb")
    assert len(Path("screen.journal").read_text().strip().splitlines()) == 1
    assert rows()[1]["error"]
    shutil.copy("receptor.pdb", "bad.pdb")
    succeed(*SCREEN, MATCH, "bad.pdb")
    assert [row["error"] for row in rows()] == ["", ""]


def test_a_file_that_is_no_journal_is_not_written_to():
    Path("screen.journal").write_text("my notes on the screen")
    succeed(*SCREEN, MATCH)
    assert Path("kept_screen.journal").read_text() == "my notes on the screen"
    assert recalled(succeed(*SCREEN, MATCH)) == 1


def test_a_journal_that_cannot_be_written_costs_no_results():
    Path("screen.journal").mkdir()
    assert "the journal lacks a part of the work" in succeed(*SCREEN, MODELS[0]).stderr
    assert len(rows()) == 1


def test_linked_folders_are_screened_once():
    for name, model in zip(("library", "store"), MODELS, strict=True):
        Path(name).mkdir()
        shutil.copy(model, name)
    Path("library/batch").symlink_to("../store")
    Path("store/back").symlink_to("../library")
    Path("library/unmounted").symlink_to("../nowhere")
    assert "left out: library/unmounted: it is a link" in succeed(*SCREEN, "library").stderr
    assert sorted(row["model"] for row in rows()) == [
        "library/batch/receptor.pdb",
        "library/ligand.pdb",
        "library/unmounted",
    ]


def test_fits_of_powerfit_are_screened_in_place_and_those_of_a_screen_are_not():
    succeed("powerfit", "map.mrc", "8", "ligand.pdb", "-a", "63", "-n", "1", "-d", "out")
    candidate = Path("out/fit_1.pdb").read_bytes()
    for _ in range(2):
        succeed(*SCREEN, "out", "-d", "out")
        (row,) = rows("out/screen.csv")
        assert row["model"] == "out/input_fit_1.pdb"
        assert Path("out/input_fit_1.pdb").read_bytes() == candidate
