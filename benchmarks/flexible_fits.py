#!/usr/bin/env python3
"""Times the refinement of all atoms, by the size of the model and beside Servalcat's."""

import argparse
import json
import logging
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gemmi
import numpy as np

import sixdock
from contenders import Peers
from measure import measure, processor
from right_fits import ROOT, Cases


def both_ways(
    density: sixdock.Map, resolution: float, model: Any, repeats: int, **keywords: Any
) -> tuple[sixdock.Fits, sixdock.Fits, float]:
    """The fit by rigid domains, the flexible one, and the processor seconds that it adds."""
    fits, seconds = {}, {False: np.inf, True: np.inf}
    for refines in [False, True] * repeats:
        start = time.process_time()
        fits[refines] = sixdock.refine(
            density, resolution, model, domains=True, refine_atoms=refines, threads=1, **keywords
        )
        seconds[refines] = min(seconds[refines], time.process_time() - start)
    return fits[False], fits[True], seconds[True] - seconds[False]


def tiled(
    density: sixdock.Map, placed: Path, copies: int
) -> tuple[sixdock.Map, gemmi.Structure, list[float]]:
    """The map round a placed chain and the chain, so many times side by side, and their middle."""
    structure = gemmi.read_structure(str(placed))
    box, voxel, origin = structure.calculate_box(10), density.voxel_size, np.array(density.origin)
    low, high = (
        np.maximum((np.array(corner.tolist()) - origin) // voxel, 0).astype(int)
        for corner in (box.minimum, box.maximum)
    )
    part = np.array(density.values)[low[2] : high[2], low[1] : high[1], low[0] : high[0]]
    chain = structure[0][0].clone()
    for i in range(1, copies):
        copy = structure[0].add_chain(chain)
        copy.name = chr(ord("A") + i)
        for atom in (atom for residue in copy for atom in residue):
            atom.pos.z += i * len(part) * voxel
    whole = sixdock.Map(np.vstack([part] * copies), voxel_size=voxel, origin=origin + low * voxel)
    return whole, structure, structure[0].calculate_center_of_mass().tolist()


def servalcat(peers: Peers, density: Path, resolution: float, model: Path) -> str:
    flags = f"--resolution {resolution} --ncycle 10 --hydrogen no -o {model.stem}_refined".split()
    inputs: list[str | Path] = ["--map", density, "--model", model]
    run = measure(
        [peers.bin / "servalcat", "refine_spa_norefmac", *inputs, *flags], 1, model.parent
    )
    cycles = json.loads(model.with_name(f"{model.stem}_refined_stats.json").read_text())
    first, last = (cycles[i]["data"]["summary"]["FSCaverage"] for i in (0, -1))
    return f"{run.cpu_seconds:.0f} s, mean FSC from {first:.3f} to {last:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=ROOT.parent / "shared/benchmark", help="of cases")
    add("--cases", nargs="+", default=["vp6-alphafold", "tmrab-open"], help="the first also grows")
    add("--copies", nargs="*", type=int, default=[1, 10], help="of its first chain")
    add("--repeats", type=int, default=3, help="the best counts")
    add("--peers", type=Path, default=ROOT / "build/peers", help="their virtual environment")
    args = parser.parse_args()
    logging.getLogger("sixdock").setLevel(logging.ERROR)
    cases, peers = Cases(args.folder), Peers(args.peers)
    version = peers.version("servalcat") if "CLIBD_MON" in os.environ else None
    peer = f"Servalcat {version}" if version else "no Servalcat: it needs CLIBD_MON"
    print(f"On one core of {processor()}, with {peer}")
    for name in args.cases:
        if not cases.named(name):
            sys.exit(f"No case has the name {name}.")
        for chain, task in cases.tasks(name, []):
            density, resolution = sixdock.Map(task.density), task.resolution
            rigid, flexible, seconds = both_ways(density, resolution, task.model, args.repeats)
            print(f"{name} {chain}: refining {len(flexible.model):,} atoms adds {seconds:.2f} s")
            with tempfile.TemporaryDirectory() as scratch:
                # Servalcat places a map only by whole voxels, as this format does.
                density.write(by_index := Path(scratch, "map.ccp4"))
                for kind, fits in (("rigid", rigid), ("flexible", flexible)):
                    fits.structure(0).write(placed := Path(scratch, f"{kind}.pdb"))
                    if version:
                        said = servalcat(peers, by_index, resolution, placed)
                        print(f"  Servalcat from the {kind} fit: {said}", flush=True)
                for copies in args.copies if name == args.cases[0] else []:
                    whole, model, middle = tiled(density, Path(scratch, "rigid.pdb"), copies)
                    near = {"search": False, "region": [*middle, 10], "symmetry": "none"}
                    *_, seconds = both_ways(whole, resolution, model, args.repeats, **near)
                    residues = sum(len(one) for one in model[0])
                    print(f"  {residues:,} residues: {seconds:.2f} s", flush=True)
            break


if __name__ == "__main__":
    main()
