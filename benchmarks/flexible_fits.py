#!/usr/bin/env python3
"""Times the refinement of all atoms, by the size of the model and beside Servalcat's."""

import argparse
import logging
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gemmi
import numpy as np

import sixdock
from contenders import Peers
from measure import Run, measure, processor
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


def beside_servalcat(
    program: Path, density: sixdock.Map, resolution: float, models: list[Path]
) -> None:
    """Its own FSC is in a mask round each model. Only one mask for all makes them comparable."""
    folder = models[0].parent
    density.write(folder / "map.ccp4")  # Servalcat places a map only by whole voxels, as this does.
    mask = gemmi.read_ccp4_map(str(folder / "map.ccp4"), setup=True)
    mask.grid.fill(0)
    for model in models:
        for site in gemmi.read_structure(str(model))[0].all():
            mask.grid.set_points_around(site.atom.pos, radius=3, value=1)
    mask.write_ccp4_map(str(folder / "mask.ccp4"))

    def run(job: str, model: str, flags: str) -> Run:
        words = f"{job} --model {model}.pdb --map map.ccp4 -d {resolution} {flags}".split()
        return measure([program, *words], 1, folder)

    for name in (model.stem for model in models):
        refined = run("refine_spa_norefmac", name, f"--ncycle 10 --hydrogen no -o {name}_refined")
        first, last = (
            re.findall(r"FSCaverage of \S+ = (\S+)", run("fsc", one, "--mask mask.ccp4").output)[0]
            for one in (name, f"{name}_refined")
        )
        seconds = f"{refined.cpu_seconds:.0f} s"
        print(f"  Servalcat on the {name} fit: {seconds}, FSC from {first} to {last}", flush=True)


def by_size(
    density: sixdock.Map, resolution: float, placed: Path, copies: int, repeats: int
) -> None:
    whole, model, middle = tiled(density, placed, copies)
    residues = sum(len(one) for one in model[0])
    # It is one domain and is hardly searched for, since the time is a difference of two.
    quickly = {"search": False, "region": [*middle, 10], "symmetry": "none", "angle": 60}
    pae = np.zeros((residues, residues), np.float32)
    *_, seconds = both_ways(whole, resolution, model, repeats, pae=pae, **quickly)
    print(f"  {residues:,} residues: {seconds:.2f} s", flush=True)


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
                models = [Path(scratch, "rigid.pdb"), Path(scratch, "flexible.pdb")]
                for fits, path in zip((rigid, flexible), models, strict=True):
                    fits.structure(0).write(path)
                if version:
                    beside_servalcat(peers.bin / "servalcat", density, resolution, models)
                for copies in args.copies if name == args.cases[0] else []:
                    by_size(density, resolution, models[0], copies, args.repeats)
            break


if __name__ == "__main__":
    main()
