"""HADDOCK restraints, and the tables that `sixdock links` reads."""

import csv
import gzip
import re
from pathlib import Path

import pytest

from commands import DISVIS, fail, results, run, succeed
from models import REFERENCE, atoms, needs_reference

pytestmark = pytest.mark.usefixtures("folder")
TBL = ["disvis", "receptor.pdb", "ligand.pdb", "links.tbl", "-a", "360", "-vs", "3"]


def logged_restraints(text, *flags):
    Path("links.tbl").write_text(text)
    succeed(*TBL, *flags)
    return re.findall(r"Restraint \d+: (.*)", Path("disvis.log").read_text())


def test_a_tbl_file_gives_the_results_of_the_same_plain_file():
    Path("links.tbl").write_bytes(
        b"\xef\xbb\xbf! assign (all) (all) 1 1 1\r\n{ a note\r\n on two lines }\r\n"
        b'ASSI(SEGI "E   " AND RESI 22 AND NAME ca)\r\n (resid 213 and name CA) 20 25 3 ! first\r\n'
        b"assign (segid c and resid 219 and name CA) (segid E and resid 66 and name CA) 20.0 20 0"
    )
    succeed(*DISVIS, "-d", "plain")
    succeed(*DISVIS[:3], "links.tbl", *DISVIS[4:], "-d", "tbl")
    assert results("tbl") == results("plain")


@pytest.mark.parametrize(
    ("selection", "picks"),
    [
        ("all", lambda *_: True),
        ("resid 10 : 12", lambda n, *_: 10 <= n <= 12),
        ("resid 3 or resid 9 and name C*", lambda n, a, _: n == 3 or (n == 9 and a[0] == "C")),
        ("(resid 3 or resid 9) and name C*", lambda n, a, _: n in (3, 9) and a[0] == "C"),
        ("not resid 1:60 and name O%", lambda n, a, _: n > 60 and len(a) == 2 and a[0] == "O"),
        ("resn gl* and not (name N or name O)", lambda _, a, r: r[:2] == "GL" and a not in "N O"),
    ],
)
def test_selections_pick_the_atoms_that_they_name(selection, picks):
    count = sum(picks(int(a[22:26]), a[12:16].strip(), a[17:20]) for a in atoms("receptor.pdb"))
    (line,) = logged_restraints(f"assign ({selection}) (resid 213 and name CA) 9 1 2")
    assert f"({count} atoms) - C" in line
    assert line.endswith("8 to 11 A")


