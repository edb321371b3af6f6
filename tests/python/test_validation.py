"""What says how well placed models fit, and the mmCIF that they are written as."""

import csv
import pickle
from pathlib import Path

import gemmi
import numpy as np
import pytest

import prepare
import sixdock
from commands import succeed
from noisy import model_of, noisy_map, xyz_of

pytestmark = pytest.mark.usefixtures("folder")


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_residues_without_density_score_low_and_other_density_is_left(tmp_path):
    atoms, xyz = prepare.read_atoms("D"), xyz_of("D")
    end = np.array([int(atom[22:26]) > 92 for atom in atoms])
    xyz[end] += (
        5 * (xyz[end].mean(0) - xyz.mean(0)) / np.linalg.norm(xyz[end].mean(0) - xyz.mean(0))
    )
    lines = (
        f"{a[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{a[54:]}" for a, (x, y, z) in zip(atoms, xyz, strict=True)
    )
    Path("off.pdb").write_text("".join(lines))
    fits = sixdock.refine(noisy_map("DA", 4, noise=0.05), 4, "off.pdb", search=False)
    found = pickle.loads(pickle.dumps(fits)).validation
    scores = np.array([one.cc for one in found.residues])
    assert scores[92:].mean() < 0.3 < 0.7 < scores[:90].mean()

    def left_at(chain):
        rest = found.unexplained
        z, y, x = np.rint((xyz_of(chain) - rest.origin) / rest.voxel_size).astype(int).T[::-1]
        return rest.values[z, y, x].mean()

    assert left_at("D") < left_at("A") / 3
    fits.write("out")
    assert [float(row["cc"]) for row in rows("out/residues.csv")] == pytest.approx(scores, abs=1e-3)
    assert np.array_equal(sixdock.Map("out/unexplained.mrc").values, found.unexplained.values)


@pytest.mark.parametrize("resolution", [5, 9])
def test_the_fsc_falls_where_the_map_s_detail_ends(resolution, tmp_path):
    density = noisy_map("DE", resolution, noise=0.03)
    found = sixdock.refine(density, 0.8 * resolution, model_of("DE", tmp_path), search=False)
    assert found.validation.fsc_resolution == pytest.approx(resolution, rel=0.15)
    assert found.validation.fsc[:3, 1].min() > 0.8


def test_clashes_are_counted_and_keep_an_assembly_from_being_green(tmp_path):
    """The second model has a stray stretch that lies where the first one's is."""
    stray = [f"{a[:21]}E{int(a[22:26]) + 200:4}{a[26:]}" for a in prepare.read_atoms("D")[80:125]]
    Path("greedy.pdb").write_text("".join(prepare.read_atoms("AE") + stray))
    models = [model_of("DH", tmp_path, seed=1), "greedy.pdb"]
    built = sixdock.assemble(noisy_map("ADEH", 4, noise=0.05), 4, models)
    (clash,) = built.validation.clashes
    a, b = (built.structure(i).coordinates for i in range(2))
    assert clash.atom_pairs == (np.linalg.norm(a[:, None] - b, axis=2) < 2.2).sum()
    assert 8 < clash.backbone_pairs < clash.atom_pairs
    built.write("out")
    page = Path("out/report.html").read_text()
    assert "Backbones interpenetrate" in page
    assert "answer doubt" in page
    assert rows("out/clashes.csv")[0]["atom_pairs"] == str(clash.atom_pairs)


def test_a_page_names_its_kind_of_cc():
    for flag, kind in (("-l", "best filtered cc"), ("-nl", "best unfiltered cc")):
        succeed("powerfit", "map.mrc", "8", "model.pdb", "-a", "63", flag, "--report")
        assert kind in Path("report.html").read_text()


