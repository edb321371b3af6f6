"""The cases, and how each program is asked to do one."""

import functools
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Run, RunFailed, Scan, measure

HELPERS = Path(__file__).resolve().parent / "peers"

_PRE5 = "disvis " + " ".join(
    f"crosslinks/pre5-pup2/{name}" for name in ("O14250.pdb", "Q9UT97.pdb", "restraints.dat")
)
_POLII = "disvis " + " ".join(
    f"crosslinks/polii-A-E/{name}" for name in ("1wcm_A.pdb", "1wcm_E.pdb", "restraints.dat")
)
_GROEL = "powerfit maps/groel-1997/emd_1997.map 7 maps/groel-1997/model.pdb"
CASES = {
    "pre5-default": f"{_PRE5} -a 15 -vs 1",
    "pre5-analyses": f"{_PRE5} -a 15 -vs 1 -oa -is crosslinks/pre5-pup2/selection.res",
    "polii-coarse": f"{_POLII} -a 9.72 -vs 2",
    "polii-1A": f"{_POLII} -a 36 -vs 1",
    "groel-10": f"{_GROEL} -a 10",
    "groel-20": f"{_GROEL} -a 20",
}


class Peers:
    """A virtual environment of their own: their commands have the same names as ours."""

    def __init__(self, folder: Path) -> None:
        self.bin = folder.resolve() / "bin"

    @functools.cache  # noqa: B019 (there is one, and it lives as long as the process)
    def version(self, package: str) -> str | None:
        """Installs the newest release from PyPI. None if there is none to be had."""
        if not self.bin.exists():
            subprocess.run([sys.executable, "-m", "venv", self.bin.parent], check=True)
        pip = self.bin / "pip"
        subprocess.run([pip, "install", "--upgrade", package], capture_output=True, check=False)
        shown = subprocess.run([pip, "show", package], capture_output=True, text=True, check=False)
        match = re.search(r"^Version: (.*)", shown.stdout, re.MULTILINE)
        return match[1] if match else None


@dataclass
class Job:
    """One case, to be run in `inputs` with its results going to `scratch`."""

    command: str
    arguments: list[str]
    threads: int
    inputs: Path
    scratch: Path
    peers: Peers
    yardstick_python: Path

    def run(self, program: str | Path, *flags: str, out: str = "out") -> Run:
        common = ["-p", str(self.threads), "-d", str(self.scratch / out)]
        return measure([program, *self.arguments, *flags, *common], self.threads, self.inputs)

    @functools.cached_property
    def scan(self) -> Scan:
        """From an untimed run of ours, which also brings the inputs into the page cache."""
        return Scan.of(self.run(self.command, out="first"))


@dataclass
class Contender:
    commands: tuple[str, ...]  # Which of ours it stands beside.
    package: str | None  # On PyPI; None for ourselves.
    run: Callable[[Job], Run]


def _ours(backend: str) -> Contender:
    return Contender(
        ("disvis", "powerfit"), None, lambda job: job.run(job.command, "--backend", backend)
    )


def _peer(command: str, package: str, *flags: str) -> Contender:
    return Contender((command,), package, lambda job: job.run(job.peers.bin / command, *flags))


def _pytme(score: str) -> Contender:
    def run(job: Job) -> Run:
        density, _resolution, model, *_ = job.arguments
        target = job.scratch / "target.mrc"
        crop = [density, str(job.scratch / "first/lcc.mrc"), str(target)]
        measure([job.peers.bin / "python", HELPERS / "same_box.py", *crop], 1, job.inputs)
        flags = f"-s {score} -a {job.scan.angle} -n {job.threads} --centering"
        flags += " --interpolation-order 1"  # As ours, and faster than its default.
        files = ["-m", str(target), "-i", model, "-o", str(job.scratch / "out.pickle")]
        command = [str(job.peers.bin / "pytme"), "match", *files, *flags.split()]
        result = measure(command, job.threads, job.inputs)
        if f"[{job.scan.rotations} rotations]" not in result.output:
            raise RunFailed(f"pytme did not scan {job.scan.rotations} rotations")
        return result

    return Contender(("powerfit",), "pytme", run)


def _yardstick(job: Job) -> Run:
    """What DisVis cannot go below, if its processes scale perfectly."""
    command = [job.yardstick_python, HELPERS / "yardstick.py", *map(str, job.scan.shape)]
    per_rotation = float(measure([str(part) for part in command], 1).output.split()[-1])
    cpu_seconds = per_rotation * job.scan.rotations
    return Run(cpu_seconds / job.threads, cpu_seconds, 0, "")


CONTENDERS = {
    "cpu": _ours("cpu"),
    "fftw": _ours("fftw"),
    "disvis": _peer("disvis", "disvis"),
    "disvis-transforms": Contender(("disvis",), "pyfftw", _yardstick),
    "powerfit-py": _peer("powerfit", "powerfit-em", "--cpu-backend", "py"),
    "powerfit-rust": _peer("powerfit", "powerfit-em", "--cpu-backend", "rust"),
    "powerfit-hybrid": _peer("powerfit", "powerfit-em", "--cpu-backend", "hybrid"),
    "pytme-flc": _pytme("FLC"),
    "pytme-spherical": _pytme("FLCSphericalMask"),
}


def contender(name: str) -> Contender:
    """Any other name is a back end of ours, such as cpu:avx2."""
    return CONTENDERS.get(name) or _ours(name)
