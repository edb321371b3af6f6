"""What the analyses must find in public cases, whose files are kept outside the repository."""

import os
import re
import shutil
from pathlib import Path

import pytest

import prepare
from commands import run, succeed
from models import REFERENCE, alphas, atoms, complexes, needs_reference, rms_distance, rmsd, rows

CASES = REFERENCE / "crosslinks"
pytestmark = [needs_reference, pytest.mark.usefixtures("folder")]
slow = pytest.mark.skipif("SIXDOCK_SLOW_TESTS" not in os.environ, reason="run by .ci/full")


def test_the_tutorials_largest_set_lacks_its_two_false_links():
    names = ("PRE5.pdb", "PUP2.pdb", "restraints.txt")
    files = [CASES / "pre5-pup2-tutorial" / name for name in names]
    said = succeed("disvis", *files, "-vs", "2", "--sets").stdout
    assert rows("compatible_sets.out")[0][4] == "1+2+3+4+6+7+8"
    assert [row[0] for row in rows("verdicts.out") if row[1] != "kept"] == ["5", "9"]
    # Links 1 to 5 fit at another site. That makes no second one, but leaves 6 to 8 short of sure.
    assert "more than one binding site" not in said
    assert max(float(row[-1]) for row in rows("verdicts.out")[5:8]) < 0.99


@slow
def test_both_of_aquaporins_neighbours_are_found():
    case = CASES / "aqp4-homomer"
    names = ("monomer-A.pdb", "monomer-B.pdb", "crosslinks.txt")
    succeed("disvis", *(case / name for name in names), "-a", "9.72", "--sets")
    assert {row[4] for row in rows("compatible_sets.out")[:2]} == {"1+2+3+8", "4+5+6+7"}
    tetramer = atoms(case / "3GD8_tetramer.pdb")
    copies = {a[21]: [b for b in tetramer if b[21] == a[21]] for a in tetramer[::500]}
    assert min(rmsd(atoms(case / names[0]), copy) for copy in copies.values()) < 0.1
    nearest = [
        min((rmsd(atoms(f"set_{n}.pdb"), copy), chain) for chain, copy in copies.items())
        for n in (1, 2)
    ]
    print("RMSD and chain of the nearest neighbours:", nearest)
    assert max(nearest)[0] < 5
    assert nearest[0][1] != nearest[1][1]


@slow
def test_the_list_keeps_the_crystal_pose_of_rpb5():
    case = CASES / "polii-A-E"
    crystal = atoms(case / "1wcm_E.pdb")
    Path("turned.pdb").write_text("".join(prepare.turned(atom) + "\n" for atom in crystal))
    links = [line for line in (case / "restraints.dat").open() if line.startswith("A")]
    Path("true.dat").write_text("".join(links[:6]))
    molecules = [case / "1wcm_A.pdb", "turned.pdb"]
    succeed("disvis", *molecules, "true.dat", "-a", "9.72", "-vs", "2", "-wc", "100")
    succeed("disvis-complexes", "complexes.out", *molecules, "--cluster", "-n", "1")
    turned, truth = (list(alphas(records).values()) for records in (atoms("turned.pdb"), crystal))
    moves = [move for _, move in complexes("complexes.out")]

    def error(model, step=1):
        return rms_distance(map(moves[model - 1], turned[::step]), truth[::step])

    best = min((m for m in range(1, len(moves) + 1) if error(m, 40) < 6), key=error)
    assert error(best) < 3
    clusters = rows("complexes/clusters.out")
    rank, size, centre = next(row[:3] for row in clusters if str(best) in row[5].split("+"))
    print(f"{error(best):.2f} A, in cluster {rank} of {len(clusters)}, of {size} members;")
    print(f"its centre is {error(int(centre)):.2f} A from the crystal")


KEPT_6 = "restraints 1, 2, 3, 4, 5, 6 hold together"
# What each must say, in that order.
FAULTS = {
    # Its selected residues lie at the second site. test_verdicts.py tests the cutoff itself.
    "default-cutoff-empty": ["more than one binding site", "set 2: restraints 1, 2, 3, 4, 5 hold"],
    "duplicate-lines": ["line 3: it repeats line 2"],
    "homomer-intra": ["set 1: restraint 5 holds", *(f"aside: restraint {n}" for n in range(1, 5))],
    "interface-threshold-unstated": ["over 0.5 contacts"],
    "links-swapped-files": ["with the receptor and the ligand swapped"],
    "links-unmodelled-end-reversed": ["error: ", "has no residue 230"],
    "one-in-a-million": ["Suspect: restraint 5"],
    "plddt-message": ["B 5 was removed by --min-plddt (pLDDT 30)"],
    "shifted-numbering": ["by -3, 4 of 4 are lysines", "by -9, 4 of 4 are lysines"],
    "skip-missing-renumbers": ["line 2: left out", ": restraint 6 (A ALA 11"],
    "tight-interface": [KEPT_6, KEPT_6],
}


@slow
@pytest.mark.parametrize("name", FAULTS)
def test_the_faults_of_the_first_release_are_mended(name):
    for path in (REFERENCE.parent / "faults/links" / name).iterdir():
        shutil.copyfile(path, path.name)
    said = run("bash", "-c", "bash cmd 2>&1", env={"REF": str(REFERENCE)}).stdout
    assert re.search(".*".join(map(re.escape, FAULTS[name])), said, re.DOTALL), said
    if name == "skip-missing-renumbers":
        kept = [row[0] for row in rows("out/verdicts.out") if float(row[-1]) > 0.5]
        assert kept == ["1", "3", "4", "5"]
