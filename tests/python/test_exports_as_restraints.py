"""`sixdock.links`, and an export wherever restraints are taken."""

import gzip
import pickle
from pathlib import Path

import pytest

import prepare
import sixdock
from commands import fail, results, succeed
from tables import end, write_chains, write_xquest

EXPORT = Path(prepare.__file__).parent / "export.csv"
PARTNERS = ["pentamer.pdb", "subunit_a.pdb"]
COARSE = {"angle": 90, "voxel_size": 3}


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    prepare.prepare(tmp_path)


def test_the_call_gives_what_the_command_does():
    command = ["sixdock", "links", EXPORT, "--receptor", PARTNERS[0], "--ligand", PARTNERS[1]]
    found = pickle.loads(pickle.dumps(sixdock.links(EXPORT, *PARTNERS)))
    done = succeed(*command)
    assert found.text == done.stdout
    assert found.assessment.headline in done.stderr.splitlines()
    succeed(*command, "-o", "command.tbl")
    found.write("call.tbl")
    assert Path("call.tbl").read_text() == Path("command.tbl").read_text()
    assert list(found.to_dataframe()["link"]) == found.links
    with pytest.raises(sixdock.Error, match="both receptor and ligand"):
        sixdock.links(EXPORT, PARTNERS[0])


def test_a_search_takes_the_export_as_it_takes_its_restraints():
    found = sixdock.links(EXPORT, *PARTNERS)
    found.write("links.tbl")
    Path("export.csv").write_bytes(gzip.compress(EXPORT.read_bytes()))
    wanted = sixdock.interaction_space(*PARTNERS, "links.tbl", **COARSE).to_dataframe()
    for source in (EXPORT, "export.csv", found):
        assert sixdock.interaction_space(*PARTNERS, source, **COARSE).to_dataframe().equals(wanted)
    flags = ["-a", "90", "-vs", "3", "-d"]
    succeed("disvis", *PARTNERS, "links.tbl", *flags, "file")
    succeed("bash", "-c", 'cat "$0" | disvis "$@"', EXPORT, *PARTNERS, "/dev/stdin", *flags, "pipe")
    assert results("pipe") == results("file")


def test_dock_has_the_flags_for_tables():
    said = succeed(
        "sixdock",
        "dock",
        *PARTNERS,
        EXPORT,
        "-a",
        "90",
        "-vs",
        "3",
        "--max",
        "23",
        "--max-fdr",
        "1",
    ).stdout
    assert "9 links kept" in said
    assert " 23 23 0" in Path("haddock_links.tbl").read_text()


def test_dock_does_not_take_a_restraints_file_for_a_table():
    Path("r.csv").write_text("chain1,res1,atom1,chain2,res2,atom2,min,max\nD,97,CB,A,30,CA,0,17\n")
    for name in ("r.csv", EXPORT.with_name("links.txt")):
        assert "its own atoms and bounds" in fail("sixdock", "dock", *PARTNERS, name, "--max", "23")


def test_an_export_past_the_limit_is_refused_unread(monkeypatch):
    with Path("t.csv").open("wb") as file:
        file.write(EXPORT.read_bytes() * 300)
        file.truncate(1_100_000_000)
    monkeypatch.delattr("sixdock._api.host.Host.bytes_of")
    with pytest.raises(sixdock.Error, match="limit for a table"):
        sixdock.interaction_space(*PARTNERS, "t.csv")


def test_a_restraints_file_is_not_read_as_a_table():
    Path("r.csv").write_text("chain1,res1,atom1,chain2,res2,atom2,min,max\nD,97,CB,A,30,CA,0,17\n")
    assert "is a restraints file" in fail("sixdock", "check", "r.csv", PARTNERS[0])
    assert "is a restraints file" in fail("sixdock", "links", "r.csv", "--map", *PARTNERS)
    assert sixdock.interaction_space(*PARTNERS, "r.csv", **COARSE)


def links_with(column, **options):
    name, first, second = column.split("|")
    rows = f"prot1,res1,prot2,res2,{name}\nD,97,A,30,{first}\nD,54,A,173,{second}\n"
    Path("t.csv").write_text(rows)
    return sixdock.links("t.csv", *PARTNERS, **options).text.splitlines()[1:]


