"""Which files a screen takes from folders, tars and lists, and how it names the rest."""

import csv
import shutil
import tarfile
from pathlib import Path

import pytest

import sixdock
from commands import fail, succeed
from sixdock._api.library import MOST_BYTES
from sixdock._commands.fitting.model_lists import listed

pytestmark = pytest.mark.usefixtures("folder")
SCREEN = ["sixdock", "screen", "map.mrc", "8", "-a", "63"]


def errors():
    with Path("screen.csv").open(newline="") as file:
        return {row["model"]: row["error"] for row in csv.DictReader(file)}


@pytest.mark.parametrize("place", ["library", "library.tar"])
def test_every_name_is_screened_left_out_or_passed_over(place):
    Path("library/.cache").mkdir(parents=True)
    fitted = ["model.pdb", "model.cif", "AF-X-F1.pdb"]
    left_out = ["more.zip", "more.tar.gz", "one.pdb.bz2", "one.bcif"]
    passed_over = ["AF-X-F1.cif", "AF-X-F1.bcif", "scores.json", "._model.pdb"]
    for name in [*fitted, *left_out, *passed_over, ".cache/a.pdb"]:
        shutil.copy("ligand.pdb", f"library/{name}")
    sixdock.Structure("receptor.pdb").write("other.cif")
    shutil.copy("other.cif", "library/model.cif")
    with tarfile.open("library.tar", "w") as tar:
        tar.add("library", ".")
    done = succeed(*SCREEN, place)
    found = {name.removeprefix(f"{place}/"): error for name, error in errors().items()}
    assert {name for name in found if not found[name]} == set(fitted)
    assert {name for name in found if found[name]} == set(left_out)
    assert "Passed over 5 names" in done.stdout
    for name in [*passed_over, ".cache"]:
        assert f"Passed over {place}/{name}" in Path("screen.log").read_text()


def test_a_tar_in_a_folder_is_screened():
    Path("library").mkdir()
    with tarfile.open("library/proteome.tar", "w") as tar:
        tar.add("ligand.pdb")
    succeed(*SCREEN, "library")
    assert errors() == {"library/proteome.tar/ligand.pdb": ""}
    found = sixdock.screen("map.mrc", 8, "library", angle=63)
    assert found.names == ["library/proteome.tar/ligand.pdb"]


def test_a_member_past_the_limit_is_left_out_by_name():
    with tarfile.open("first.tar", "w") as tar:
        tar.add("ligand.pdb")
        end = tar.offset
    huge = tarfile.TarInfo("huge.cif")
    huge.size = MOST_BYTES + 1
    with Path("all.tar").open("wb") as file:
        file.write(Path("first.tar").read_bytes()[:end] + huge.tobuf())
        file.truncate(file.tell() + huge.size + 2048)  # A hole, which takes no room.
    succeed(*SCREEN, "all.tar")
    assert not errors()["all.tar/ligand.pdb"]
    assert "up to 1 GB" in errors()["all.tar/huge.cif"]


def test_files_that_cannot_be_read_do_not_make_a_library_large():
    alone = sixdock.screen("map.mrc", 8, ["ligand.pdb"], angle=63)
    among = sixdock.screen("map.mrc", 8, ["ligand.pdb", *(f"{i}.pdb" for i in range(20))], angle=63)
    assert among.to_dataframe().equals(alone.to_dataframe())


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffmy/a b.pdb\r\nmy/c.pdb\r\n",
        "my/a b.pdb\rmy/c.pdb",
        '"my/a b.pdb"\n  "my/c.pdb"  \n',
        "'my/a b.pdb' my/c.pdb  # both\n",
        "My models\n\nmodel,note\nmy/a b.pdb,best\n,\nmy/c.pdb,\n",
        'rank;model\n1;"my/a b.pdb"\n2;my/c.pdb\n',
        "my/a b.pdb\t0.9\nmy/c.pdb\t0.8\n",
        "my\\a b.pdb\n.\\my\\c.pdb\n",
        "*** models ***\nmy/*.pdb\n",
    ],
)
def test_a_list_is_read_however_it_was_saved(text):
    Path("my").mkdir()
    wanted = [Path("my/a b.pdb"), Path("my/c.pdb")]
    for path in wanted:
        path.touch()
    Path("list.txt").write_bytes(text.encode())
    assert listed(Path("list.txt")) == wanted


def test_a_listed_model_that_is_missing_is_not_taken_for_another():
    Path("models.CSV").write_text("old ligand.pdb\nligand.pdb\nP12345\n")
    succeed(*SCREEN, "models.CSV")
    assert {name for name, error in errors().items() if error} == {"old ligand.pdb", "P12345"}
    Path("models.CSV").write_text("ligand.pdb\n", encoding="utf-16")
    assert "not UTF-8" in fail(*SCREEN, "models.CSV")
