"""Finding a table's proteins in structures, by their sequences."""

import random
import re
from pathlib import Path

import pytest

import prepare
from commands import fail, run, succeed
from tables import End, end, number_of, numbered, restraints, sequence, write_chains, write_xquest

pytestmark = pytest.mark.usefixtures("folder")
PAIRS = [(7, 12), (25, 30), (53, 142), (66, 173), (97, 100)]  # In chains E and A.
LINKS = ["sixdock", "links", "t.csv", "--receptor", "b.pdb", "--ligand", "a.pdb"]


@pytest.fixture(autouse=True)
def _inputs(folder):
    write_chains("b.pdb", "E")
    write_chains("a.pdb", "A")
    write_xquest("t.csv", [(end("B", "E", b, 9), end("A", "A", a, -1)) for b, a in PAIRS])


def whole_sequence(chain):
    """Chain A lacks two residues."""
    known = sequence(chain)
    return "".join(known.get(number, "G") for number in range(1, max(known) + 1))


def lines(pairs):
    return [f"E {b} CA A {a} CA 0 30" for b, a in pairs]


def test_chains_and_tags_are_found():
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(PAIRS)
    assert "A is chain A, numbered 1 higher\nB is chain E, numbered 9 lower\n" in done.stderr


def test_gaps_that_the_numbers_hide_are_found():
    kept = [n for n in sequence("A") if not (60 <= n < 75 or 150 <= n < 153)]
    anew = {n: i for i, n in enumerate(kept, start=1)}
    write_chains("a.pdb", "A", lambda a: (n := anew.get(number_of(a))) and numbered(a, n))
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines((b, anew[a]) for b, a in PAIRS)
    assert "chain A, renumbered" in done.stderr


def test_a_jump_in_the_numbers_is_no_gap():
    write_chains("a.pdb", "A", lambda a: numbered(a, number_of(a) + 500 * (number_of(a) > 120)))
    assert restraints(succeed(*LINKS).stdout) == lines((b, a + 500 * (a > 120)) for b, a in PAIRS)


def test_an_end_that_is_not_modelled_moves_only_on_request():
    write_chains("a.pdb", "A", lambda atom: None if 141 <= number_of(atom) <= 147 else atom)
    done = succeed(*LINKS, "--max-move", "1")
    assert restraints(done.stdout) == lines(pair for pair in PAIRS if pair[1] != 142)
    assert "1 not modelled" in done.stderr
    assert "E 53 CA A 140 CA 0 37.6" in succeed(*LINKS, "--max-move", "2").stdout


def test_an_end_on_another_residue_is_left_out():
    write_chains("b.pdb", "E", lambda a: a.replace("LYS", "ALA") if number_of(a) == 25 else a)
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(pair for pair in PAIRS if pair[0] != 25)
    assert "other residues than the table, first in t.csv, line 3" in done.stderr


def test_wrong_offsets_are_caught():
    done = succeed(*LINKS, "A=A:1")
    assert restraints(done.stdout) == lines(PAIRS)
    assert "5 on another kind of residue" in run(*LINKS, "A=A:3").stderr


def test_copies_make_an_ambiguous_restraint_that_disvis_reads():
    write_chains("b.pdb", "DEF")
    succeed(*LINKS, "-o", "links.tbl")
    text = Path("links.tbl").read_text()
    assert text.count("assign") == len(PAIRS)
    assert all(f"(segid {chain} and resid 25 and name CA)" in text for chain in "DEF")
    succeed("disvis", "b.pdb", "a.pdb", "links.tbl", "-a", "360", "-vs", "3")
    assert "D LYS 25 CA - A GLU 30 CA, or 2 more; B 34 - A 29" in Path("report.html").read_text()