def annotated(path):
    """Chain D with more sequence than atoms, a helix, a sheet, a disulphide and an ion."""
    Path("bare.pdb").write_text("".join(prepare.read_atoms("D")))
    made = gemmi.read_structure("bare.pdb")
    made.setup_entities()
    chain = made[0]["D"]
    made.entities[0].full_sequence = ["MET", "HIS", *(residue.name for residue in chain)]

    def address(number, atom=""):
        return gemmi.AtomAddress("D", chain[number - 1].seqid, chain[number - 1].name, atom)

    helix, strand, sheet = gemmi.Helix(), gemmi.Sheet.Strand(), gemmi.Sheet("B")
    helix.start, helix.end, strand.start, strand.end = map(address, (54, 70, 15, 22))
    sheet.strands.append(strand)
    made.helices.append(helix)
    made.sheets.append(sheet)
    bond = gemmi.Connection()
    bond.name, bond.type, bond.asu = "one", gemmi.ConnectionType.Disulf, gemmi.Asu.Same
    bond.partner1, bond.partner2 = (address(r.seqid.num, "SG") for r in chain if r.name == "CYS")
    made.connections.append(bond)
    made.assign_label_seq_id()
    if path.endswith(".cif"):
        made.make_mmcif_document().write_file(path)
    else:
        made.write_pdb(path)
    return made


@pytest.mark.parametrize("source", ["in.pdb", "in.cif", "object"])
def test_mmcif_keeps_entities_sequences_helices_sheets_and_bonds(source):
    given = annotated(source)
    model = sixdock.Structure(given if source == "object" else source, rename="B")
    built = sixdock.assemble("map.mrc", 8, model, copies=2, angle=20)
    built.write("out", format="cif")
    whole = gemmi.read_structure("out/assembly.cif")
    (entity,) = whole.entities
    assert entity.full_sequence == given.entities[0].full_sequence
    ids = [chain.name for chain in whole[0]]
    assert entity.subchains == ids == ["B", "A"]
    assert [chain[0].label_seq for chain in whole[0]] == [3, 3]
    assert [(h.start.chain_name, h.end.res_id.seqid.num) for h in whole.helices] == [
        ("B", 70),
        ("A", 70),
    ]
    assert [sheet.strands[0].start.chain_name for sheet in whole.sheets] == ids
    assert [bond.partner2.chain_name for bond in whole.connections] == ids
    assert not list(Path("out").glob("*.pdb"))


def test_biopython_reads_it_with_its_sequence():
    from Bio import SeqIO
    from Bio.PDB import MMCIFParser

    given = annotated("in.pdb")
    succeed(
        "powerfit", "map.mrc", "8", "in.pdb", "--residues", "5-90", "-a", "63", "--format", "cif"
    )
    assert len(MMCIFParser(QUIET=True).get_structure("", "fit_1.cif")[0]["D"]) == 86
    (record,) = SeqIO.parse("fit_1.cif", "cif-seqres")
    assert record.seq == gemmi.one_letter_code(given.entities[0].full_sequence)
    assert record.annotations["chain"] == "D"


def test_plddt_becomes_b_factors_and_real_ones_stay(caplog):
    atoms, xyz = prepare.read_atoms("D"), xyz_of("D")
    plddt = np.where(np.linalg.norm(xyz - xyz.mean(0), axis=1) < 15, 90, 70)
    Path("af.pdb").write_text(
        "".join(f"{a[:60]}{p:6.2f}{a[66:]}" for a, p in zip(atoms, plddt, strict=True))
    )
    sixdock.Structure("af.pdb").write("b.pdb", plddt_to_b=True)
    written = [float(line[60:66]) for line in Path("b.pdb").read_text().splitlines()[:-1]]
    assert written == pytest.approx(np.where(plddt == 90, 11.96, 59.22))
    assert not caplog.text
    sixdock.Structure("b.pdb").write("again.pdb", plddt_to_b=True)
    assert Path("again.pdb").read_text() == Path("b.pdb").read_text()
    assert "holds no pLDDT" in caplog.text
