"""A noisy map and a flawed "prediction" for the notebook, both simulated from wwPDB entry 1TII."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import sixdock
from prepare import position, read_atoms, turned

RESOLUTION = 4.2
HINGE, TAIL = 146, 180  # Residues of chain A, which ends at 187.


def write() -> None:
    folder = Path("simulated")
    folder.mkdir(exist_ok=True)
    _write_map(folder / "map.mrc")
    _write_prediction(folder / "model.pdb")


def _write_map(path: Path) -> None:
    """The whole toxin, with noise of a tenth of its highest density."""
    everything = np.array([position(atom) for atom in read_atoms("DEFGHAC")])
    clean = sixdock.Map.simulated(everything, RESOLUTION)
    noise = np.random.default_rng(0).normal(0, 0.1 * clean.values.max(), clean.values.shape)
    sixdock.Map(clean.values + noise, voxel_size=clean.voxel_size, origin=clean.origin).write(path)


def _write_prediction(path: Path) -> None:
    """Chain A, bent at a hinge, and with a tail of low pLDDT that points the wrong way."""
    atoms = [turned(atom) for atom in read_atoms("A")]
    xyz = np.array([position(atom) for atom in atoms])
    numbers = np.array([int(atom[22:26]) for atom in atoms])
    names = np.array([atom[12:16].strip() for atom in atoms])
    for residue, degrees in ((HINGE, 25), (TAIL, 120)):
        start, end = (xyz[(numbers == residue) & (names == name)][0] for name in ("CA", "C"))
        moving = (numbers > residue) | ((numbers == residue) & (names == "O"))
        xyz[moving] = (xyz[moving] - end) @ _turn(end - start, degrees).T + end
    plddts = np.where(numbers > TAIL, 40, 92)
    path.write_text(
        "".join(
            f"{atom[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{atom[54:60]}{plddt:6.2f}{atom[66:]}"
            for atom, (x, y, z), plddt in zip(atoms, xyz, plddts, strict=True)
        )
    )


def _turn(axis: NDArray[np.float64], degrees: float) -> NDArray[np.float64]:
    cross, angle = np.cross(np.eye(3), axis / np.linalg.norm(axis)), np.radians(degrees)
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)
