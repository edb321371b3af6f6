#!/usr/bin/env python3
"""Times `sixdock network` against a plain `disvis` run for each of its pairs, and compares their
answers. Times are processor seconds on one thread.

    network.py TABLE STRUCTURE... [flags of sixdock network]
"""

import csv
import json
import resource
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def seconds_of(command: list[str], folder: Path | None = None) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run([*command, "-p", "1"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return used() - before


def rows(path: Path) -> list[list[str]]:
    lines = path.read_text().splitlines() if path.exists() else []
    return [line.split() for line in lines if not line.startswith("#")]


def verdicts(folder: Path) -> list[str]:
    return [row[1] for row in rows(folder / "verdicts.out")]


def interface(folder: Path) -> set[tuple[str, ...]]:
    return {tuple(row[:3]) for row in rows(folder / "interface.out")}


def main(arguments: list[str]) -> int:
    with TemporaryDirectory() as scratch:
        whole = seconds_of(["sixdock", "network", *arguments, "-d", scratch])
        plain, differing = 0.0, 0
        print(f"{'pair':24}{'plain s':>8}  verdicts  poses   interface: shared, of both")
        for row in csv.DictReader(Path(scratch, "pairs.csv").read_text().splitlines()):
            own = Path(scratch, row["folder"])
            repeat = json.loads((own / "sixdock-report.json").read_text())["repeat"]
            plain += (seconds := seconds_of(shlex.split(repeat), own))
            full = own / "full"
            differing += (differs := verdicts(own) != verdicts(full))
            poses = "same" if rows(own / "poses.out") == rows(full / "poses.out") else "differ"
            ours, theirs = interface(own), interface(full)
            print(
                f"{own.name:24}{seconds:8.1f}  {'differ' if differs else 'same':10}{poses:8}"
                f"{len(ours & theirs)} of {len(ours | theirs)}",
                flush=True,
            )
    print(f"network {whole:.1f} s, plain runs {plain:.1f} s: {whole / plain:.3f} of their time")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[2:] else __doc__)
