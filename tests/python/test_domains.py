"""Predicted models: loose ends, domains at the wrong angle, and what says how well they fit."""

import csv
import gzip
import json
import lzma
import pickle
import zipfile

import gemmi
import numpy as np
import pytest

import prepare
import sixdock
from commands import fail, results, succeed
from models import REFERENCE, needs_reference
from noisy import model_of, noisy_map, xyz_of


def turn(degrees, axis):
    cross, angle = np.cross(np.eye(3), axis / np.linalg.norm(axis)), np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def predicted(path, degrees=0, tail=0, seed=0):
    """Two B subunits of the toxin stand in for domains, numbered from 1 and from 101.

    The second is swung away from the first about residue 98, and a loose tail may follow it.
    """
    atoms, first, second = prepare.read_atoms("DE"), xyz_of("D"), xyz_of("E")
    hinge = first[-1]
    axis = np.cross(first.mean(0) - hinge, second.mean(0) - hinge)
    xyz = np.vstack([first, (second - hinge) @ turn(degrees, axis).T + hinge])
    numbers = [int(a[22:26]) + 100 * (a[21] == "E") for a in atoms]
    plddt = [92 + np.sin(n) for n in numbers]
    outward = (xyz[-1] - xyz.mean(0)) / np.linalg.norm(xyz[-1] - xyz.mean(0))
    for n in range(tail):
        atoms.append(atoms[1])
        xyz = np.vstack([xyz, xyz[-1] + 3.5 * outward])
        numbers.append(199 + n)
        plddt.append(35)
    xyz = xyz @ turn(100, np.random.default_rng(seed).normal(size=3)) + 20
    path.write_text(
        "".join(
            f"ATOM  {i + 1:5}{a[11:21]}A{n:4}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00{b:6.2f}{a[66:]}"
            for i, (a, n, (x, y, z), b) in enumerate(zip(atoms, numbers, xyz, plddt, strict=True))
        )
    )
    return path


def error_of(structure, chains):
    truth = xyz_of(chains)
    return np.sqrt(((structure.coordinates[: len(truth)] - truth) ** 2).sum(axis=1).mean())


@pytest.fixture(scope="module")
def pair():
    return noisy_map("DE", 4.5, noise=0.1)


@pytest.mark.parametrize(("degrees", "seed"), [(25, 1), (70, 2)])
def test_a_domain_at_the_wrong_angle_is_brought_home(pair, degrees, seed, tmp_path):
    model = predicted(tmp_path / "af.pdb", degrees, tail=30, seed=seed)
    fits = sixdock.refine(pair, 4.5, model, domains=True)
    assert fits.sure
    # The tail is gone, but for the residue or two that pack against the domain.
    assert 0 <= len(fits.model) - len(xyz_of("DE")) <= 2
    assert error_of(fits.structure(0), "DE") < 0.7
    assert max(one.turn for one in fits.validation.domains) == pytest.approx(degrees, abs=3)
    assert np.median([one.cc for one in fits.validation.residues]) > 0.6
    assert fits.validation.fsc_resolution < 6


def test_domains_that_move_do_not_hide_a_map_of_the_other_hand(tmp_path):
    mirrored = noisy_map("DE", 6, noise=0.03).flipped()
    fits = sixdock.refine(mirrored, 6, predicted(tmp_path / "af.pdb", 70, seed=1), domains=True)
    assert (fits.sure, fits.flipped) == (True, True)
    assert max(one.turn for one in fits.validation.domains) == pytest.approx(70, abs=3)


