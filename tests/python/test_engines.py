"""The search engines' exports, and workbooks."""

import csv
import io
import re
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from commands import fail, run, succeed
from models import REFERENCE

pytestmark = pytest.mark.usefixtures("folder")
needs_openpyxl = pytest.mark.skipif(not find_spec("openpyxl"), reason="openpyxl is not installed")
BOTH = ["--receptor", "P1=A", "--ligand", "P2=B"]

# Each is one link, from AKR in P1 to GGKR in P2: residue 12 to residue 34, with a score of 7.5.
EXPORTS = {
    "pLink": "Title=a.1.1.3.0.dta|Charge=3|Peptide=AKR(2)-GGKR(3)|Linker=DSS|Modifications=null"
    "|Evalue=1|Score=7.5|Proteins=P1(12)-P2(34)/|Alpha_Evalue=1|Beta_Evalue=1",
    "Scout": "Alpha peptide=A [K] R|Beta peptide=GG [K] R|Alpha peptide position=2"
    "|Beta peptide position=3|Alpha protein(s) position(s)=12|Beta protein(s) position(s)=34"
    "|Alpha protein mapping(s)=P1|Beta protein mapping(s)=P2|IsDecoy=FALSE|CSM count=2|Score=7.5",
    "XlinkX": "Max. XlinkX Score=7.5|Crosslinker=DSS|Sequence A=A[K]R|Modifications A="
    "|Accession A=P1|Position A=12|Sequence B=GG[K]R|Modifications B=|Accession B=P2"
    "|Position B=34|Is Decoy=False",
    "MS Annika": "Sequence A=A[K]R|Accession A=P1|Position A=2|Sequence B=GG[K]R|Accession B=P2"
    "|Position B=3|Best CSM Score=7.5|In protein A=12|In protein B=34|Decoy=False",
    "xiSEARCH": "Scan=1|peakListFileName=a|PrecoursorCharge=3|Crosslinker=DSS|Protein1=P1"
    "|Protein1decoy=0|BasePeptide1=AKR|Start1=11|Link1=2|ProteinLink1=12|Protein2=P2"
    "|Protein2decoy=0|BasePeptide2=GGKR|Start2=32|Link2=3|ProteinLink2=34|Pep1Score=1|Pep2Score=1"
    "|spectrum quality score=1|AllScore=1|match score=7.5",
    "xiFDR": "PSMIDs=P1_AKR P2_GGKR 2 3|Protein1=P1|Decoy1=false|Protein2=P2|Decoy2=false"
    "|fromSite=12|ToSite=34|Score=7.5",
    "MaxLynx": "Raw file=a|Scan number=1|Charge=3|Score=7.5|Delta score=1|Sequence1=AKR"
    "|Sequence2=GGKR|Proteins1=P1|Proteins2=P2|Partial score 1=1|Partial score 2=1"
    "|Peptide index of Crosslink 1=2|Peptide index of Crosslink 2=3"
    "|Protein index of Crosslink 1=12|Protein index of Crosslink 2=34",
    "MeroX": "Score=7.5|Charge=3|Peptide 1=[AKR]|Protein 1=>P1|From=11|Peptide2=[GGKR]"
    "|Protein 2=>P2|From=32|Scan number=1~a|Retention time in sec=1"
    "|best linkage position peptide 1=K2|best linkage position peptide 2=K3|pepScore1=1"
    "|pepScore2=1|xLinkScore=1|MS1intensity=1",
    "Kojak": "Score=7.5|Peptide #1=AK[8.01]R|Linked AA #1=2|Protein #1=P1;|Protein #1 Site=12"
    "|Peptide #2=GGKR|Linked AA #2=3|Protein #2=P2;|Protein #2 Site=34",
    "ProXL": "TYPE=CROSSLINK|PROTEIN 1=P1|POSITION=12|PROTEIN 2=P2|POSITION=34|SCORE=7.5",
    "MS Annika's spectra": "Sequence A=AKR|Crosslinker Position A=2|Accession A=P1|A in protein=10"
    "|Alpha T/D=T|Sequence B=GGKR|Crosslinker Position B=3|Accession B=P2|B in protein=31"
    "|Beta T/D=T|Combined Score=7.5",
    "XlinkX's spectra": "Sequence A=AKR|Crosslinker Position A=2|Protein Accession A=P1"
    "|Leading Protein Position A=12|Sequence B=GGKR|Crosslinker Position B=3"
    "|Protein Accession B=P2|Leading Protein Position B=34|XlinkX Score=7.5",
}


def rows_of(engine):
    """The header, and the link's row."""
    pairs = (pair.split("=") for pair in EXPORTS[engine].split("|"))
    return [list(row) for row in zip(*pairs, strict=True)]