def test_upper_bounds_have_a_floor():
    text = "assign (resid 22) (resid 213) 2 2 0 or (resid 23) (resid 214)"
    assert logged_restraints(text)[0].endswith("or 1 more, 0 to 3.9 A (--min-maxdis)")
    assert logged_restraints(text, "--min-maxdis", "0")[0].endswith("0 to 2 A")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("assign (resid 22) (resid 213) 9 9", "line 1: expected d, dminus and dplus"),
        ("assign (resid 22)\n(resid 213 9 9 0", "line 2: expected and, or, or a closing bracket"),
        ("assign (resid x) (resid 213) 9 9 0", 'number such as 27 or 52A, not "x"'),
        ("assign (bonded 22) (resid 213) 9 9 0", 'not "bonded"'),
        ("assign (resid 22) (resid 213) 9 9 0 7", 'expected assign, not "7"'),
        ("assign (resid 22) (segid Q) 9 9 0", "no atom has segid Q"),
        ("assign (resid 22) (resid 23) 9 9 0", "atoms of the receptor only"),
        ("assign " + "(" * 9999, "nested"),
        ("assign (all) (all) 9 9 0\n" * 20, "2 million atom pairs"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_tbl_file_is_explained(text, cause):
    Path("links.tbl").write_text(text)
    assert cause in fail(*TBL)


def test_statements_without_atoms_are_all_listed_or_skipped():
    text = "".join(f"assign (resid {n}) (resid 213) 9 9 0\n" for n in (500, 22, 600))
    Path("links.tbl").write_text(text)
    assert re.findall(r"Line (\d)", fail(*TBL)) == ["1", "3"]
    assert len(logged_restraints(text, "--skip-missing")) == 1


def converted(data, *flags):
    Path("table").write_bytes(data if isinstance(data, bytes) else data.encode())
    done = succeed("sixdock", "links", "table", *flags)
    return done.stdout.splitlines()[1:], done.stderr


BOTH = ["--receptor", "P1=A", "--ligand", "beta=B"]


@pytest.mark.parametrize(
    "table",
    [
        "prot1,res1,prot2,res2\nP1,12,beta,34\n",
        "\ufeffProtein 1;Protein 2;LinkPos1;LinkPos2;Score\r\nsp|P2|Beta;sp|P1|a;34,0;12;1,5\r\n",
        'Protein1,PepPos1,LinkPos1,Protein2,PepPos2,LinkPos2,Note\nP1,10,3,beta,,34,"a, b"\n',
        "A title\nProtein1\tProtein2\tLinkPos1\tLinkPos2\tAbsPos1\tAbsPos2\rP1\tbeta\t1\t2\t12\t34",
        gzip.compress(b"Protein1,SeqPos1,Protein2,SeqPos2\nP1,12,beta,34", mtime=0),
        "; dashes = 0\n#1/P1:12@ca #2/beta:34@CA red\n",
        "12 |P1| 34 |beta|\n",
        "12 P1 34 beta 0.05\n",
        "12 P1 34 beta 0 30 0.85\n",
        "Protein 2,Position,Protein 1,Position\nbeta,34,P1,12\n",
        "Id,Protein1,Protein2,AbsPos1,AbsPos2\nAKR-GGKR-a4-b3,P1,beta,13,34\n",
        "prot1  res1 prot2 res2\nP1 K12   beta K34\n",
        "PSMIDs,Protein1,Protein2,fromSite,ToSite,Croslinkers\ns1;s2,P1,beta,12,34,BS3\n",
        'protein1,abspos1,protein2,abspos2,note\nP1,12,beta,34,"on\ntwo lines"\n',
        "Protein1,PepSeq1,LinkPos1,Protein2,PepSeq2,LinkPos2\nP1,AKR,12,beta,GGKR,34\n",
        "AbsPos1,AbsPos2,Protein1,Protein2\n12;4021,34;4014,P1;POLY,beta;POLY\n",
    ],
    ids=[
        *("plain", "xiNET", "peptides", "xQuest", "xiVIEW", "pb", "PyXlinkViewer", "AlphaLink2"),
        *(
            "CombFold",
            "one name twice",
            "C terminus",
            "blanks",
            "xiFDR",
            "long cell",
            "xiNET with peptides",
            "polyprotein",
        ),
    ],
)
def test_each_kind_of_table_gives_the_same_link(table):
    assert converted(table, *BOTH)[0] == ["A 12 CA B 34 CA 0 30"]


def test_rows_that_are_left_out_are_counted():
    links, said = converted(
        "Protein1,AbsPos1,Protein2,AbsPos2,Decoy1\nP1,12,beta,34,false\nbeta,34,P1,12,\n"
        "P1,13,beta,34,TRUE\ndecoy_P1,14,beta,34,\nP1,15,-,n/a,\nP1;P3,16;4,beta,34,\n"
        "P1,1,P1,9,\nP3,1,beta,9,\nP1,34,beta,12,\n",
        *["--receptor", "P1=A:-2", "--ligand", "beta=B", "--atom", "CB", "--max", "25.5"],
    )
    assert links == [f"A {a} CB B {b} CB 0 25.5" for a, b in ((10, 34), (14, 34), (32, 12))]
    assert said == (
        "9 rows: 3 links kept; left out: 2 decoy, 1 of other proteins, 1 repeated, "
        "1 within one body, 1 within one peptide\n"
    )


def test_a_link_between_two_copies_is_kept_once_and_holds_either_way_round():
    links, said = converted("9|X|4|X\n4|X|9|X\n4|X|4|X", "--receptor", "X=A", "--ligand", "X=B")
    ends = [re.findall(r"segid (\w) and resid (\d)", line) for line in links]
    assert ends == [[("A", "9"), ("B", "4")], [("A", "4"), ("B", "9")], [("A", "4"), ("B", "4")]]
    assert "--homomer" in said


@pytest.mark.parametrize(
    ("row", "flags", "cause"),
    [
        ("P1,12,beta,34", [], "it has P1, beta"),
        ("P1,12,gamma,34", BOTH, 'no protein is called "beta"'),
        ("P1,12-Mar,beta,34", BOTH, 'line 2: "12-Mar" is not a residue number'),
        ("P1,12,beta", BOTH, "line 2: it has 3 fields"),
        ('P1,"1,234",beta,34', BOTH, 'line 2: the comma in "1,234" may mark thousands'),
        ("P1,1.234,beta,34", BOTH, 'line 2: "1.234" is not a residue number'),
        ("P1,12,beta,34\nP1,,beta,35", BOTH, 'line 3: "" is not a residue number'),
        ("P1,12,beta,34\n,13,,35", BOTH, "line 3: the cell of a protein is empty"),
        ("P1;P3;P4,1;2,beta,34", BOTH, "do not go with the residues"),
        ('P1,12,beta,34\nP1,"13,beta,34', BOTH, "line 3: a quotation mark is never closed"),
        ("P1,12,beta,34", [*BOTH, "--min-score", "1"], "no column of scores"),
        ("P1,12,beta,34", [*BOTH, "--max-fdr", "0.01"], "no column of FDRs"),
        ("P1,12,beta,34", [*BOTH, "--max-fdr", "5"], "5% is 0.05"),
        ("P1,12,beta,34", [*BOTH, "--linker", "EDC=20"], 'no linker or table is called "EDC"'),
        ("P1,12,beta,34", [*BOTH, "-o", "table"], "the table itself"),
        ("P1,12,P1,34\nbeta,1,beta,5", BOTH, "2 within one body"),
    ],
)
def test_a_faulty_table_is_explained(row, flags, cause):
    Path("table").write_text(f"prot1,res1,prot2,res2\n{row}\n")
    assert cause in fail("sixdock", "links", "table", *flags)


@needs_reference
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("polii_juri.csv", "prot1 res1 prot2 res2"),
        ("xinet_PolII.csv", "Protein1 LinkPos1 Protein2 LinkPos2"),
        ("xinet_TFIIF.csv", "Protein1 LinkPos1 Protein2 LinkPos2"),
        ("xquest_InterProtein_Xlinks.csv", "Protein1 AbsPos1 Protein2 AbsPos2"),
    ],
)
def test_sample_tables_give_every_link_between_proteins(name, columns):
    path = REFERENCE / "formats/restraints" / name
    table = csv.DictReader(path.read_text().splitlines())
    found = [[row[column].strip() for column in columns.split()] for row in table]
    proteins = sorted({row[0] for row in found} | {row[2] for row in found})
    chain = {protein: f"C{i}" for i, protein in enumerate(proteins)}
    expected = {frozenset({(chain[p], m), (chain[q], n)}) for p, m, q, n in found if p != q}
    named = [f"{p}={c}" for p, c in chain.items()]
    done = run("sixdock", "links", path, "--max-fdr", "1", "--map", *named)
    links = [line.split() for line in done.stdout.splitlines()[1:]]
    assert len(links) == len(expected) > 10, done.stderr
    assert {frozenset({(w[0], w[1]), (w[3], w[4])}) for w in links} == expected