def test_without_domains_it_is_not_sure_and_says_what_is_out(tmp_path, caplog):
    fits = sixdock.refine(noisy_map("DE", 4.5), 4.5, predicted(tmp_path / "af.pdb", 70))
    assert not fits.sure
    assert sorted(one.verdict for one in fits.validation.domains) == ["fits", "out"]
    assert "domains=True" in caplog.text
    fits.write(tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    (out,) = (one.residues for one in fits.validation.domains if one.verdict == "out")
    assert out in ("A:1-97", "A:1-98", "A:98-198", "A:101-198")  # The hinge may go with either.
    assert f"Residues {out} do not fit" in page
    assert "answer doubt" in page


def test_a_model_that_fits_whole_stays_whole(pair, tmp_path):
    model = sixdock.Structure(predicted(tmp_path / "af.pdb", seed=3))
    fits = sixdock.refine(pair, 4.5, model, domains=True, refine_atoms=False)
    assert fits.sure
    assert np.array_equal(fits.model.coordinates, model.coordinates)


def test_a_domain_without_density_is_left_out_and_named(tmp_path, caplog):
    model = predicted(tmp_path / "af.pdb", 70, seed=1)
    fits = sixdock.refine(noisy_map("D", 4.5), 4.5, model, domains=True)
    assert not fits.sure
    assert sorted(one.verdict for one in fits.validation.domains) == ["fits", "no place"]
    # The domains are alike, so either may take the site.
    placed = fits.structure(0).coordinates
    assert len(placed) == pytest.approx(len(xyz_of("D")), abs=10)
    assert np.median(np.linalg.norm(placed[:, None] - xyz_of("D"), axis=2).min(axis=1)) < 0.5
    assert "found no place" in caplog.text


def test_the_linker_says_which_copies_belong_together(tmp_path):
    """Either neighbour in the ring would fit the second domain, but only one is near."""
    model = predicted(tmp_path / "af.pdb", 70, seed=2)
    built = sixdock.assemble(noisy_map("DEFG", 4.5, noise=0.1), 4.5, model, copies=2, domains=True)
    errors = [
        [error_of(built.structure(i), pair) for pair in ("DE", "EF", "FG")]
        for i in range(len(built))
    ]
    assert errors
    assert np.min(errors, axis=1).max() < 1


def test_a_crystal_s_b_factors_trim_nothing(pair, tmp_path):
    model = model_of("DE", tmp_path, seed=1)
    assert len(sixdock.refine(pair, 4.5, model, domains=True).model) == len(model)


def blocks(sizes):
    """A PAE of rigid blocks that know nothing of one another."""
    block = np.repeat(range(len(sizes)), sizes)
    return np.where(block[:, None] == block, 2.0, 25.0)


@pytest.mark.parametrize("sizes", [[125, 71], [60, 136]])
def test_the_map_moves_a_boundary_to_the_hinge(pair, sizes, tmp_path):
    model = predicted(tmp_path / "af.pdb", 70, seed=1)
    fits = sixdock.refine(pair, 4.5, model, pae=blocks(sizes))
    assert len(fits.model) == len(xyz_of("DE"))
    assert error_of(fits.structure(0), "DE") < 0.7
    assert fits.sure


def test_the_map_finds_a_hinge_that_the_pae_has_missed(tmp_path):
    """The enzyme, and a B subunit that is turned about its first atom, pass for one domain."""
    atoms, xyz = prepare.read_atoms("AD"), xyz_of("AD")
    own, pivot = np.array([atom[21] == "D" for atom in atoms]), xyz_of("D")[0]
    xyz[own] = (xyz[own] - pivot) @ turn(60, np.array([1, 2, 0])).T + pivot
    lines = (
        f"{a[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{a[54:]}" for a, (x, y, z) in zip(atoms, xyz, strict=True)
    )
    (tmp_path / "bent.pdb").write_text("".join(lines))
    residues = sum(atom[12:16] == " CA " for atom in atoms)
    density = noisy_map("AD", 4.5, noise=0.1)
    fits = sixdock.refine(density, 4.5, tmp_path / "bent.pdb", pae=blocks([residues]))
    assert len(fits.validation.domains) == 2
    assert error_of(fits.structure(0), "AD") < 0.7


def as_each_predictor_writes(matrix, folder):
    rows, size = matrix.tolist(), len(matrix)
    first = {"residue1": np.repeat(range(size), size).tolist(), "distance": matrix.ravel().tolist()}
    forms = {"db": [{"predicted_aligned_error": rows}], "db_v1": [first], "af3": {"pae": rows}}
    for name, data in forms.items():
        (folder / f"{name}.json").write_text(json.dumps(data))
    (folder / "colab.json.gz").write_bytes(gzip.compress(json.dumps(forms["af3"]).encode()))
    (folder / "windows.json").write_text(json.dumps(forms["af3"], indent=1), "utf-16")
    (folder / "protenix.json").write_text(json.dumps({"token_pair_pae": rows}))
    (folder / "slim.json.xz").write_bytes(lzma.compress(json.dumps(forms["af3"]).encode()))
    np.savez_compressed(folder / "boltz.npz", pae=matrix)
    np.save(folder / "chai.npy", matrix[None].astype(np.float16))
    return [matrix, *folder.glob("*.json*"), *folder.glob("*.np?")]


def test_the_pae_draws_the_domains_in_any_predictor_s_form(pair, tmp_path):
    placed = sixdock.refine(pair, 4.5, predicted(tmp_path / "af.pdb")).structure(0)
    placed.write(tmp_path / "placed.pdb")
    part = sixdock.Structure(tmp_path / "placed.pdb", residues="11-198", rename="Q")
    for pae in as_each_predictor_writes(blocks([60, 136]), tmp_path):
        fits = sixdock.refine(pair, 4.5, part, pae=pae, search=False)
        assert [one.residues for one in fits.validation.domains] == ["Q:11-60", "Q:61-198"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON, npy or npz"),
        (b"PK\3\4", "damaged"),
        (b'{"plddt": [1]}', "holds no PAE"),
        (b'{"pae": [[1, 2], [3]]}', "rows of equal length"),
        (b'{"pae": [[1, 2, 3, 4]]}', "not a square"),
        (pickle.dumps({"pae": [[1]]}), "is a Python pickle"),
        (gzip.compress(pickle.dumps({"pae": [[1]]}), mtime=0), "is a Python pickle"),
        (pickle.dumps({"pae": [[1]]}, protocol=0), "is a Python pickle"),
        (pickle.dumps({"pae": [[1]]}, protocol=1), "is a Python pickle"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
        (b'{"pae": [[1, NaN], [3, 4]]}', "not a square"),
        (b'{"pae": [[1, 2], [3, 4]]}', "PAE of 2 residues, but model.pdb has 196"),
    ],
)
def test_a_wrong_pae_is_refused_by_name(folder, content, cause):
    (folder / "pae.json").write_bytes(content)
    message = fail("powerfit", "map.mrc", "8", "model.pdb", "--pae", "pae.json")
    assert "pae.json" in message
    assert cause in message


def test_lack_of_memory_does_not_make_a_pae_damaged(folder, monkeypatch):
    (folder / "pae.json").write_text('{"pae": [[1]]}')
    monkeypatch.setattr("json.loads", lambda text: bytes(2**62))
    with pytest.raises(MemoryError):
        sixdock.refine("map.mrc", 8, "model.pdb", pae="pae.json")


def test_a_pickle_inside_another_format_is_named(folder):
    np.save("pae.npy", np.array({"pae": [[1]]}))
    with zipfile.ZipFile("pae.pt", "w") as archive:
        archive.writestr("pae/data.pkl", pickle.dumps({"pae": [[1]]}))
    for name in ("pae.npy", "pae.pt"):
        assert "is a Python pickle" in fail("powerfit", "map.mrc", "8", "model.pdb", "--pae", name)


@pytest.mark.parametrize("name", ["pae.npz", "pae.npy", "pae.json.gz", "pae.json.xz"])
def test_a_pae_far_too_large_for_the_model_is_refused_unread(folder, name):
    # The JSON is cut off, so only the limit can be what refuses it in these words.
    matrix, text = np.zeros((2000, 2000), "f"), b'{"pae": [[' + b"1," * 8_000_000
    writers = {
        "pae.npz": lambda: np.savez_compressed(name, pae=matrix),
        "pae.npy": lambda: np.save(name, matrix),
        "pae.json.gz": lambda: (folder / name).write_bytes(gzip.compress(text)),
        "pae.json.xz": lambda: (folder / name).write_bytes(lzma.compress(text, preset=0)),
    }
    writers[name]()
    message = fail("powerfit", "map.mrc", "8", "model.pdb", "--pae", name)
    assert f"{name} unpacks to over 13 MB, the limit for the PAE of model.pdb" in message


@needs_reference
def test_colabfold_s_own_files_are_used():
    files = REFERENCE.parent / "benchmark/colabfold"
    model = sixdock.Structure(files / "nsp7_nsp8.pdb.gz")
    density = sixdock.Map.simulated(model, 7)
    by_shape, by_pae = (
        sixdock.refine(density, 7, model, search=False, **how).validation.domains
        for how in ({"domains": True}, {"pae": files / "nsp7_nsp8_scores.json.gz"})
    )
    assert 1 < len(by_pae) != len(by_shape)
    assert {one.verdict for one in by_pae} == {"fits"}


def test_residues_are_picked_by_hand(folder):
    picked = sixdock.Structure("model.pdb", residues="D:-5-10, 50,E:90-200")
    picked.write("picked.pdb")
    kept = {(c.name, r.seqid.num) for c in gemmi.read_structure("picked.pdb")[0] for r in c}
    assert kept == {("D", n) for n in [*range(1, 11), 50]} | {
        ("E", n) for n in [50, *range(90, 99)]
    }
    for ranges, cause in (("10-5", "ranges such as"), ("Z:1-5", "no residue in"), (",", "a range")):
        assert cause in fail("powerfit", "map.mrc", "8", "model.pdb", "--residues", ranges)


def test_shards_and_a_screen_s_journal_keep_the_new_shape(pair, folder):
    pair.write("pair.mrc")
    inputs = ["pair.mrc", "4.5", predicted(folder / "af.pdb", 70, tail=20), "--domains"]
    succeed("powerfit", *inputs, "-d", "plain")
    for shard in ("0/2", "1/2"):
        succeed("powerfit", *inputs, "--shard", shard, "-d", "shards")
    succeed("sixdock", "merge", "shards", "-d", "merged")
    assert results("merged") == results("plain")
    for _ in range(2):  # The second run takes the fit from the journal.
        succeed("sixdock", "screen", *inputs, "-d", "screen")
        assert error_of(sixdock.Structure("screen/fit_1.pdb"), "DE") < 0.7
        (folder / "screen/fit_1.pdb").unlink()


@pytest.mark.parametrize("flags", [[], ["--domains"]])
def test_a_screen_doubts_a_model_of_which_a_domain_has_no_density(folder, flags):
    noisy_map("A", 4.5).write("one.mrc")
    model = model_of("AD", folder, seed=1).name
    for _ in range(2):  # The second run takes the verdict from the journal.
        said = succeed("sixdock", "screen", "one.mrc", "4.5", model, *flags).stderr
        with (folder / "verdicts.csv").open() as file:
            (row,) = csv.DictReader(file)
        assert row["sure"] == "no"
        assert row["misfits"] == "D:1-98"
        assert f"residues {row['misfits']} of fit 1 do not fit" in said
        assert "answer doubt" in (folder / "report.html").read_text()


def test_a_homomer_whose_chains_are_predicted_unequally_has_no_rival(tmp_path):
    """One chain has a poor tail. Trimmed of that alone, the ring would have lost its symmetry."""
    atoms = prepare.read_atoms("DEFGH")
    plddt = [
        30 if a[21] == "D" and int(a[22:26]) > 50 else 92 + np.sin(int(a[22:26])) for a in atoms
    ]
    lines = (f"{a[:60]}{b:6.2f}{a[66:]}" for a, b in zip(atoms, plddt, strict=True))
    (tmp_path / "ring.pdb").write_text("".join(lines))
    fits = sixdock.refine(noisy_map("DEFGH", 5), 5, tmp_path / "ring.pdb", domains=True)
    assert fits.sure
    assert len(fits.model) > 0.85 * len(atoms)
