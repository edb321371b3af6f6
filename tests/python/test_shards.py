import hashlib
import json
import shutil
from pathlib import Path

import pytest

from commands import DISVIS, POWERFIT, both_commands, contents, fail, results, succeed, table, usage
from noisy import RING, noisy_map
from sixdock._api.inputs import Input
from sixdock._commands.cluster.recipe import Recipe

pytestmark = pytest.mark.usefixtures("folder")


def shards(command, count, *flags):
    for number in range(count):
        succeed(*command, *flags, "--shard", f"{number}/{count}", "-d", f"s{number}")
    return [f"s{number}" for number in range(count)]


def refused(*sources):
    before = contents(".")
    message = fail("sixdock", "merge", *sources, "-d", "out")
    assert contents(".") == before
    return message


def resealed(path, old, new):
    """An edited file whose checksum is right."""
    body = Path(path).read_bytes()[:-32]
    assert old in body
    body = body.replace(old, new, 1)
    Path(path).write_bytes(body + hashlib.sha256(body).digest())


@pytest.mark.parametrize(
    "command",
    [[*DISVIS, "--delimiter", ","], [*POWERFIT, "-c", "D", "-n", "2"], [*POWERFIT, "--refine"]],
    ids=lambda c: c[0],
)
def test_merged_shards_are_a_plain_run(command):
    succeed(*command, "-d", "plain")
    folders = shards(command, 3)
    assert set(results("s1")) == {f"{command[0]}-1-of-3.partial", f"{command[0]}-1-of-3.log"}
    succeed("sixdock", "merge", *reversed(folders), "-d", "merged")
    assert results("merged") == results("plain")
    assert set(contents("merged")) == set(contents("plain"))
    assert [len(one["devices"]) for one in usage(f"merged/{command[0]}.log")] == [1, 1, 1, 0]


@both_commands
def test_shards_may_share_a_folder_and_be_empty(command):
    succeed(*command, "-a", "63", "-d", "plain")  # One unit.
    for shard in ("0/2", "1/2"):
        succeed(*command, "-a", "63", "--shard", shard, "-d", "both")
    succeed("sixdock", "merge", "both", "-d", "merged")
    assert results("merged") == results("plain")


@both_commands
def test_a_merge_needs_no_inputs(command):
    succeed(*command, "-d", "plain")
    folders = shards(command, 2)
    Path(command[1]).unlink()
    Path(command[3]).write_text("changed since")
    succeed("sixdock", "merge", *folders, "-d", "merged")
    assert len(list(Path("merged/inputs").glob("*/[!.]*"))) == 2
    shutil.rmtree("merged/inputs")
    assert results("merged") == results("plain")


def test_names_threads_and_restated_defaults_are_no_part_of_the_fingerprint():
    succeed(*DISVIS, "-d", "plain")
    succeed(*DISVIS, "--shard", "0/2", "-d", "s0")
    shutil.copy("ligand.pdb", "copy.pdb")
    other = [word.replace("ligand", "copy") for word in DISVIS]
    succeed(
        *other, "-p", "1", "-ir", "3", "--backend", "cpu:portable", "--shard", "1/2", "-d", "s1"
    )
    succeed("sixdock", "merge", "s0", "s1/disvis-1-of-2.partial", "-d", "merged")
    assert results("merged") == results("plain")


def test_missing_and_repeated_shards_are_named():
    shards(DISVIS, 5, "-a", "63")
    assert "missing, of 5 shards: 0,2-3" in refused("s1", "s4")
    shutil.copytree("s1", "again")
    assert "1/5 is repeated: s1/disvis-1-of-5.partial and again/" in refused(*["s1", "again"])
    assert "absent: No such file" in refused("absent")
    Path("empty").mkdir()
    assert "empty holds no .partial file" in refused("s0", "empty")


def test_foreign_shards_are_named():
    shards(DISVIS, 3)
    succeed(*DISVIS, "-cv", "100", "--shard", "0/3", "-d", "option")
    succeed(*DISVIS, "--shard", "0/2", "-d", "count")
    succeed(*POWERFIT, "--shard", "0/3", "-d", "command")
    Path("links.txt").write_text("E 22 CA C 213 CA 0 24\nE 66 CA C 219 CA 0 20\n")
    succeed(*DISVIS, "--shard", "0/3", "-d", "input")
    for folder, cause in {
        "option": "differs in max-clash",
        "count": "one of 2 shards",
        "command": "of powerfit",
        "input": "differs in restraints",
    }.items():
        message = refused(folder, "s1", "s2")
        assert f"{next(Path(folder).glob('*.partial'))} is foreign" in message
        assert cause in message