@needs_reference
def test_the_sample_list_of_one_protein():
    text = (REFERENCE / "formats/restraints/pyxlinkviewer_SurA_XLs.txt").read_text()
    expected = {frozenset(re.findall(r"\d+", line)) for line in text.splitlines() if line.strip()}
    lines, _ = converted(text, "--receptor", "A=A", "--ligand", "A=B")
    found = [frozenset(re.findall(r"resid (\d+)", line)) for line in lines if "assign" in line]
    assert set(found) == expected
    assert len(found) == len(expected) > 10


def test_the_ran_and_rev_proteins_are_no_decoys():
    ran, rev = "sp|P62826|RAN_HUMAN", "sp|P04618|REV_HV1H2"
    links, said = converted(
        f"Protein1,AbsPos1,Protein2,AbsPos2\n{ran},12,{rev},34\nREV_{ran},13,{rev},34\n",
        *["--receptor", "P62826=A", "--ligand", "P04618=B"],
    )
    assert links == ["A 12 CA B 34 CA 0 30"]
    assert "1 decoy" in said


MIXED = (
    "Protein1;Protein2;AbsPos1;AbsPos2;Crosslinker;Score;fdr\n"
    "P1;beta;20;31;DSS;41,125;0\nP1;beta;25;40;EDC;35;1%\nP1;beta;90;12;DSS;3;0,6\n"
)


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--max-fdr", "0.01"], [20, 25]),
        (["--max-fdr", "0.005"], [20]),
        (["--min-score", "35"], [20, 25]),
        (["--min-score", "4", "--max-score", "41.1"], [25]),
        ([], [20, 25]),
        (["--max-fdr", "1"], [20, 25, 90]),
    ],
)
def test_rows_are_filtered_by_score_or_fdr(flags, kept):
    assert [int(link.split()[1]) for link in converted(MIXED, *BOTH, *flags)[0]] == kept


