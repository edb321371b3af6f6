"""What a screen keeps of its work, and which files it takes for models."""

import csv
import json
import shutil
import struct
import sys
from pathlib import Path

import pytest

import prepare
from commands import succeed

pytestmark = pytest.mark.usefixtures("folder")
SCREEN = ["sixdock", "screen", "map.mrc", "8", "-a", "63", "--log-level", "DEBUG"]
MODELS = ["ligand.pdb", "receptor.pdb"]


def recalled(done):
    return done.stdout.count("was fitted before")


def rows(path="screen.csv"):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def by_method(number, *words):
    script = f"""
from sixdock_launch import run_sixdock
from sixdock._commands.fitting import journal
journal.METHOD = {number}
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
    from sixdock._commands.fitting.journal import Journal

    succeed(*SCREEN, MODELS[0])
    whole = Path("screen.journal").read_bytes()
    key = json.loads(whole)["key"]
    assert Journal(Path(), print).get(key)
    for place in range(1, len(whole)):
        changed = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        Path("screen.journal").write_bytes(changed)
        journal = Journal(Path(), lambda _: None)
        # The last digit of a number may change without changing its value.
        assert not journal.get(key) or json.loads(changed) == json.loads(whole)


def test_a_damaged_record_is_fitted_again():
    succeed(*SCREEN, *MODELS)
    before = rows()
    journal = Path("screen.journal")
    journal.write_text(journal.read_text().replace('"fit": [', '"fit": [1', 1))
    done = succeed(*SCREEN, *MODELS)
    assert "damaged records" in done.stderr
    assert recalled(done) == 1
    assert rows() == before


def test_a_journal_of_the_first_release_counts_as_method_1():
    """Never remake that file."""
    write_stepped_ball("map.mrc")
    shutil.copy(Path(__file__).with_name("stored") / "screen-1.journal", "screen.journal")
    stored = [json.loads(line) for line in Path("screen.journal").read_text().splitlines()[1:]]
    done = by_method(1, *SCREEN, *MODELS)
    assert (recalled(done), done.stderr) == (2, "")
    assert {row["cc"] for row in rows()} == {f"{one['fit'][1]:.3f}" for one in stored}
    done = by_method(2, *SCREEN, *MODELS)
    assert "2 fits by another method" in done.stdout
    assert recalled(done) == 0
    assert recalled(by_method(2, *SCREEN, *MODELS)) == 2
    assert recalled(by_method(3, *SCREEN, *MODELS)) == 0


def test_a_file_that_is_no_journal_is_not_written_to():
    Path("screen.journal").write_text("my notes on the screen")
    succeed(*SCREEN, MODELS[0])
    assert Path("kept_screen.journal").read_text() == "my notes on the screen"
    assert recalled(succeed(*SCREEN, MODELS[0])) == 1


def test_a_journal_that_cannot_be_written_costs_no_results():
    Path("screen.journal").mkdir()
    assert "the journal lacks this fit" in succeed(*SCREEN, MODELS[0]).stderr
    assert len(rows()) == 1


def test_linked_folders_are_screened_once():
    for name, model in zip(("library", "store"), MODELS, strict=True):
        Path(name).mkdir()
        shutil.copy(model, name)
    Path("library/batch").symlink_to("../store")
    Path("store/back").symlink_to("../library")
    Path("library/unmounted").symlink_to("../nowhere")
    assert "library/unmounted is left out" in succeed(*SCREEN, "library").stderr
    assert sorted(row["model"] for row in rows()) == [
        "library/batch/receptor.pdb",
        "library/ligand.pdb",
    ]


def test_fits_of_powerfit_are_screened_in_place_and_those_of_a_screen_are_not():
    succeed("powerfit", "map.mrc", "8", "ligand.pdb", "-a", "63", "-n", "1", "-d", "out")
    candidate = Path("out/fit_1.pdb").read_bytes()
    for _ in range(2):
        succeed(*SCREEN, "out", "-d", "out")
        (row,) = rows("out/screen.csv")
        assert row["model"] == "out/input_fit_1.pdb"
        assert Path("out/input_fit_1.pdb").read_bytes() == candidate