def test_a_relative_s_chain_is_not_taken_for_a_copy():
    def mutated(atom):
        is_changed = number_of(atom) % 7 == 2
        return f"{atom[:17]}{'TRP' if is_changed else atom[17:20]} X{atom[22:]}"

    relative = "".join(map(mutated, prepare.read_atoms("D")))
    Path("b.pdb").write_text(Path("b.pdb").read_text() + relative)
    assert restraints(succeed(*LINKS).stdout) == lines(PAIRS)
    Path("b.pdb").write_text(relative)
    assert "which may be a relative's" in succeed(*LINKS).stderr


def test_an_unrelated_structure_matches_nothing():
    write_chains("a.pdb", "C")
    assert "5 of other proteins" in run(*LINKS).stderr
    assert "no chain has the sequence of any" in fail(*LINKS[:3], "--map", "a.pdb")


def test_a_table_without_peptides_needs_a_fasta_file():
    rows = "".join(f"sp|Q1|B,{b + 4},Q2,{a}\n" for b, a in PAIRS)
    Path("t.csv").write_text(f"prot1,res1,prot2,res2\n{rows}")
    assert "give the sequences with --fasta" in fail(*LINKS)
    letters = {chain: whole_sequence(chain) for chain in "EA"}
    Path("s.fa").write_text(f">Q1 tagged\nMHHH{letters['E']}\n>tr|Q2|A\n{letters['A']}\n")
    assert restraints(succeed(*LINKS, "--fasta", "s.fa").stdout) == lines(PAIRS)


def test_peptides_without_numbers_are_found_in_the_chains():
    ends = [(end("B", "E", b), end("A", "A", a)) for b, a in PAIRS]
    rows = "".join(f"B,{b.peptide},{b.in_peptide},A,{a.peptide},{a.in_peptide}\n" for b, a in ends)
    Path("t.csv").write_text(f"Protein1,PepSeq1,LinkPos1,Protein2,PepSeq2,LinkPos2\n{rows}")
    assert restraints(succeed(*LINKS).stdout) == lines(PAIRS)


def test_with_map_each_chain_is_a_body():
    write_chains("both.pdb", "EA")
    assert restraints(succeed(*LINKS[:3], "--map", "both.pdb").stdout) == lines(PAIRS)
    assert "a chain E" in fail(*LINKS[:3], "--map", "both.pdb", "b.pdb")


def test_a_fasta_entry_of_another_name_is_found_by_its_peptides():
    write_chains("a.pdb", "A", lambda atom: atom if number_of(atom) < 160 else None)
    short = end("A", "A", 30)._replace(peptide="AEA", in_peptide=2, number=161)
    write_xquest("t.csv", [(end("B", "E", 25), one) for one in (end("A", "A", 173), short)])
    assert "2 of other proteins" in run(*LINKS).stderr
    Path("s.fa").write_text(f">other\n{whole_sequence('A')}\n")
    moved = succeed(*LINKS, "--fasta", "s.fa", "--max-move", "2").stdout
    assert restraints(moved) == ["E 25 CA A 159 CA 0 37.6"]


def test_a_link_that_one_structure_meets_alone_is_no_restraint():
    write_chains("a.pdb", "DA")
    write_xquest("t.csv", [(end("B", "E", b), end("A", "A", a)) for b, a in ((97, 30), (54, 173))])
    done = succeed(*LINKS)
    assert restraints(done.stdout) == ["E 54 CA A 173 CA 0 30"]
    assert "1 within one body" in done.stderr


def test_a_second_fasta_file_adds():
    Path("t.csv").write_text(
        "prot1,res1,prot2,res2\n" + "".join(f"P,{b},Q,{a}\n" for b, a in PAIRS)
    )
    Path("p.fa").write_text(f">P\n{whole_sequence('E')}\n")
    Path("q.fa").write_text(f">Q\n{whole_sequence('A')}\n")
    assert restraints(succeed(*LINKS, "--fasta", "p.fa", "--fasta", "q.fa").stdout) == lines(PAIRS)


