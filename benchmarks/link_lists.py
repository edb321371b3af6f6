#!/usr/bin/env python3
"""Draws new lists of cross-links for pairs of known complex, to test on links never seen before.

    link_lists.py PAIRS FOLDER KIND SEED

PAIRS has a folder for each pair, with complex, receptor and ligand .pdb.gz. The new FOLDER gets the
same, each with a links.txt. KIND says where true links lie: within28, within30 or measured.
"""

import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import gemmi
import numpy as np

# By the distance in Å: the share of lysine pairs that were seen linked, in Pol III and influenza
# polymerase.
SEEN = {7: 0.3, 12: 0.17, 16: 0.11, 20: 0.08, 23.5: 0.036, 27: 0.018, 31: 0.012, 34.5: 0.004, 38: 0}
CHANCES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "within28": lambda distances: distances < 28,
    "within30": lambda distances: distances < 30,
    "measured": lambda distances: np.interp(distances, list(SEEN), list(SEEN.values())),
}
FALSE_BEYOND = 40
STEMS = ("complex", "receptor", "ligand")


def lysines(chain: gemmi.Chain) -> dict[str, np.ndarray]:
    return {
        str(residue.seqid): np.array(residue["CA"][0].pos.tolist())
        for residue in chain
        if residue.name == "LYS" and residue.find_atom("CA", "*")
    }


def links_of(pair: Path, kind: str, random: np.random.Generator) -> str:
    """Three to ten true links, and up to two false ones."""
    whole, receptor, ligand = (gemmi.read_structure(f"{pair}/{stem}.pdb.gz")[0] for stem in STEMS)
    a, b = lysines(whole["A"]), lysines(whole["B"])
    free_a, free_b = lysines(receptor[0]), lysines(ligand[0])
    ends = [(i, j) for i in a if i in free_a for j in b if j in free_b]
    distances = np.array([np.linalg.norm(a[i] - b[j]) for i, j in ends])
    chances = CHANCES[kind](distances)
    count = min(int(random.integers(3, 11)), int(np.count_nonzero(chances)))
    true = random.choice(len(ends), count, replace=False, p=chances / chances.sum())
    far = np.flatnonzero(distances > FALSE_BEYOND)
    false = random.choice(far, min(len(far), int(random.integers(0, 3))), replace=False)
    chosen = (ends[k] for k in random.permutation([*true, *false]))
    return "".join(f"A {i} CA B {j} CA 0 30\n" for i, j in chosen)


def main(pairs: str, folder: str, kind: str, seed: str) -> None:
    for pair in sorted(path.parent for path in Path(pairs).resolve().glob("*/complex.pdb.gz")):
        copy = Path(folder, pair.name)
        copy.mkdir(parents=True)
        for stem in STEMS:
            (copy / f"{stem}.pdb.gz").symlink_to(pair / f"{stem}.pdb.gz")
        random = np.random.default_rng(zlib.crc32((seed + pair.name).encode()))
        (copy / "links.txt").write_text(links_of(pair, kind, random))


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[3] not in CHANCES:
        sys.exit(__doc__)
    main(*sys.argv[1:])
