#!/usr/bin/env python3
"""Times whole fits by sixdock (the command on PATH) and its peers, and counts the right ones."""

import argparse
import importlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tomllib
from numpy.typing import NDArray

from contenders import Peers
from measure import RunFailed, measure, processor

ROOT = Path(__file__).resolve().parents[1]
ATOM_VOLUME = 17.5  # In cubic angstroms, for each atom of a protein other than hydrogen.
ROTATIONS_AT_10_DEGREES = 7416
FEW_ROTATIONS = {"62.8": 24, "36.47": 216, "20.83": 648}  # By the angle that asks for them.
SECONDS_TO_SCALE = 3  # Well above the spread of start-up times.


@dataclass
class Task:
    """One model to be fitted into one map."""

    density: Path
    resolution: float
    model: Path
    contours: list[float]  # The highest first.
    is_right: Callable[[Path], bool]  # Of a placed model.


@dataclass
class Outcome:
    cpu_seconds: float
    right: bool | None  # None for an estimate, which has no fit to judge.
    note: str = ""


def powerfit(program: Path, task: Task, *flags: str) -> Outcome:
    with tempfile.TemporaryDirectory() as out:
        inputs = [str(task.density), str(task.resolution), str(task.model)]
        run = measure([program, *inputs, *flags, "-p", "1", "-d", out], 1)
        return Outcome(run.cpu_seconds, any(map(task.is_right, Path(out).glob("fit_1.*"))))


def ours(task: Task, _: Peers) -> Outcome:
    return powerfit(Path("powerfit"), task, "--refine")


def powerfit_em(task: Task, peers: Peers, angle: str = "10") -> Outcome:
    return powerfit(peers.bin / "powerfit", task, "-a", angle)


def powerfit_em_scaled(task: Task, peers: Peers) -> Outcome:
    """Scales only what further rotations add to a run of one, so that start-up counts once."""
    one = powerfit_em(task, peers, "360").cpu_seconds
    for angle in FEW_ROTATIONS:
        added = powerfit_em(task, peers, angle).cpu_seconds - one
        if added >= SECONDS_TO_SCALE:
            break
    rotations = FEW_ROTATIONS[angle]
    whole = one + added * (ROTATIONS_AT_10_DEGREES - 1) / (rotations - 1)
    return Outcome(whole, None, f"from {one:.1f} s for 1 and {one + added:.1f} s for {rotations}")


def flashvesper_at(contour: float, task: Task, peers: Peers) -> Outcome:
    with tempfile.TemporaryDirectory() as out:
        files = ["-a", str(task.density), "-b", str(task.model), "--pdbin", str(task.model)]
        flags = f"-t {contour} --fast --backend cpu --threads 1".split()
        run = measure([peers.bin / "flashvesper", *files, *flags, "-o", out], 1)
        right = any(map(task.is_right, Path(out).glob("PDB/#0_*")))
        return Outcome(run.cpu_seconds, right, f"contour {contour:.3g}")


def flashvesper(task: Task, peers: Peers) -> Outcome:
    """Its first right run, or else its quickest, so that a badly chosen contour costs it nothing.

    It searches a box round all that is above the contour, so the highest is the cheapest.
    """
    misses = []
    for contour in task.contours:
        outcome = flashvesper_at(contour, task, peers)
        if outcome.right:
            return outcome
        misses.append(outcome)
    return min(misses, key=lambda miss: miss.cpu_seconds)


# Each with its package on PyPI; None for ourselves.
FITTERS: dict[str, tuple[str | None, Callable[[Task, Peers], Outcome]]] = {
    "sixdock": (None, ours),
    "flashvesper": ("flashvesper", flashvesper),
    "powerfit-em": ("powerfit-em", powerfit_em),
    "powerfit-em-scaled": ("powerfit-em", powerfit_em_scaled),
}


def level_enclosing(values: NDArray[np.float32], voxels: float) -> float:
    """Not below zero, which is what surrounds a cut-out."""
    return max(0.0, float(np.quantile(values, max(0, 1 - voxels / values.size))))