@pytest.mark.parametrize("swapped", [(0, 3), range(5)], ids=["some", "all"])
def test_a_peptide_goes_to_the_end_that_it_fits(swapped):
    def turned(first, second):
        return first._replace(
            peptide=second.peptide, in_peptide=second.in_peptide
        ), second._replace(peptide=first.peptide, in_peptide=first.in_peptide)

    links = [(end("B", "E", b, 9), end("A", "A", a, -1)) for b, a in PAIRS]
    absent = [turned(End("C", 3 * a.number, "WWHHMMKWWH", 7), a) for _, a in links]
    links = [turned(*link) if i in swapped else link for i, link in enumerate(links)]
    write_xquest("t.csv", links + absent)
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(PAIRS)
    assert "C is chain" not in done.stderr


def test_a_shared_or_short_peptide_names_no_chain():
    links = [(end("B", "E", b), end("A", "A", a)) for b, a in PAIRS]
    b, a = links[1]
    shared = b._replace(protein="B;Shared", number="25;700")
    short = b._replace(protein="Short", peptide=b.peptide[2:8], in_peptide=4)
    write_xquest("t.csv", [*links, (shared, a), (short, a)])
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(PAIRS)
    assert re.findall(r"(\w+) is chain", done.stderr) == ["A", "B"]


def test_a_protein_that_matches_a_chain_is_no_decoy():
    links = [(end("Rev_protein", "E", b), end("A", "A", a)) for b, a in PAIRS]
    decoy = end("REV_A", "A", 30)
    write_xquest("t.csv", [*links, (links[0][0], decoy._replace(peptide=decoy.peptide[::-1]))])
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(PAIRS)
    assert "left out: 1 decoy" in done.stderr


def test_a_decoy_does_not_get_the_sequence_of_its_real_protein():
    rows = "".join(f"sp|P|B,{b},Q,{a}\n" for b, a in PAIRS)
    Path("t.csv").write_text(f"prot1,res1,prot2,res2\n{rows}REV_sp|P|B,9,Q,9\nsp|P|DECOY_B,8,Q,8\n")
    Path("s.fa").write_text(f">sp|P|B\n{whole_sequence('E')}\n>Q\n{whole_sequence('A')}\n")
    done = succeed(*LINKS, "--fasta", "s.fa")
    assert restraints(done.stdout) == lines(PAIRS)
    assert "left out: 2 decoy" in done.stderr


def test_a_table_of_nothing_but_peptides_is_placed_by_the_chains():
    def marked(chain, number):
        _, _, peptide, at = end("", chain, number)
        return f"{peptide[: at - 1]}[{peptide[at - 1]}]{peptide[at:]}"

    rows = "".join(f"{marked('E', b)},{marked('A', a)}\n" for b, a in PAIRS)
    Path("t.csv").write_text(f"Sequence A,Sequence B\n{rows}WWHH[K]MMWW,{marked('A', 30)}\n")
    write_chains("a.pdb", "A", lambda atom: None if number_of(atom) in (146, 147) else atom)
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(PAIRS)
    assert done.stderr == "6 rows: 5 links kept; left out: 1 of other proteins\n"


def test_many_rows_about_other_proteins_are_only_counted():
    draw = random.Random(1)

    def other():
        peptide = "".join(draw.choices("ACDEFGHKLMNPQRSTVWY", k=12))
        return End(f"X{draw.randrange(2000)}", draw.randrange(20, 900), peptide, 5)

    links = [(end("B", "E", b), end("A", "A", a)) for b, a in PAIRS]
    write_xquest("t.csv", links + [(other(), other()) for _ in range(20_000)])
    done = succeed(*LINKS)
    assert restraints(done.stdout) == lines(PAIRS)
    assert "5 links kept; left out: 20000 of other proteins" in done.stderr


@pytest.mark.parametrize("shift", [0, 400])
def test_a_lone_short_peptide_counts_only_at_the_chain_s_own_numbers(shift):
    b = end("B", "E", 25, shift)
    write_xquest("t.csv", [(b._replace(peptide=b.peptide[2:8], in_peptide=4), end("A", "A", 30))])
    assert ("B is chain E" in run(*LINKS).stderr) == (shift == 0)
