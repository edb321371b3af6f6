"""`sixdock network`."""

import csv
import json
import pickle
import re
import shlex
import string
import sys
from pathlib import Path

import pytest

import prepare
import sixdock
from commands import contents, fail, run, succeed
from models import rows
from tables import end, number_of, shifted, write_chains, write_xquest

pytestmark = pytest.mark.usefixtures("folder")
NETWORK = ["sixdock", "network", "t.csv", "toxin.pdb", "-a", "36", "-vs", "2", "--max", "23"]


def write_toxin():
    """Chain E is the protein B, and chains A and C are A1 and A2."""
    write_chains("toxin.pdb", "EAC")
    links = [(end("<B>", "E", b, 23), end("A2", "C", c)) for b, c in ((22, 213), (66, 219))]
    links += [(end("A1", "A", a), end("A2", "C", c)) for a, c in ((142, 214), (173, 200), (2, 213))]
    write_xquest("t.csv", [*links, (end("<B>", "E", 97, 23), end("A1", "A", 30))])


@pytest.fixture(autouse=True)
def _inputs(folder):
    write_toxin()


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def answers(folder):
    """All but the files that say how the run was made."""
    own = ("network.log", "report.html", "sixdock-report.json", ".sixdock.files")
    return {name: data for name, data in contents(folder).items() if name not in own}


def test_each_pair_gets_the_answer_of_a_plain_run():
    said = succeed(*NETWORK, "--full-scan", "-d", "out").stdout
    assert "Not searched: 1 pair with a single link" in said
    pairs = table("out/pairs.csv")
    assert [(one["receptor"], one["ligand"], one["total"]) for one in pairs] == [
        ("A1", "A2", "3"),
        ("<B>", "A2", "2"),
    ]
    for pair in pairs:
        own = Path("out", pair["folder"])
        record = json.loads((own / "sixdock-report.json").read_text())
        succeed(*shlex.split(record["repeat"]), cwd=own)
        verdicts = [one for one in table("out/verdicts.csv") if one["folder"] == own.name]
        assert [one["verdict"] for one in verdicts] == [
            r[1] for r in rows(own / "full/verdicts.out")
        ]
        for name in ("poses.out", "pose_1.pdb", "haddock_links.tbl", "interface.out"):
            assert (own / name).read_text() == (own / "full" / name).read_text()


def test_coarse_counts_give_nearly_the_same_probabilities():
    options = {"angle": 36, "voxel_size": 2, "max_distance": 23}
    coarse, full = (
        sixdock.network("t.csv", "toxin.pdb", full_scan=one, **options) for one in (False, True)
    )
    for ours, theirs in zip(coarse.pairs, full.pairs, strict=True):
        assert ours.link_probabilities == pytest.approx(theirs.link_probabilities, abs=0.05)
        assert ours.pose_probabilities[0] == pytest.approx(theirs.pose_probabilities[0], abs=0.1)


def test_the_report_leads_to_each_pair():
    succeed(*NETWORK, "-d", "out")
    page = Path("out/report.html").read_text()
    targets = set(re.findall(r'href="([^"]*)"', page))
    assert len(targets) == 2
    assert all("t.csv line" in Path("out", target).read_text() for target in targets)
    assert "&lt;B&gt; 45 - A2 213, score 40, t.csv line 2" in page
    assert "<B>" not in page
    succeed("sixdock", "report", "out", "-o", "again.html")
    assert Path("again.html").read_text() == page


def test_threads_and_shards_change_nothing():
    succeed(*NETWORK, "-p", "1", "-d", "plain")
    for shard in range(3):  # One of them has no pair.
        succeed(*NETWORK, "-p", "2", "--shard", f"{shard}/3", "-d", f"shard{shard}")
    assert "missing, of 3 shards: 1" in fail("sixdock", "merge", "shard0", "shard2")
    succeed("sixdock", "merge", "shard0", "shard1", "shard2", "-d", "out")
    assert answers("out") == answers("plain")
    repeat = json.loads(Path("out/sixdock-report.json").read_text())["repeat"]
    assert repeat.startswith("sixdock network t.csv toxin.pdb ")


def test_a_failed_run_keeps_earlier_results_and_the_next_goes_on_from_its_pairs():
    succeed(*NETWORK, "-d", "out")
    before = contents("out")
    with_full_disk = ["bash", "-c", 'ulimit -f 60; exec "$@"', "-", *NETWORK, "-d", "out"]
    done = run(*with_full_disk)
    assert done.returncode == 1
    assert "cannot write" in done.stderr
    assert before.items() <= contents("out").items()
    assert not list(Path("out").rglob("old_*"))
    said = succeed(*NETWORK, "--resume", "-d", "out").stdout
    assert "Resuming" in said
    assert "A1 - A2:" not in said
    assert answers("out").items() <= before.items()


def test_a_pair_that_cannot_be_searched_is_an_error():
    assert "A1 - A2 could not be searched: the search spans" in fail(*NETWORK, "-ir", "9000")


