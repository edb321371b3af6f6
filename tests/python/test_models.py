"""Models as simulations and databases write them, in every command and call that reads one."""

import itertools
import json
from pathlib import Path

import gemmi
import numpy as np
import pytest

import prepare
import sixdock
from commands import DISVIS, POWERFIT, results, succeed
from models import atoms

pytestmark = pytest.mark.usefixtures("folder")


def solvate(path):
    """Puts a box of water, with some salt, round the model."""
    solute = atoms(path)
    points = np.array([prepare.position(atom) for atom in solute])
    axes = [np.arange(a - 9, b + 9, 4) for a, b in zip(points.min(0), points.max(0), strict=True)]
    free = (p for p in itertools.product(*axes) if np.linalg.norm(points - p, axis=1).min() > 3)
    lines = [
        f"ATOM  {n:5} {' OW  SOL' if n % 50 else 'NA    NA'}  {n:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
        for n, (x, y, z) in enumerate(free)
    ]
    Path(path).write_text("\n".join([*solute, *lines, ""]))
    return len(solute), len(lines)


def as_models(path, chains):
    """Each chain becomes a MODEL, under the first one's id."""
    blocks = [[a[:21] + chains[0] + a[22:] for a in atoms(path, chain)] for chain in chains]
    text = "".join(f"MODEL {n:8}\n" + "\n".join(b) + "\nENDMDL\n" for n, b in enumerate(blocks, 1))
    Path(path).write_text(text)


@pytest.mark.parametrize(("command", "model"), [(DISVIS, "receptor.pdb"), (POWERFIT, "model.pdb")])
def test_a_solvated_model_gives_the_files_of_the_dry_one(command, model):
    assert "left out" not in succeed(*command, "-d", "dry").stderr
    solvate(model)
    assert "--keep-solvent" in succeed(*command, "-d", "wet").stderr
    assert results("wet") == results("dry")
    assert "left out" not in succeed(*command, "-a", "360", "--keep-solvent", "-d", "kept").stderr


@pytest.mark.parametrize(
    ("words", "written"),
    [
        (POWERFIT, "fit_1.pdb"),
        (["sixdock", "screen", "map.mrc", "8", "model.pdb", "-a", "36"], "fit_1.pdb"),
        (["sixdock", "assemble", "map.mrc", "8", "model.pdb", "-a", "36"], "assembly.pdb"),
    ],
)
def test_a_fit_takes_all_the_models_of_an_assembly(words, written):
    count = len(atoms("model.pdb"))
    as_models("model.pdb", "DE")
    assert "first of its models" not in succeed(*words, "-d", "out").stderr
    assert len(sixdock.Structure(Path("out", written))) == count


def test_the_other_commands_take_all_the_models_too():
    score = ["powerfit-score", "map.mrc", "8", "model.pdb"]
    whole = succeed(*score).stdout
    succeed("atom2dens", "model.pdb", "8", "chains.mrc")
    succeed("disvis", "model.pdb", *DISVIS[2:], "-d", "chains")
    as_models("model.pdb", "DE")
    Path("links.txt").write_text(Path("links.txt").read_text().replace("E ", "A "))

    assert succeed(*score).stdout == whole
    succeed("atom2dens", "model.pdb", "8", "models.mrc")
    assert Path("models.mrc").read_bytes() == Path("chains.mrc").read_bytes()
    succeed("disvis", "model.pdb", *DISVIS[2:], "-d", "models")
    assert results("models") == results("chains")


def test_of_an_ensemble_the_first_model_is_used_unless_all_are_asked_for():
    as_models("model.pdb", "D")
    succeed("atom2dens", "model.pdb", "8", "one.mrc")
    as_models("model.pdb", "DD")
    assert "--all-models" in succeed("atom2dens", "model.pdb", "8", "first.mrc").stderr
    succeed("atom2dens", "model.pdb", "8", "both.mrc", "--all-models")
    one, first, both = (Path(f"{name}.mrc").read_bytes() for name in ("one", "first", "both"))
    assert one == first != both


def test_gemmi_s_structures_are_treated_as_files_are(caplog):
    dry, solvent = solvate("receptor.pdb")
    wet = gemmi.read_structure("receptor.pdb")
    assert len(sixdock.Structure(wet)) == dry
    assert "keep_solvent=True" in caplog.text
    assert len(sixdock.Structure(wet, keep_solvent=True)) == dry + solvent

    whole = sixdock.Structure("model.pdb").coordinates
    as_models("model.pdb", "DE")
    assembly = gemmi.read_structure("model.pdb")
    assert np.array_equal(sixdock.Structure(assembly).coordinates, whole)
    as_models("model.pdb", "DDD")
    ensemble = gemmi.read_structure("model.pdb")
    assert len(sixdock.Structure(ensemble)) == len(whole)
    assert len(sixdock.Structure(ensemble, all_models=True)) == 3 * len(whole)

    beads = [a[:12] + " BB " + a[16:66] for a in atoms("ligand.pdb") if a[12:16] == " CA "]
    sixdock.Structure(gemmi.read_pdb_string("\n".join(beads))).write("beads.pdb")
    assert {a[76:78] for a in atoms("beads.pdb")} == {" C"}


def test_disvis_warns_that_a_trace_leaves_gaps():
    assert "gaps" not in succeed(*DISVIS).stderr
    Path("ligand.pdb").write_text("\n".join(a for a in atoms("ligand.pdb") if a[12:16] == " CA "))
    assert "ligand.pdb is a CA trace" in succeed(*DISVIS).stderr


def test_flags_that_leave_the_scan_alone_leave_a_shard_s_fingerprint_alone():
    def fingerprint(*flags):
        succeed(*POWERFIT, "--shard", "0/9", *flags, "-d", "shard")
        (path,) = Path("shard").glob("*.partial")
        return json.loads(path.read_bytes().split(b"\n")[1])["fingerprint"]

    plain = fingerprint()
    assert fingerprint("--cpu-backend", "rust", "--no-lcc") == plain
    assert fingerprint("--keep-solvent") != plain