@pytest.mark.parametrize(
    "column",
    [
        "Decoy flag|0|1",
        "decoy_p2|False|True",
        "Decoy status|T|D",
        "Decoy status|FALSE|TRUE",
        "Non-decoy|yes|no",
        "Accepted|yes|no",
        "Passes FDR|pass|fail",
        "Residue pair FDR|0|0.3",
        "q-value (link)|0.01|0.3",
        "PSM FDR,FDR of link|0.3,0|0,0.3",
        "Target|TRUE|FALSE",
        "Class|TT|TD",
        "Label|1|-1",
        "Validated|yes|no",
        "Status|accepted|rejected",
        "Rejected|no|yes",
    ],
)
def test_a_mark_is_obeyed_under_other_names(column):
    assert links_with(column) == ["D 97 CA A 30 CA 0 30"]


@pytest.mark.parametrize(
    "column",
    [
        "Target|toxin|actin",
        "Class|inter|intra",
        "Label|H|D",
        "Label|1|0",
        "Validated|A|B",
        "validated,Autovalidation|True,1|False,0",
        "Decoy count|0|1",
        "fdrGroup|self|between",
        "FDR,Protein FDR|0,0|0,0.3",
    ],
)
def test_a_column_that_only_looks_like_a_mark_costs_no_link(column):
    assert len(links_with(column)) == 2


def test_a_mark_under_another_name_can_be_turned_off_and_must_be_understood():
    assert len(links_with("Class,Decoy status|TT,T|TD,D", columns={"decoy": ""})) == 2
    for column in ("Decoy flag|0|maybe", "Decoy status|T|F"):
        with pytest.raises(sixdock.Error, match="is not understood"):
            links_with(column)


def test_a_table_gives_its_own_bounds():
    def bounds(column, **options):
        return [line.split()[-1] for line in links_with(column, **options)]

    assert bounds("Max distance (Å)|12.5|") == ["12.5", "30"]
    assert bounds("max distance|12|20", max_distance=25) == ["25", "25"]
    assert bounds("Reach|12|20", columns={"max": "Reach"}) == ["12", "20"]
    with pytest.raises(sixdock.Error, match='longest distance "far"'):
        bounds("max distance|12|far")


def test_a_table_with_unknown_columns_leads_to_the_flag():
    Path("t.csv").write_text("Bait,Bait site,Prey,Prey site\nD,97,A,30\n")
    assert "name its columns with --columns" in fail("sixdock", "dock", *PARTNERS, "t.csv")


@pytest.mark.parametrize(
    "flags", ["--linker DSS=20 --linker DSS=25", "--columns score=fdr --columns score=6"]
)
def test_a_name_is_not_given_two_values(flags):
    assert "twice" in fail("sixdock", "check", EXPORT, PARTNERS[0], *flags.split())


def test_the_same_columns_are_told_apart_by_their_atoms():
    Path("r.csv").write_text("chain1,res1,atom1,chain2,res2,atom2,min,max\nD,97,CB,A,30,CA,0,17\n")
    Path("t.csv").write_text("prot1,res1,aa1,prot2,res2,aa2,score,fdr\nD,97,E,A,30,K,0,0.01\n")
    for name, bound in (("r.csv", 17), ("t.csv", 30)):
        found = sixdock.interaction_space(*PARTNERS, name, **COARSE)
        assert list(found.to_dataframe()["max_distance"]) == [bound]


def test_a_homomer_needs_no_flag():
    write_chains("one.pdb", "E")
    pairs = [(22, 54), (25, 25), (22, 25)]  # One copy meets the last.
    write_xquest("t.csv", [(end("B", "E", a), end("B", "E", b)) for a, b in pairs])
    found = sixdock.links("t.csv", "one.pdb", "one.pdb", max_distance=15)
    rows = [("E", a, "CA", "E", b, "CA", 0, 15) for a, b in pairs[:2]]
    by_hand = sixdock.interaction_space("one.pdb", "one.pdb", rows, homomer=True, **COARSE)
    plain = sixdock.interaction_space("one.pdb", "one.pdb", found, **COARSE)
    assert list(plain.counts) == list(by_hand.counts)


def test_a_fit_takes_an_export():
    write_chains("a.pdb", "AC")
    write_chains("ring.pdb", "DEFGH")
    sixdock.links(EXPORT, "ring.pdb", "a.pdb").write("links.tbl")
    for source in (EXPORT, "links.tbl"):
        fits = sixdock.refine(
            "toxin.mrc", 8, "a.pdb", fixed="ring.pdb", restraints=source, search=False
        )
        assert any("7 of its 8 links" in line for line in fits.assessment.findings)