def test_damaged_shards_are_named():
    shards(DISVIS, 2)
    path = Path("s1/disvis-1-of-2.partial")
    whole = path.read_bytes()
    places = (0, 23, 40, len(whole) // 2, len(whole) - 1)
    flipped = [whole[:i] + bytes([whole[i] ^ 2]) + whole[i + 1 :] for i in places]
    for damaged in (b"", whole[:30], whole[:-1], whole + b"\n", *flipped):
        path.write_bytes(damaged)
        assert f"{path} is damaged" in refused("s0", "s1")
    for old, new, cause in (
        (b"result 4\n", b"result 5\n", "needs a later sixdock"),
        (b'"shard": [1, 2]', b'"shard": [2, 2]', "header makes no sense"),
        (b'"tally_size": ', b'"tally_size": 1', "does not fit this search"),
    ):
        path.write_bytes(whole)
        resealed(path, old, new)
        assert cause in refused("s0", "s1")


def test_the_file_is_as_documented():
    succeed(*DISVIS, "--shard", "0/2")
    whole = Path("disvis-0-of-2.partial").read_bytes()
    first, header, rest = whole[:-32].split(b"\n", 2)
    fields = json.loads(header)
    assert first == b"sixdock partial result 4"
    assert hashlib.sha256(whole[:-32]).digest() == whole[-32:]
    assert rest[:3] == bytes([1, 0x80 | 216 % 128, 216 // 128])
    inputs = b"".join(Path(one["name"]).read_bytes() for one in fields["inputs"])
    assert rest[fields["tally_size"] :] == inputs


@pytest.mark.parametrize("text", ["3/3", "1", "0/0", "a/b", "1/2/3", "0/999999999999"])
def test_a_shard_that_cannot_be(text):
    assert "is not I/N" in fail(*DISVIS, "--shard", text)


def test_a_pipe_serves_a_shard_too():
    succeed(*DISVIS, "-d", "plain")
    words = [*DISVIS[:3], "/dev/stdin", *DISVIS[4:], "--shard", "0/2", "-d", "s"]
    succeed(*words, input=Path("links.txt").read_text())
    succeed(*DISVIS, "--shard", "1/2", "-d", "s")
    succeed("sixdock", "merge", "s", "-d", "merged", input="")
    shutil.rmtree("merged/inputs")
    assert results("merged") == results("plain")


def test_a_shard_that_was_moved_aside_is_not_merged():
    succeed(*DISVIS, "--shard", "0/1", "-d", "s")
    Path("s/.sixdock.files").unlink()
    with Path("s/disvis-0-of-1.partial").open("ab") as shard:
        shard.write(b"\0")  # Two quick runs may write the same bytes, and nothing is then kept.
    succeed(*DISVIS, "--shard", "0/1", "-d", "s")
    assert Path("s/kept_disvis-0-of-1.partial").exists()
    succeed("sixdock", "merge", "s", "-d", "merged")


@both_commands
def test_every_run_records_what_it_used(command):
    succeed(*command)
    (record,) = usage(f"{command[0]}.log")
    (device,) = record["devices"]
    assert device["device"].startswith("cpu")
    assert 0 < device["busy_seconds"] < record["wall_seconds"]
    assert record["peak_memory_bytes"] > 5e6


def test_shards_stored_by_the_first_release_still_merge_whole():
    """Never remake these files. They hold every analysis, of 25 C-alphas of two chains of 1TII."""
    shards = Path(__file__).with_name("stored").glob("disvis-*.partial")
    succeed("sixdock", "merge", *shards, "-d", "merged")
    for restored in Path("merged/inputs").glob("*/[!.]*"):
        restored.replace(restored.name)
    shutil.rmtree("merged/inputs")
    flags = "-vs 3 -cv 30 -iv 100 -oa -is residues.txt -wc --max-complexes 20"
    succeed(*DISVIS, *flags.split(), "-d", "plain")
    assert {"occupancy_2.mrc", "complexes.out", "set_1.pdb"} < set(results("plain"))
    assert results("merged") == results("plain")


def as_in_format(version, path, unknown):
    """An earlier release's --refine did, unasked, what the option that it did not know does now."""
    first, header, rest = Path(path).read_bytes()[:-32].split(b"\n", 2)
    fields = json.loads(header)
    del fields["options"][unknown]
    inputs = [Input(**one) for one in fields["inputs"]]
    fields["fingerprint"] = Recipe(fields["command"], fields["options"], inputs).fingerprint
    body = b"\n".join([first[:-1] + b"%d" % version, json.dumps(fields).encode(), rest])
    Path(path).write_bytes(body + hashlib.sha256(body).digest())


@pytest.mark.parametrize(
    ("version", "option", "flags"),
    [(1, "full_scan", ["--full-scan"]), (2, "symmetry", ["--symmetry", "none"])],
)
def test_refined_shards_of_earlier_formats_merge_and_resume(version, option, flags):
    noisy_map(RING, 8, noise=0.05).write("map.mrc")
    command = [*POWERFIT, "--refine"]
    assert "C5 symmetry" in succeed(*command, "-d", "symmetric").stdout
    succeed(*command, *flags, "-d", "plain")
    for number, folder in enumerate(shards(command, 2, *flags)):
        as_in_format(version, f"{folder}/powerfit-{number}-of-2.partial", option)
    succeed("sixdock", "merge", "s0", "s1", "-d", "merged")
    assert results("merged") == results("plain")
    assert "Resuming" in succeed(*command, "--shard", "1/2", "--resume", "-d", "s1").stdout


def test_a_stored_shard_whose_map_is_now_mended_is_scanned_again():
    shard = Path(__file__).parent / "stored/powerfit-outlier-0-of-1.partial"
    assert "doing it again" in succeed("sixdock", "merge", shard, "-d", "out").stdout
    assert table("out/solutions.out")[0][4:7] == pytest.approx([8, 8, 8], abs=1)
