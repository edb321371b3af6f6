"""What `Map` can make of itself, and the flags that scripts for powerfit-em 7 pass."""

import struct
from pathlib import Path

import gemmi
import numpy as np
import pytest

import sixdock
from commands import POWERFIT, results, succeed

pytestmark = pytest.mark.usefixtures("folder")


def test_a_map_is_simulated_blurred_and_written():
    atom = sixdock.Map.simulated([[10.0, 20.0, 30.0]], 4)
    blurred = atom.blurred(4, 8)
    assert (atom.voxel_size, blurred.voxel_size) == (1, 2)
    assert atom.values.max() == pytest.approx(6)
    # A Gaussian of twice the width holds the same mass at an eighth of the height.
    assert blurred.values.max() == pytest.approx(6 / 8, rel=0.01)
    for name in ("atom.mrc", "atom.ccp4", "atom.xplor"):
        atom.write(name)
        again = sixdock.Map(name)
        assert again.origin == pytest.approx(atom.origin)
        assert np.allclose(again.values, atom.values, rtol=1e-5)
    with pytest.raises(sixdock.Error, match="must end in"):
        atom.write("atom.png")


def test_a_map_is_flipped_resampled_and_trimmed():
    values = np.zeros((20, 20, 20))
    values[4, 8, 10] = 1
    density = sixdock.Map(values, voxel_size=2, origin=(1, 2, 3))
    assert np.array_equal(density.flipped().values, values[::-1])
    assert density.resampled(1).values[8, 16, 20] == 1
    trimmed = density.trimmed()
    assert (trimmed.values.shape, trimmed.origin) == ((5, 5, 5), (17, 14, 7))
    assert np.array_equal(density.values, values)


@pytest.mark.parametrize(
    ("values", "voxel_size"), [(np.ones((0, 2, 2)), 1), (np.ones((2, 2, 2)), -1)]
)
def test_an_array_that_is_no_map_is_refused(values, voxel_size):
    with pytest.raises(sixdock.Error, match="voxel"):
        sixdock.Map(values, voxel_size=voxel_size).flipped()


def test_gemmi_s_map_of_bytes_is_read_as_its_file_is():
    mask = np.zeros((6, 6, 6), np.uint8)
    mask[2:4, 2:4, 2:4] = 255
    sixdock.Map(np.zeros_like(mask), voxel_size=2).write("mask.mrc")
    header = bytearray(Path("mask.mrc").read_bytes()[:1024])
    header[12:16] = bytes(4)  # Mode 0
    Path("mask.mrc").write_bytes(header + mask.tobytes())
    for source in "mask.mrc", gemmi.read_ccp4_map("mask.mrc"), gemmi.read_ccp4_mask("mask.mrc"):
        assert np.array_equal(sixdock.Map(source).values, mask)


def test_powerfit_score_takes_the_flags_of_powerfit_em():
    score = ["powerfit-score", "map.mrc", "12", "model.pdb"]
    usual = succeed(*score).stdout
    as_told = ["-nl", "-nr", "--delimiter", ",", "--out", "-", "--log-level", "ERROR"]
    assert succeed(*score, *as_told).stdout == usual
    assert succeed(*score, "-l").stdout != usual != succeed(*score, "--resample").stdout
    assert not Path("-").exists()


def placement(name):
    """NSTART and ORIGIN."""
    header = Path(name).read_bytes()[:1024]
    return struct.unpack_from("<3i", header, 16), struct.unpack_from("<3f", header, 196)


def test_written_maps_are_placed_as_their_input_was():
    succeed("em2em", "map.mrc", "trimmed.mrc", "--trim")
    assert placement("trimmed.mrc")[0] == (0, 0, 0)

    sixdock.Map.simulated("model.pdb", 6).flipped().write("mirror.mrc")
    assert placement("mirror.mrc")[1] == (0, 0, 0) != placement("mirror.mrc")[0]
    succeed("powerfit", "mirror.mrc", "8", "model.pdb", "--flip-hand", "-d", "out")
    assert placement("out/flipped.mrc") == placement("mirror.mrc")
    assert placement("out/unexplained.mrc")[1] == (0, 0, 0)
    assert not succeed("em2em", "out/flipped.mrc", "less.mrc", "-r", "1.9", "--trim").stderr
    succeed("image-pyramid", "out/flipped.mrc", "6", "11", "-b", "blurred")
    for name, resolution in ("less.mrc", 6), ("blurred_11.mrc", 11):
        assert placement(name)[1] == (0, 0, 0)
        assert sixdock.score(name, resolution, "model.pdb", laplace=False).cc > 0.99


def test_the_view_names_the_map_from_its_own_folder():
    Path("deep/down").mkdir(parents=True)
    Path("link").symlink_to("deep/down")
    sixdock.fit(Path("map.mrc").absolute(), 8, "model.pdb", angle=360).write("link")
    assert Path("link/view.cxc").read_text().startswith('open "./../../map.mrc" format mrc\n')


def test_the_scores_map_can_be_left_out():
    succeed(*POWERFIT, "-d", "all")
    succeed(*POWERFIT, "--no-lcc", "-d", "less")
    assert results("less") | {"lcc.mrc": Path("all/lcc.mrc").read_bytes()} == results("all")
    assert not Path("less/lcc.mrc").exists()
    succeed(*POWERFIT, "--no-lcc", "-d", "all")
    assert not Path("all/lcc.mrc").exists()


def test_chimerax_gets_the_origin_after_the_voxel_size():
    sixdock.Map(sixdock.Map("map.mrc").values, voxel_size=1, origin=(10, 20, 30)).write("map.mrc")
    assert "--voxel-size" in succeed(*POWERFIT, "-a", "360").stderr
    assert "--voxel-size" not in succeed(*POWERFIT, "--voxel-size", "2").stderr
    lines = Path("view.cxc").read_text().splitlines()
    assert lines[1:3] == ["volume #1 voxelSize 2", "volume #1 origin 10.000,20.000,30.000"]
    assert "voxels of 2 A" in Path("powerfit.log").read_text()
