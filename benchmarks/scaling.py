#!/usr/bin/env python3
"""How the time and memory of sixdock (the commands on PATH) grow with the box, the threads and the
rotations. The molecules are those of examples/; the voxels shrink to fill each box."""

import argparse
import math
import os
import random
import sys
import tempfile
from array import array
from pathlib import Path

from measure import Run, Scan, measure, processor

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
sys.path.append(str(EXAMPLES))

import prepare  # noqa: E402

SIDES = [32, 48, 50, 64, 70, 75, 96, 98, 100, 125, 128, 140, 192, 196, 200, 256, 280, 343, 400]
ROTATION_SETS = {36.47: 216, 20.83: 648, 16.29: 1992, 9.72: 7416, 6.6: 27672, 4.71: 70728}
MAP_WIDTH = 100.0  # Å: about twice the model's.
GRID_WIDTH = 156.0  # Å: that of the grid which disvis lays round the example's molecules.


def write_ball(path: Path, side: int) -> None:
    """A map that holds a ball of noise, and so has candidates in a quarter of its box."""
    noise = array("f", (random.uniform(0.2, 1) for _ in range(2 * side))).tobytes()
    with path.open("wb") as file:
        file.write(prepare.mrc_header((side, side, side), MAP_WIDTH / side, [0, 0, 0]))
        for z in range(side):
            for y in range(side):
                squared = (0.4 * side) ** 2 - (y - side / 2) ** 2 - (z - side / 2) ** 2
                length = 2 * int(math.sqrt(max(squared, 0)))
                start, before = random.randrange(side), (side - length) // 2
                row = bytes(4 * before) + noise[4 * start : 4 * (start + length)]
                file.write(row.ljust(4 * side, b"\0"))


def search(command: str, side: int, angle: float, threads: int, backend: str) -> Run:
    if command == "disvis":
        words = ["pentamer.pdb", "subunit_a.pdb", str(EXAMPLES / "links.txt")]
        words += ["-vs", str(GRID_WIDTH / side)]
    else:
        write_ball(Path("ball.mrc"), side)
        words = ["ball.mrc", str(4 * MAP_WIDTH / side), "subunit_b.pdb", "-nr", "-nt"]
    flags = f"-a {angle} -p {threads} --backend {backend} -d out"
    return measure([command, *words, *flags.split()], threads)


def angle_for(side: int, work: float) -> float:
    """The coarsest set that gives at least that many voxels x rotations."""
    enough = (angle for angle, size in ROTATION_SETS.items() if size * side**3 >= work)
    return next(enough, min(ROTATION_SETS))


def report(command: str, title: str, runs: list[tuple[int, float, int]], backend: str) -> None:
    """`runs` has a side, an angle and a number of threads for each row."""
    print(f"\n{command}: {title}\n")
    print("| box | rotations | threads | scan s | run s | ns per voxel and rotation | peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for side, angle, threads in runs:
        run = search(command, side, angle, threads, backend)
        scan = Scan.of(run)
        nanoseconds = 1e9 * scan.seconds / (math.prod(scan.shape) * scan.rotations)
        print(
            f"| {' x '.join(map(str, scan.shape))} | {scan.rotations} | {threads} "
            f"| {scan.seconds:.2f} | {run.seconds:.2f} | {nanoseconds:.2f} | {run.megabytes:.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    both, parts = ["disvis", "powerfit"], ["boxes", "threads", "rotations"]
    add("--commands", nargs="+", choices=both, default=both, help="which searches")
    add("--parts", nargs="+", choices=parts, default=parts, help="which tables")
    add("--sides", nargs="+", type=int, default=SIDES, help="of the boxes")
    add("--side", type=int, default=96, help="of the box for threads and rotations")
    add("--work", type=float, default=1e9, help="least voxels x rotations in a run")
    add("--backend", default="cpu", help="as for the commands")
    args = parser.parse_args()

    cores = len(os.sched_getaffinity(0))
    counts = sorted({cores, *(2**i for i in range(cores.bit_length()))})
    tables = {
        "boxes": [(side, angle_for(side, args.work), 1) for side in args.sides],
        "threads": [(args.side, angle_for(args.side, 4 * args.work), n) for n in counts],
        "rotations": [(args.side, angle, 1) for angle in (36.47, 16.29, 9.72)],
    }
    print(f"{processor()}, back end {args.backend}")
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        prepare.prepare(Path())
        for command in args.commands:
            for part in args.parts:
                report(command, part, tables[part], args.backend)


if __name__ == "__main__":
    main()