def test_the_folders_of_an_earlier_run_are_put_aside():
    Path("out/03-mine").mkdir(parents=True)
    succeed(*NETWORK, "-d", "out")
    Path("out/01-A1-A2/notes.txt").write_text("mine")
    for _ in range(2):
        succeed(*NETWORK, "--min-score", "39", "--no-report", "-d", "out")
    folders = sorted(path.name for path in Path("out").iterdir() if path.is_dir())
    assert folders == ["01-B-A2", "03-mine", "old_01-A1-A2", "old_02-B-A2"]
    assert Path("out/old_01-A1-A2/notes.txt").read_text() == "mine"


def test_a_pair_s_folder_follows_the_rules_of_any_other():
    succeed(*NETWORK, "-d", "out")
    own = Path("out/01-A1-A2")
    (own / "pose_1.pdb").write_text("edited")
    succeed(*NETWORK, "--no-report", "-d", "out")
    assert (own / "kept_pose_1.pdb").read_text() == "edited"
    assert [path.name for path in own.glob("*.html")] == ["old_report.html"]


def test_the_call_gives_what_the_command_does():
    succeed(*NETWORK, "-d", "command")
    found = sixdock.network("t.csv", "toxin.pdb", angle=36, voxel_size=2, max_distance=23)
    found = pickle.loads(pickle.dumps(found))
    found.write("call")
    assert answers("call") == answers("command")
    assert list(found.to_dataframe().index) == ["01-A1-A2", "02-B-A2"]
    first = found.pairs[0]
    assert first.verdicts == [one["verdict"] for one in table("call/verdicts.csv")[:3]]
    written = sixdock.Structure("call/01-A1-A2/pose_1.pdb")
    assert first.poses[0].coordinates == pytest.approx(written.coordinates, abs=0.001)
    record = json.loads(Path("call/sixdock-report.json").read_text())
    assert record["assessment"]["headline"] == found.assessment.headline


@pytest.mark.limits_memory
def test_memory_goes_with_the_atoms_and_not_with_the_chains():
    ids = string.ascii_letters + string.digits
    chain = prepare.read_atoms("E")
    Path("many.pdb").write_text(
        "".join(
            shifted(f"{atom[:21]}{name}{atom[22:]}", (60 * (i % 8), 60 * (i // 8), 0))
            for i, name in enumerate(ids)
            for atom in chain
        )
    )
    Path("plain.csv").write_text("prot1,res1,prot2,res2\nA,22,B,22\nA,66,B,97\n")
    command = ["sixdock", "network", "plain.csv", "many.pdb", "-a", "360", "-vs", "3", "-p", "1"]
    peak = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]);"
    peak += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    kilobytes = int(succeed(sys.executable, "-c", peak, *command).stdout.split()[-1])
    assert kilobytes < 200_000  # A copy of the whole for each chain would take 600,000.


def test_several_files_are_a_subunit_each():
    write_chains("a.pdb", "AC")
    succeed(*NETWORK[:3], "a.pdb", "receptor.pdb", *NETWORK[4:], "--full-scan", "-d", "out")
    (pair,) = table("out/pairs.csv")
    assert (pair["receptor"], pair["ligand"], pair["total"]) == ("a", "<B>", "3")


def test_copies_are_paired_by_the_links_that_one_cannot_meet():
    write_chains("toxin.pdb", "DEF")
    pairs = ((25, 25), (66, 66), (22, 25))
    write_xquest("t.csv", [(end("B", "E", a), end("B", "E", b)) for a, b in pairs])
    assert "1 within one subunit" in succeed(*NETWORK, "-d", "out").stdout
    (pair,) = table("out/pairs.csv")
    assert (pair["total"], pair["tone"]) == ("2", "doubt")
    assert "3 copies of B" in Path("out", pair["folder"], "report.html").read_text()


def test_single_links_make_no_network():
    write_xquest("t.csv", [(end("B", "E", 22), end("A2", "C", 213))])
    assert "no two subunits are joined by two links" in fail(*NETWORK)


def test_two_domains_in_two_copies_keep_their_names_and_are_in_doubt():
    files = []
    for chain in "DE":
        for domain in (0, 1):
            files.append(f"{chain}.{domain}.pdb")
            write_chains(files[-1], chain, lambda a, d=domain: a * ((number_of(a) > 45) == d))
    links = [(end("B", "E", a), end("B", "E", b)) for a, b in ((22, 66), (25, 54), (12, 89))]
    write_xquest("t.csv", links)
    succeed(*NETWORK[:3], *files, "-a", "90", "-vs", "3", "-d", "out")
    (pair,) = table("out/pairs.csv")
    assert pair["receptor"] != pair["ligand"]
    record = json.loads(Path("out", pair["folder"], "sixdock-report.json").read_text())
    assert sum("There are 2 copies" in doubt for doubt in record["doubts"]) == 2