@pytest.mark.parametrize(
    ("column", "cells", "flags", "kept"),
    [
        ("FDR (%)", ["0.5", "7", "1%"], ["--max-fdr", "0.05"], [1, 3]),
        ("q-value [%]", ["0.5", "0.05", "0"], ["--max-fdr", "0.001"], [2, 3]),
        ("Target/Decoy", ["T", "D", "TT"], [], [1, 3]),
        ("Decoy Type", ["t", "TD", "d"], [], [1]),
        ("Decoy", ["T", "F", "D"], [], [2]),
        ("Decoy", ["", "+", "target-decoy", "PRAWDA", "FALSO", "target"], [], [1, 5, 6]),
        ("isTT", ["true", "false"], [], [1]),
        ("PassThreshold", ["TRUE", "FALSE", ""], [], [1, 3]),
        ("Rank", ["1", "2", "1.0"], [], [1, 3]),
        ("Rank", ["1", "2", "3", "4", "5"], [], [1, 2, 3, 4, 5]),
        ("Rank", ["1", "2"], ["--columns", "rank="], [1, 2]),
        ("q-value", ["0.01", "", "<0.001", "0.051"], [], [1, 2, 3]),
        ("E", ["0.01", "0.6"], ["--columns", "fdr=e"], [1]),
        ("Type", ["interlink", "intralink", "looplink"], [], [1, 2]),
        ("Type,Id", ["intralink,7", "intralink,AKGKR-K2-K4", "xlink,9"], [], [1, 3]),
    ],
)
def test_a_cell_means_what_its_column_says(column, cells, flags, kept):
    rows = "".join(f"P1,{n},beta,40,{cell}\n" for n, cell in enumerate(cells, start=1))
    links, _ = converted(f"prot1,res1,prot2,res2,{column}\n{rows}", *BOTH, *flags)
    assert [int(link.split()[1]) for link in links] == kept


@pytest.mark.parametrize(
    ("column", "cell"), [("Decoy", "maybe"), ("Passed", "?"), ("Rank", "best"), ("FDR", "31")]
)
def test_a_mark_that_is_not_understood_never_means_target(column, cell):
    Path("t").write_text(f"prot1,res1,prot2,res2,{column}\nP1,1,beta,2,\nP1,3,beta,4,{cell}\n")
    assert re.search(f'line 3: .*"{re.escape(cell)}"', fail("sixdock", "links", "t", *BOTH))


def test_a_protein_that_is_named_is_no_decoy():
    rows = "Reverse_transcriptase,12,beta,34\nREV_beta,1,beta,2\nReverse_transcriptase,5,P3,6\n"
    flags = ["--receptor", "Reverse_transcriptase=A", "--ligand", "beta=B"]
    links, said = converted(f"prot1,res1,prot2,res2\n{rows}", *flags)
    assert links == ["A 12 CA B 34 CA 0 30"]
    assert said == "3 rows: 1 link kept; left out: 1 decoy, 1 of other proteins\n"


def test_no_row_vanishes_as_a_comment():
    rows = "#N/A,P1,1,beta,2\n# a note,,,,\n#rpoA,P1,3,beta,4\n#REF!,P1,5,beta,6\n"
    links, said = converted(f"Gene,prot1,res1,prot2,res2\n{rows}", *BOTH)
    assert links == ["A 1 CA B 2 CA 0 30", "A 5 CA B 6 CA 0 30"]
    assert said == "3 rows: 2 links kept; left out: 1 hidden or commented out\n"


def test_other_columns_are_shown_and_can_be_named():
    text = 'My links\nBait,"Site, bait",Prey,At\nP1,12,beta,34\n'
    Path("table").write_text(text)
    message = fail("sixdock", "links", "table", *BOTH)
    assert re.search("line 2: .* Bait, Site, bait, Prey, At.* --columns protein1=NAME,", message)
    named = [
        "--columns",
        "protein1=bait,residue1=Site, bait",
        "--columns",
        "protein2=3,residue2=At",
    ]
    assert converted(text, *BOTH, *named)[0] == ["A 12 CA B 34 CA 0 30"]
    for wrong, cause in (("fdr=Q", 'no column "Q"'), ("site=At", '"site" is no role')):
        assert cause in fail("sixdock", "links", "table", *BOTH, *named, "--columns", wrong)
    numbered = ["--columns", "protein1=1,residue1=2,protein2=3,residue2=4"]
    for table in (text, "P1,12,beta,34\n"):
        assert converted(table, *BOTH, *numbered)[0] == ["A 12 CA B 34 CA 0 30"]


def test_numbers_too_large_for_thousands_are_a_list():
    links, _ = converted('prot1,res1,prot2,res2\nP1,"188,200",beta,34\n', *BOTH)
    assert [re.findall(r"resid (\d+)", line) for line in links] == [["188", "34"], ["200", "34"]]


