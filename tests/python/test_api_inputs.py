"""The forms in which Python takes structures, maps and restraints."""

import logging
from pathlib import Path

import gemmi
import numpy as np
import pandas as pd
import pytest

import prepare
import sixdock
from calls import PARTNERS, ROWS, fit, mrc_values, points, rmsd, search
from commands import contents

pytestmark = pytest.mark.usefixtures("folder")


def test_every_form_of_structure_and_restraints_gives_the_same_counts():
    expected = search(*PARTNERS, "links.txt").counts
    receptor, ligand = map(gemmi.read_structure, PARTNERS)
    ends = [
        [*receptor[0][0][str(row[1])][0]["CA"][0].pos, *ligand[0][0][str(row[4])][0]["CA"][0].pos]
        for row in ROWS
    ]
    frame = pd.DataFrame(ROWS).astype({1: float})
    whole = Path(prepare.__file__).with_name("1tii.pdb.gz")
    for arguments in (
        (receptor, ligand, ROWS),
        (receptor[0], ligand[0]["C"], frame),
        (*map(Path, PARTNERS), np.array(ROWS)),
        (*PARTNERS, np.hstack([ends, [[0, 23], [0, 20]]])),
        (sixdock.Structure(whole, chains="E"), sixdock.Structure(whole, chains=["C"]), ROWS),
    ):
        assert (search(*arguments).counts == expected).all()


def test_gemmi_s_alternate_locations_are_settled_as_a_file_s_are():
    first, second, *_ = prepare.read_atoms("C")
    minor = f"{second[:16]}A{second[17:30]}{first[30:54]}  0.30{second[60:]}"
    major = f"{second[:16]}B{second[17:54]}  0.70{second[60:]}"
    Path("two.pdb").write_text(first + minor + major)
    assert (sixdock.Structure(gemmi.read_structure("two.pdb")).coordinates == points("C")[:2]).all()


def test_coordinates_are_carbon_atoms():
    sixdock.Structure(points("C").astype("f4")).write("carbons.pdb")
    assert Path("carbons.pdb").read_text().count(" CA  UNK A") == len(points("C"))
    fits = sixdock.refine("map.mrc", 8, points("D", prepare.turned))
    assert fits.copies == 2
    assert min(rmsd(fits.structure(i), "D") for i in (0, 1)) < 0.6


def test_every_form_of_map_gives_the_same_fit():
    expected = fit("map.mrc", 8, "model.pdb")
    read = sixdock.Map("map.mrc")
    assert (read.values == mrc_values("map.mrc")).all()
    scattered = np.asfortranarray(read.values).astype(">f8")
    grid = gemmi.read_ccp4_map("map.mrc").grid
    for density, shift in (
        (gemmi.read_ccp4_map("map.mrc"), 0),
        (sixdock.Map(scattered, voxel_size=2, origin=read.origin), 0),
        (grid, np.array(read.origin)),  # A grid has no origin.
    ):
        fits = fit(density, 8, "model.pdb")
        assert (fits.cc == expected.cc).all()
        assert fits.positions + shift == pytest.approx(expected.positions, abs=1e-4)


def test_a_map_is_prepared_once(caplog):
    density = sixdock.Map("map.mrc")
    with caplog.at_level(logging.INFO, "sixdock"):
        found = [fit(density, 12, model) for model in PARTNERS]
    assert caplog.text.count("Map resampled") == 1
    assert (found[1].cc == fit("map.mrc", 12, "ligand.pdb").cc).all()
    assert fit(density, 8, "ligand.pdb").voxel_size == 2 != found[1].voxel_size


def test_numpy_s_scalars_are_python_s():
    expected = fit("map.mrc", 8.0, "model.pdb", laplace=False)
    expected.write("python")
    fit("map.mrc", np.float32(8), "model.pdb", laplace=np.False_).write("numpy")
    assert contents("numpy") == contents("python")
    found = search(*PARTNERS, ROWS, contacts=np.True_, list_complexes=np.False_)
    found.write("links")
    assert found.receptor_contacts
    assert not Path("links/complexes.out").exists()
    with pytest.raises(AttributeError, match="occupancy=True"):
        _ = found.occupancy


def test_a_map_takes_the_records_of_mrcfile():
    def record(*values):
        return np.rec.array(values, dtype=[(axis, "f4") for axis in "xyz"])

    made = sixdock.Map(np.ones((4, 4, 4)), voxel_size=record(2, 2, 2), origin=record(1, 2, 3))
    assert (made.voxel_size, made.origin) == (2, (1, 2, 3))


@pytest.mark.parametrize(("order", "mode", "kind"), [("<", 1, "i2"), (">", 2, "f4")])
def test_gemmi_s_values_count_whatever_its_file_held(order, mode, kind):
    read = sixdock.Map("map.mrc")
    words = np.frombuffer(Path("map.mrc").read_bytes()[:1024], "<i4").astype(f"{order}i4")
    words[3] = mode
    words[52:54] = np.frombuffer(
        b"MAP " + (b"DD" if order == "<" else b"\x11\x11") + bytes(2), words.dtype
    )
    stored = (read.values * 1000 / read.values.max()).astype(order + kind)
    Path("stored.mrc").write_bytes(words.tobytes() + stored.tobytes())
    source = gemmi.read_ccp4_map("stored.mrc")
    source.grid.array[:] /= 1024
    made = sixdock.Map(source)
    assert (made.values == stored / 1024).all()
    assert (made.origin, made.voxel_size) == (read.origin, read.voxel_size)


def test_gemmi_s_masks_keep_their_axes():
    assert sixdock.Map(gemmi.Int8Grid(4, 5, 6), voxel_size=2).values.shape == (6, 5, 4)
