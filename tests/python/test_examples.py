import json
import math
import re
from pathlib import Path

import pytest

import prepare
import stand_ins
from commands import succeed, table
from models import atoms

EXAMPLES = Path(prepare.__file__).parent


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    return folder, succeed(EXAMPLES / "run", folder)


def rmsd(records, others):
    pairs = zip(map(prepare.position, records), map(prepare.position, others), strict=True)
    return math.sqrt(sum(math.dist(a, b) ** 2 for a, b in pairs) / len(records))


def test_the_links_state_their_distances_in_the_crystal():
    places = {
        (atom[21], atom[22:26].strip(), atom[12:16].strip()): prepare.position(atom)
        for atom in prepare.read_atoms("DEFGHAC")
    }
    for line in (EXAMPLES / "links.txt").read_text().splitlines()[2:]:
        words = line.split()
        distance = math.dist(places[tuple(words[:3])], places[tuple(words[3:6])])
        assert f"# {distance:.1f}" in line
        assert (distance > float(words[7])) == ("false" in line)


def test_dock_finds_the_false_link(ran):
    folder, _ = ran
    at_least = [row[3] for row in table(folder / "links/accessible_complexes.out")]
    assert at_least[7] > 0
    assert at_least[8] == 0
    assert table(folder / "links/violations.out")[7] == [7, 0, 0, 0, 0, 1, 0, 0, 0]
    assert max(table(folder / "links/z-score.out"), key=lambda row: row[3])[0] == 5
    assert rmsd(atoms(folder / "links/pose_1.pdb"), prepare.read_atoms("AC")) < 2


def test_fit_finds_all_five_subunits(ran):
    folder, _ = ran
    fits = [
        [line for line in path.read_text().splitlines() if line.startswith("ATOM")]
        for path in folder.glob("fits/fit_[1-5].pdb")
    ]
    assert len(fits) == 5
    for chain in "DEFGH":
        assert min(rmsd(fit, prepare.read_atoms(chain)) for fit in fits) < 1.5, chain


def test_the_readme_shows_what_the_commands_print(ran):
    _, done = ran
    readme = (EXAMPLES / "README.md").read_text()
    shown = "".join(re.findall(r"```console\n(.*?)```", readme, re.DOTALL)).splitlines()
    assert len(shown) > 10
    assert set(shown) <= {*done.stdout.splitlines(), *done.stderr.splitlines()}


def test_the_notebook_mends_the_hinge_and_names_the_wrong_tail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = {}
    for cell in json.loads((EXAMPLES / "fit_a_prediction.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), made)
    assert [doubt.kind for doubt in made["rigid"].assessment.doubts] == ["domain out"]
    assert made["fit"].sure
    assert Path("fitted/fit_1.cif").is_file()

    made["fit"].structure().write("fit.pdb")
    truth = {one[22:26]: one for one in prepare.read_atoms("A") if one[12:16] == " CA "}
    errors = {
        int(one[22:26]): rmsd([one], [truth[one[22:26]]])
        for one in atoms(Path("fit.pdb"))
        if one[12:16] == " CA "
    }
    assert max(errors[number] for number in errors if number < stand_ins.TAIL) < 1
    residues = made["fit"].validation.refinement.residues
    assert {number for number in errors if errors[number] > 3} <= {
        one.number for one in residues if one.rebuild
    }
