"""An input that changes or goes away during a run gives the right result or a refusal."""

import gzip
import hashlib
import shutil
import sys
from pathlib import Path

import pytest

import prepare
import sixdock
from commands import DISVIS, POWERFIT, results, run, succeed
from sixdock._api.inputs import Inputs

pytestmark = pytest.mark.usefixtures("folder")
SCREEN = ["sixdock", "screen", "map.mrc", "8", "ligand.pdb", "receptor.pdb", "-a", "63"]
OTHER_LINKS = "Path('links.txt').write_text('E 22 CA C 213 CA 0 40')"


def meddled(change, moment, *words):
    """Runs `change` as the command comes to that method of its host."""
    script = f"""
from pathlib import Path
import sixdock_launch
from sixdock._commands.command_host import CommandHost
from sixdock._commands.run import Run
from sixdock._commands.cluster.journal import Journal
original = {moment}
def changed(*arguments):
    {change}
    return original(*arguments)
{moment} = changed
raise SystemExit(sixdock_launch.run_{words[0]}())
"""
    return run(sys.executable, "-c", script, *words[1:])


@pytest.mark.parametrize(
    ("command", "change"), [(DISVIS, OTHER_LINKS), (POWERFIT, "Path('map.mrc').unlink()")]
)
def test_a_shard_stands_for_the_bytes_that_it_read(command, change):
    succeed(*command, "-d", "plain")
    succeed(*command, "--shard", "1/2", "-d", "shards")
    assert meddled(change, "Run.scan", *command, "--shard", "0/2", "-d", "shards").returncode == 0
    succeed("sixdock", "merge", "shards", "-d", "merged")
    shutil.rmtree("merged/inputs")
    assert results("merged") == results("plain")


def test_a_merge_refuses_an_input_that_changes_after_it_was_found():
    succeed(*DISVIS, "--shard", "0/1", "-d", "shards")
    done = meddled(OTHER_LINKS, "Run.perform", "sixdock", "merge", "shards", "-d", "merged")
    assert done.returncode == 1
    assert "links.txt changed while it was in use" in done.stderr


def test_the_journal_has_the_key_of_the_map_that_was_read():
    prepare.write_simulated_map(Path("new.mrc"), prepare.read_atoms("DE"))
    change = "Path('new.mrc').replace('map.mrc')"
    assert meddled(change, "Run.store", *SCREEN, "-d", "out").returncode == 0
    succeed(*SCREEN, "-d", "out")
    succeed(*SCREEN, "-d", "fresh")
    assert Path("out/screen.csv").read_text() == Path("fresh/screen.csv").read_text()


@pytest.mark.parametrize("change", ["unlink(True)", "write_text(Path('model.pdb').read_text())"])
def test_a_model_that_changes_after_its_fit_costs_only_its_own_file(change):
    succeed(*SCREEN, "-d", "plain")
    done = meddled(f"Path('ligand.pdb').{change}", "Journal.add", *SCREEN, "-p", "1", "-d", "out")
    assert done.returncode == 0
    assert "ligand.pdb has changed or gone" in done.stderr
    assert Path("out/screen.csv").read_text() == Path("plain/screen.csv").read_text()
    (fit,) = Path("out").glob("fit_*")
    assert fit.read_bytes() == Path("plain", fit.name).read_bytes()


def test_a_file_that_is_written_to_while_it_is_read_is_refused():
    with (
        pytest.raises(sixdock.Error, match="changed while it was being read"),
        Inputs().reading(Path("links.txt")),
    ):
        Path("links.txt").write_text("saved anew")


def test_the_hash_is_of_the_whole_file_as_it_lies_on_disk():
    atoms = Path("ligand.pdb").read_text()
    models = "".join(f"MODEL {n:8}\n{atoms}ENDMDL\n" for n in range(1, 200))
    Path("ligand.pdb").write_bytes(gzip.compress(models.encode(), compresslevel=0))
    succeed(*DISVIS, "--shard", "0/1")
    packed = Path("ligand.pdb").read_bytes()
    shard = Path("disvis-0-of-1.partial").read_bytes()
    assert hashlib.sha256(packed).hexdigest().encode() in shard
    assert packed in shard