class Cases:
    """A folder of maps with known answers, read and judged by the accuracy.py that goes with it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.table: dict[str, Any] = tomllib.loads((folder / "cases.toml").read_text())
        sys.path.append(str(folder.resolve().parent / "tools"))
        self.accuracy = importlib.import_module("accuracy")

    def named(self, word: str) -> list[str]:
        """The cases with that name or tag."""
        return [name for name, case in self.table.items() if word in (name, *case["tags"])]

    def judge(self, copies: list[Any], resolution: float) -> Callable[[Path], bool]:
        def is_right(path: Path) -> bool:
            placed = self.accuracy.Trace.of(self.accuracy.chains_in(path)[0])
            reach = max(3, resolution / 3)
            return any(self.accuracy.share_within(placed, copy, reach) >= 0.5 for copy in copies)

        return is_right

    def tasks(self, name: str, shares: list[float]) -> Iterator[tuple[str, Task]]:
        """One for each distinct chain, with contours that enclose those shares of the molecule."""
        case = self.table[name]
        resolution = case["resolution"]
        density = self.accuracy.map_of(name, case, self.folder)
        truth = self.accuracy.chains_in(self.folder / case["truth"])
        volume = ATOM_VOLUME * sum(chain.count_atom_sites() for chain in truth)
        voxels = volume / density.voxel_size**3
        contours = [level_enclosing(density.values, share * voxels) for share in sorted(shares)]
        with tempfile.TemporaryDirectory() as scratch:
            map_file, model_file = Path(scratch, "map.mrc"), Path(scratch, "model.pdb")
            density.write(map_file)  # In x, y, z order, since flashvesper misreads any other.
            for unit in self.accuracy.subunits(name, case, self.folder):
                unit.model.write_pdb(str(model_file))
                is_right = self.judge(unit.copies, resolution)
                yield unit.name, Task(map_file, resolution, model_file, contours, is_right)


def version_of(contender: str, peers: Peers) -> str:
    package, _ = FITTERS[contender]
    if package is None:
        return measure(["powerfit", "--version"], 1).output.split()[-1]
    return peers.version(package) or sys.exit(f"pip could not install {package}.")


def time_cases(
    names: list[str], cases: Cases, peers: Peers, args: argparse.Namespace
) -> dict[str, list[Outcome]]:
    outcomes: dict[str, list[Outcome]] = {contender: [] for contender in args.contenders}
    for name in names:
        for chain, task in cases.tasks(name, args.contours):
            if args.chains and chain not in args.chains.split(","):
                continue
            # Taking turns spreads a noisy spell over all of them.
            for contender, done in outcomes.items():
                _, fit = FITTERS[contender]
                outcome = fit(task, peers)
                done.append(outcome)
                verdict = {True: "right", False: "missed", None: "scaled"}[outcome.right]
                timing = f"{contender:18} {outcome.cpu_seconds:8.1f} s"
                print(f"{name:16} {chain:3} {timing}  {verdict:6}  {outcome.note}", flush=True)
    return outcomes


def table(outcomes: dict[str, list[Outcome]], versions: dict[str, str]) -> str:
    lines = [
        "| contender | version | right | CPU seconds | times the first |",
        "|---|---|--:|--:|--:|",
    ]
    seconds = {name: sum(each.cpu_seconds for each in done) for name, done in outcomes.items()}
    first = next(iter(seconds.values()))
    for name, done in outcomes.items():
        judged = [each.right for each in done if each.right is not None]
        right = f"{sum(judged)} of {len(judged)}" if judged else "not judged"
        timing = f"{seconds[name]:,.1f} | {seconds[name] / first:,.1f}"
        lines.append(f"| {name} | {versions[name]} | {right} | {timing} |")
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=ROOT.parent / "shared/benchmark", help="of cases")
    add("--cases", nargs="+", default=["sharp", "big-polii"], help="names or tags, a table each")
    add("--chains", help="fit only these, such as C,E")
    usual = ["sixdock", "flashvesper", "powerfit-em-scaled"]
    add("--contenders", nargs="+", choices=FITTERS, default=usual, help="which to run")
    shares = "for flashvesper: the shares of the molecule's volume that they enclose"
    add("--contours", nargs="+", type=float, default=[0.1, 0.3, 1], help=shares)
    add("--peers", type=Path, default=ROOT / "build/peers", help="their virtual environment")
    args = parser.parse_args()
    if not (args.folder / "cases.toml").is_file():
        parser.error(f"there is no cases.toml in {args.folder}; see benchmarks/README.md")
    return args


def main() -> None:
    args = parse_arguments()
    cases, peers = Cases(args.folder), Peers(args.peers)
    if unknown := [word for word in args.cases if not cases.named(word)]:
        sys.exit(f"No case has the name or tag {unknown[0]}.")
    versions = {contender: version_of(contender, peers) for contender in args.contenders}
    for word in args.cases:
        try:
            outcomes = time_cases(cases.named(word), cases, peers, args)
        except RunFailed as error:
            sys.exit(f"A fit failed with {error}")
        if not any(outcomes.values()):
            sys.exit(f"{word} has none of the chains {args.chains}.")
        print(f"\n{word}, on one core of {processor()}\n\n{table(outcomes, versions)}\n")


if __name__ == "__main__":
    main()
