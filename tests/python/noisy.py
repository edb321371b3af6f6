"""Noisy maps of the example's toxin, which share nothing with the score's own model of density."""

import math

import numpy as np

import prepare
import sixdock

RING = "DEFGH"  # The five B subunits. A is the enzyme, and C the helix that ties it to the ring.


def xyz_of(chains):
    return np.array([prepare.position(atom) for atom in prepare.read_atoms(chains)])


def noisy_density(parts, resolution, *, noise=0.15, seed=0, margin=12):
    """Values [z, y, x], voxel size and origin. `parts` are pairs of coordinates and a strength.

    Atoms are equal and have long tails, ice weakens the lowest frequencies, and the spectrum is
    cut off at the resolution. `noise` is the deviation, in parts of the map's highest value.
    """
    voxel = resolution / 3
    every = np.vstack([xyz for xyz, _ in parts])
    origin = every.min(0) - margin - resolution
    shape = np.ceil((every.max(0) + margin + resolution - origin) / voxel).astype(int)
    atoms = np.zeros(shape)
    for xyz, strength in parts:
        place = (xyz - origin) / voxel
        for corner in np.ndindex(2, 2, 2):
            index = place.astype(int) + corner
            np.add.at(atoms, tuple(index.T), strength * np.prod(1 - abs(place - index), axis=1))
    axes = np.meshgrid(*(np.fft.fftfreq(n, voxel) for n in shape), indexing="ij", sparse=True)
    s = np.sqrt(sum(axis**2 for axis in axes))
    cutoff = np.clip((1.1 - s * resolution) / 0.2, 0, 1)
    form = (1 - 0.5 * np.exp(-60 * s**2)) / (1 + (s * resolution) ** 2)
    signal = np.fft.ifftn(np.fft.fftn(atoms) * form * cutoff).real
    white = np.random.default_rng(seed).normal(size=shape)
    grain = np.fft.ifftn(np.fft.fftn(white) * cutoff).real
    return (signal / signal.max() + noise * grain / grain.std()).T, voxel, origin


def noisy_map(chains, resolution, **keywords):
    """`chains` is their ids, or a dictionary with the strength of each."""
    strengths = chains if isinstance(chains, dict) else dict.fromkeys(chains, 1)
    parts = [(xyz_of(chain), strength) for chain, strength in strengths.items()]
    values, voxel, origin = noisy_density(parts, resolution, **keywords)
    return sixdock.Map(values, voxel_size=voxel, origin=origin)


def model_of(chains, folder, *, seed=None, rename=None, name=None):
    """The chains where the map has them or, with a seed, turned and moved at random."""
    atoms, xyz = prepare.read_atoms(chains), xyz_of(chains)
    if seed is not None:
        random = np.random.default_rng(seed)
        turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
        xyz = xyz @ (turn * np.linalg.det(turn)) + random.uniform(-30, 30, 3)
    path = folder / f"{name or chains}.pdb"
    lines = (f"{a[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{a[54:]}" for a, (x, y, z) in zip(atoms, xyz))  # noqa: B905
    path.write_text("".join(lines))
    return sixdock.Structure(path, rename=rename)


def site_of(structure, chains, within=2):
    """Which of the chains the structure lies on, or None."""
    for chain in chains:
        truth = xyz_of(chain)
        if len(truth) != len(structure):
            continue
        if np.sqrt(((structure.coordinates - truth) ** 2).sum(axis=1).mean()) < within:
            return chain
    return None


def links_between(first, second, count, *, names=None):
    """Rows that hold to 1.5 A for the chains as the map has them, and for few other poses."""

    def alphas(chain):
        atoms = [atom for atom in prepare.read_atoms(chain) if atom[12:16] == " CA "]
        return [(int(atom[22:26]), prepare.position(atom)) for atom in atoms[5::24][:count]]

    a, b = names or (first, second)
    return [
        (a, i, "CA", b, j, "CA", math.dist(p, q) - 1.5, math.dist(p, q) + 1.5)
        for (i, p), (j, q) in zip(alphas(first), alphas(second), strict=True)
    ]