def text_of(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def links_in(name, *flags):
    """The notes of the links between P1 and P2, and what was said."""
    said = succeed("sixdock", "links", name, *(flags or BOTH), "-o", "out").stderr
    return re.findall(r"from: (.*)", Path("out").read_text().replace(", DSS", "")), said


def write_changed(engine, *changes):
    """A row for each set of changes to its cells."""
    header, row = rows_of(engine)
    rows = [[change.get(cell, cell) for cell in row] for change in changes]
    Path("t").write_text(text_of([header, *rows]))


@pytest.mark.parametrize("engine", EXPORTS)
def test_an_export_gives_its_link_however_it_was_saved(engine):
    header, row = rows_of(engine)
    Path("plain").write_text(text_of([header, row]))
    assert links_in("plain")[0] == ["P1 12 - P2 34, score 7.5, plain line 2"]

    with_commas = [cell.replace("7.5", "7,5") for cell in row]
    saved = text_of([["My links"], [], [name.upper() for name in header], with_commas], ";")
    Path("saved").write_text(saved, encoding="utf-8-sig")
    assert links_in("saved")[0] == ["P1 12 - P2 34, score 7,5, saved line 4"]


@pytest.mark.parametrize(
    "table",
    [
        "Peptide_Order,Peptide,Peptide_Mass,Modifications,Proteins,Protein_Type\n"
        ",Spectrum_Order,Title,Score\n1,AKR(2)-GGKR(3),900.1,null,P1(12)-P2(34)/,Inter-Protein\n"
        ",1,a.dta,0.1\n,2,b.dta,0.2\n2,AKGKR(2)(4),1,null,P1(12)(14)/,Intra-Protein\n",
        "Protein_Order,Protein,Spectrum_Number\n,Spectrum_Order,Peptide,Score\n1,P1(12)-P2(34),2\n"
        ",1,AKR(2)-GGKR(3),0.1\n,2,AKR(2)-GGKRR(3),0.2\n2,P1(12),1\n,1,AKR(2),0.3\n",
    ],
    ids=["peptides", "sites"],
)
def test_plink_s_tables_have_spectra_between_their_rows(table):
    Path("t").write_text(table)
    assert links_in("t") == (
        ["P1 12 - P2 34, score 0.1, t line 3"],
        "2 rows: 1 link kept; left out: 1 within one peptide\n",
    )


def test_a_name_of_plink_s_may_hold_brackets_and_dashes():
    write_changed("pLink", {"P1(12)-P2(34)/": "P1 (a-b)(12)-P2(34)/P1 (a-b)(12)-P-3(7)/"})
    assert links_in("t")[0] == ["P1 (a-b) 12 - P2 34 or P-3 7, score 7.5, t line 2"]


@pytest.mark.parametrize(
    ("engine", "changes", "residue"),
    [
        ("MeroX", {"[AKR]": "{AKR]", "11": "0", "K2": "{0"}, 1),
        ("MeroX", {"[AKR]": "{mKR]", "11": "0"}, 2),
        ("MeroX", {"[AKR]": "[AKR}", "K2": "}4"}, 13),
        ("XlinkX", {"A[K]R": "AKR", "12": "0"}, 1),
        ("MaxLynx", {"2": "4", "12": "14"}, 13),
        ("ProXL", {"12": "N-term"}, 1),
    ],
)
def test_a_terminus_is_a_residue(engine, changes, residue):
    write_changed(engine, changes)
    assert links_in("t")[0] == [f"P1 {residue} - P2 34, score 7.5, t line 2"]


def test_a_merox_archive_has_no_header():
    row = "7.5;1;3;1;1;0;[AKR];>P1 a (b)(>P3);11;13;{};(-1) NS=1,2~run;false;1;0;1;;K2;K3;;id;0.0"
    ends = ("[GGKR];>P2;32;35", "0;H2O;0;0", "[RKGG];DEC_>P2;32;35")
    with zipfile.ZipFile("t.zhrm", "w") as archive:
        archive.writestr("Result.csv", "\n".join(map(row.format, ends)))
    assert links_in("t.zhrm") == (
        ["P1 a (b) 12 - P2 34, score 7.5, FDR 0.0, t.zhrm match 1"],
        "3 rows: 1 link kept; left out: 1 decoy, 1 within one peptide\n",
    )


def test_mzidentml_gives_its_links_and_counts_its_other_matches():
    def peptide(name, protein, letters, place, start, decoy="false"):
        return (
            f'<Peptide id="{name}"><PeptideSequence>{letters}</PeptideSequence>'
            f'<Modification location="{place}"><cvParam accession="MS:1002509"/></Modification>'
            f'</Peptide><DBSequence id="d{name}" accession="{protein}"/><PeptideEvidence '
            f'id="e{name}" dBSequence_ref="d{name}" start="{start}" isDecoy="{decoy}"/>'
        )

    def match(names, rank=1, passed="true"):
        items = (
            f'<SpectrumIdentificationItem rank="{rank}" passThreshold="{passed}" '
            f'peptide_ref="{name}"><PeptideEvidenceRef peptideEvidence_ref="e{name}"/>'
            '<cvParam accession="MS:1002511" value="1"/><cvParam name="xi:score" value="7.5"/>'
            "</SpectrumIdentificationItem>"
            for name in names
        )
        return f"<SpectrumIdentificationResult>{''.join(items)}</SpectrumIdentificationResult>"

    text = (
        '<MzIdentML xmlns="http://psidev.info/psi/pi/mzIdentML/1.2">'
        + peptide("n", "P1", "AKR", 0, 1)
        + peptide("c", "P1", "LAGS", 5, 50)
        + peptide("k", "P2", "GGKR", 3, 32)
        + peptide("d", "P2", "RKGG", 2, 7, "true")
        + "".join(map(match, ("nk", "ck", "nd", "n")))
        + match("nc", rank=2)
        + match("nc", passed="false")
        + "</MzIdentML>"
    )
    Path("t").write_text(text)
    assert links_in("t") == (
        ["P1 1 - P2 34, score 7.5, t match 1", "P1 53 - P2 34, score 7.5, t match 2"],
        "6 rows: 2 links kept; left out: 1 below the engine's threshold, 1 decoy, "
        "1 of lower rank, 1 within one peptide\n",
    )
    Path("t").write_text(text[:-20])
    assert "damaged or cut short" in fail("sixdock", "links", "t", *BOTH)


@pytest.mark.parametrize(
    ("engine", "changes", "cause"),
    [
        ("MS Annika", {"12": "22.7"}, '"22.7" is not a residue number'),
        ("MS Annika", {"12": "1,022"}, "may mark thousands"),
        ("MS Annika", {"False": "unsure"}, '"unsure" in column 10, DECOY, is not understood'),
        ("MeroX", {">P1": ">P1 OS=E. coli (strain K12)", "11": "11.5"}, "not a residue number"),
        ("pLink", {"P1(12)-P2(34)/": "P1(x)-P2(34)/"}, "expected sites such as"),
    ],
)
def test_a_bad_row_is_refused_by_its_line_unless_it_is_about_other_proteins(engine, changes, cause):
    write_changed(engine, {cell: new for cell, new in changes.items() if ">" in cell}, changes)
    assert re.search(f"t, line 3: .*{cause}", fail("sixdock", "links", "t", *BOTH))
    Path("plain").write_text("prot1,res1,prot2,res2\nD,22,E,66\n")
    done = succeed("sixdock", "links", "t", "plain", "--map", "D=D", "E=E")
    assert "t, line 3: left out, as it is about other proteins" in done.stderr


@pytest.mark.parametrize(("engine", "decoy"), [("xiSEARCH", "REV_P2"), ("xiFDR", "decoy:P2")])
def test_a_place_in_a_decoy_is_none_in_its_real_protein(engine, decoy):
    write_changed(engine, {"P1": f"{decoy};P1", "11": "101;11", "12": "102;12"})
    links = succeed("sixdock", "links", "t", *BOTH).stdout.splitlines()[1:]
    assert links == ["A 12 CA B 34 CA 0 30"]


HEADER = ["prot1", "res1", "prot2", "res2"]


def workbook(**sheets):
    from openpyxl import Workbook

    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@needs_openpyxl
def test_every_visible_sheet_of_links_is_read():
    book = workbook(
        Legend=[["Table 2"]],
        Draft=[HEADER, ["P1", 9, "P2", 9]],
        DSS=[["Links"], HEADER, ["P1", 1, "P2", 2]],
        EDC=[HEADER, ["P1", 3, "P2", 4]],
    )
    book["Draft"].sheet_state = "hidden"
    book.save("t.xlsx")
    links, said = links_in("t.xlsx", *BOTH, "--linker", "EDC=20")
    assert links == ["P1 1 - P2 2, t.xlsx sheet DSS, row 3", "P1 3 - P2 4, t.xlsx sheet EDC, row 2"]
    assert "A 3 CA B 4 CA 0 20" in Path("out").read_text()
    assert 'the sheet "Legend" is left out' in said


@needs_openpyxl
def test_a_sheet_of_decoys_is_left_out():
    decoys = [HEADER, ["P1", 3, "P2", 4]]
    workbook(**{"No decoys": [HEADER, ["P1", 1, "P2", 2]], "Decoys": decoys}).save("t.xlsx")
    links, said = links_in("t.xlsx")
    assert links == ["P1 1 - P2 2, t.xlsx sheet No decoys, row 2"]
    assert 'the sheet "Decoys" is left out' in said
    workbook(Decoys=decoys).save("t.xlsx")
    assert "it holds decoys" in fail("sixdock", "links", "t.xlsx", *BOTH)


@needs_openpyxl
def test_a_formula_needs_its_stored_value():
    workbook(Links=[[*HEADER, "Decoy"], ["P1", 1, "P2", 2, "=1>2"]]).save("t.xlsx")
    assert 'E2 of the sheet "Links" has no stored' in fail("sixdock", "links", "t.xlsx", *BOTH)
    for kind, value in ((b"b", b"0"), (b"str", b"")):
        cell = b'<c r="E2" t="%s"><f>A1</f><v>%s</v></c>' % (kind, value)
        with zipfile.ZipFile("t.xlsx") as old, zipfile.ZipFile("saved.xlsx", "w") as new:
            for name in old.namelist():
                new.writestr(name, re.sub(rb'<c r="E2".*?</c>', cell, old.read(name)))
        assert links_in("saved.xlsx")[0] == ["P1 1 - P2 2, saved.xlsx row 2"]


@needs_openpyxl
def test_a_sheet_is_read_as_it_looks():
    from openpyxl.styles import PatternFill

    rows = [["P1", 1, "P2", 1, 0.01], [None, 2, None, 2, 0.31], [None, 3, None, 3, 2]]
    book = workbook(Links=[[*HEADER, "FDR (%)"], *rows, ["P1", 4, "P2", 4, 0]])
    sheet = book["Links"]
    sheet.merge_cells("A2:A4")
    sheet.merge_cells("C2:C4")
    sheet["E2"].number_format = sheet["E3"].number_format = "0%"
    sheet["E4"].number_format = '0"%"'
    sheet.row_dimensions[5].hidden = True
    sheet["XFD1048576"].fill = PatternFill("solid", "FFFF00")
    book.save("t.xlsx")
    links, said = links_in("t.xlsx")
    assert links == ["P1 1 - P2 1, FDR 1%, t.xlsx row 2", "P1 3 - P2 3, FDR 2%, t.xlsx row 4"]
    assert "4 rows: 2 links kept; left out: 1 by FDR, 1 hidden or commented out" in said


@needs_openpyxl
def test_a_workbook_without_links_shows_its_header():
    workbook(Legend=[["Table 2"]], Links=[["Bait", "At", "Prey", "At"]]).save("t.xlsx")
    assert "among: Bait, At, Prey, At." in fail("sixdock", "links", "t.xlsx", *BOTH)


def test_a_workbook_past_the_limit_is_refused():
    with zipfile.ZipFile("t.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = 251_000_000
    assert "the limit for a workbook, 250 MB" in fail("sixdock", "links", "t.xlsx", *BOTH)


def test_only_a_workbook_needs_the_extra():
    script = """
import sys
sys.modules["openpyxl"] = None
from sixdock_launch import run_sixdock
sys.exit(run_sixdock())
"""
    with zipfile.ZipFile("t.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    done = run(sys.executable, "-c", script, "links", "t.xlsx", *BOTH)
    assert "pip install 'sixdock[engines]'" in done.stderr
    write_changed("Scout", {})
    assert run(sys.executable, "-c", script, "links", "t", *BOTH).returncode == 0


@needs_openpyxl
@pytest.mark.skipif(not (REFERENCE.parent / "benchmark").is_dir(), reason="there is no ../shared")
@pytest.mark.parametrize(
    ("name", "rows", "first"),
    [
        ("msannika.xlsx", 10, "YP_009725304.1 79 YP_009725304.1 72"),
        ("plink_spectra.csv", 59, "sp|CAS9HALO|CAS9_HALO 530 sp|CAS9HALO|CAS9_HALO 504"),
        ("scout.csv", 59, "CAS9HALO 1111 CAS9HALO 1180"),
        ("xlinkx.xlsx", 157, "sp|CAS9HALO|CAS9_HALO 746 sp|CAS9HALO|CAS9_HALO 504"),
        ("xi.mzid", 22, "P0AGE9 256 P0A836 146"),
        ("xisearch.csv", 22, "P31660 366 P31660 234"),
    ],
)
def test_real_exports_give_their_links(name, rows, first):
    protein1, residue1, protein2, residue2 = first.split()
    path = REFERENCE.parent / "benchmark/exports" / name
    done = succeed("sixdock", "links", path, "--map", f"{protein1}=A", f"{protein2}=B")
    lines = done.stdout.splitlines()
    if protein1 == protein2:  # Either copy may hold either end.
        pair = "(segid A and resid {} and name CA) (segid B and resid {} and name CA)".format
        assert lines[1] == f"assign {pair(residue1, residue2)} 30 30 0"
        assert lines[2] == f"    or {pair(residue2, residue1)}"
    else:
        assert lines[1] == f"A {residue1} CA B {residue2} CA 0 30"
    assert re.search(f"^{rows} rows", done.stderr, re.MULTILINE)
    assert "unreadable" not in done.stderr