def test_a_list_s_own_bounds_hold_unless_one_is_given():
    assert converted("12 P1 34 beta 0 22.5 0.9\n", *BOTH)[0] == ["A 12 CA B 34 CA 0 22.5"]
    assert converted("12 P1 34 beta 0 22.5\n", *BOTH, "--max", "30")[0] == ["A 12 CA B 34 CA 0 30"]


def test_a_table_past_the_limit_is_refused():
    with Path("t").open("w") as file:
        file.write("prot1,res1,prot2,res2\n")
        file.truncate(10**9 + 1)
    assert "t: it is larger than the limit for a table" in fail("sixdock", "links", "t", *BOTH)


def test_mixed_linkers_and_a_high_fdr_are_told_of():
    said = converted(MIXED, *BOTH)[1]
    assert "the linkers DSS, EDC all get a bound of 30 A" in said
    assert "Rows with an FDR over 0.05 are left out; --max-fdr 1 keeps them" in said
    links, said = converted(MIXED, *BOTH, "--linker", "edc=18.5", "--max-fdr", "0.05")
    assert links == ["A 20 CA B 31 CA 0 30", "A 25 CA B 40 CA 0 18.5"]
    assert "warning" not in said


@pytest.mark.parametrize(("score", "cause"), [("", "not a number"), ('"1,234"', "or thousands")])
def test_a_score_that_cannot_be_read_stops_only_a_filter(score, cause):
    text = f"prot1,res1,prot2,res2,score\nP1,1,beta,2,9\nP1,12,beta,34,{score}\n"
    assert len(converted(text, *BOTH)[0]) == 2
    message = fail("sixdock", "links", "table", *BOTH, "--min-score", "1")
    assert "line 3" in message
    assert cause in message


def test_a_bad_row_about_other_proteins_costs_a_warning():
    text = 'Protein1,Protein2,AbsPos1,AbsPos2\nP1,beta,34,58\n"P3,P4","192,268",28,\nP5,P6\n'
    links, said = converted(text, *BOTH)
    assert links == ["A 34 CA B 58 CA 0 30"]
    assert re.findall(r"warning: table, line (\d)", said) == ["3", "4"]


def test_places_within_peptides_need_the_sequences():
    text = (
        "PepSeq 1,PepSeq 2,LinkPos 1,LinkPos 2,Protein 1,Protein 2\n"
        "GLTKVMoxSR,AEDFK[138]QR,4.0,5.0,P1,beta\n"
    )
    Path("table").write_text(text)
    assert "not where the peptides are" in fail("sixdock", "links", "table", *BOTH)
    Path("all.fasta").write_text(">sp|P1|X one\nMAAGLTKV\nMSRAA*\n>beta\nmaedfkqr\n")
    assert converted(text, *BOTH, "--fasta", "all.fasta")[0] == ["A 7 CA B 6 CA 0 30"]


def test_tables_are_joined_and_the_tighter_bound_holds():
    Path("dss.csv").write_text("prot1,res1,prot2,res2\nP1,12,beta,34\nP1,1,beta,2\n")
    Path("edc.txt").write_text("34|beta|12|P1\n")
    done = succeed("sixdock", "links", "dss.csv", "edc.txt", *BOTH, "--linker", "edc.txt=20")
    assert done.stdout.splitlines()[1:] == ["A 12 CA B 34 CA 0 20", "A 1 CA B 2 CA 0 30"]
    assert done.stderr == "3 rows: 2 links kept; left out: 1 repeated\n"


def test_joined_files_may_have_their_columns_in_another_order():
    text = "prot1,res1,prot2,res2\nP1,12,beta,34\nprot1,res2,prot2,res1\nP1,2,beta,1\n"
    assert converted(text, *BOTH)[0] == ["A 12 CA B 34 CA 0 30", "A 1 CA B 2 CA 0 30"]


@pytest.mark.parametrize("places", ["22", "22;66"], ids=["plain", "ambiguous"])
def test_names_scores_and_rows_reach_the_report(places):
    Path("t.csv").write_text(f"prot1,res1,prot2,res2,score\n<P1>,{places},beta,213,7.5\n")
    succeed("sixdock", "links", "t.csv", "--receptor", "<P1>=E", "--ligand", "beta=C", "-o", "own")
    succeed(*TBL[:3], "own", *TBL[4:])
    page = Path("report.html").read_text()
    assert "&lt;P1&gt; 22" in page
    assert "beta 213, score 7.5, t.csv line 2" in page
