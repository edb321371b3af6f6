"""From a search's flags to its back end."""

import os
import re
import time
from argparse import ArgumentTypeError, Namespace, _ActionsContainer
from contextlib import suppress
from math import ceil, prod

from .. import _core
from .._api.host import Problem
from .._api.pace import duration
from .._api.values import counted
from .arguments import Parser, UsageError, count, positive_count
from .cluster.checkpoints import Clock
from .console import Console

GPU_BACKENDS = ("cuda", "opencl")

# Seconds for each voxel and rotation, in which no core is expected to scan: about half the least
# that benchmarks/scaling.py has measured.
_BEYOND_ANY_CORE = {
    _core.InteractionProblem: 0.5e-9,
    _core.DensityProblem: 1.5e-9,
    _core.ScoredProblem: 0.4e-9,
}


def add_thread_flag(group: _ActionsContainer) -> None:
    group.add_argument(
        "-p",
        "--nproc",
        type=positive_count,
        metavar="N",
        help="threads (default: the cores that this process may use)",
    )


def add_backend_flags(parser: Parser, *, gpu_takes_device: bool = False) -> None:
    """PowerFit's -g may name a device. DisVis's takes no value, so it may precede the files."""
    group = parser.add_argument_group("where to run")
    add_thread_flag(group)
    group.add_argument(
        "--backend",
        metavar="NAME",
        help="cpu (the default), fftw, cuda or opencl; cpu:avx2, for one, picks an instruction set",
    )
    meaning = "use CUDA, else an OpenCL GPU, else warn and use the CPU"
    if gpu_takes_device:
        group.add_argument(
            "-g",
            "--gpu",
            nargs="?",
            type=_devices_after_g,
            const=True,
            default=False,
            metavar="DEVICE",
            help=f"{meaning}; with cuda:N or PLATFORM:DEVICE, that device",
        )
    else:
        group.add_argument("-g", "--gpu", action="store_true", help=meaning)
    group.add_argument(
        "--device",
        type=devices,
        action="extend",
        default=[],
        metavar="ID,...",
        help="these GPUs: N for CUDA's, PLATFORM:DEVICE for OpenCL's; see `sixdock devices`",
    )
    group.add_argument(
        "--batch-size",
        type=count,
        metavar="N",
        help="most rotations in a GPU's batch; 0 for the fewest (default: by cache and memory)",
    )


def devices(text: str) -> list[str]:
    """As the library names them: N for CUDA, and PLATFORM:DEVICE for OpenCL."""
    ids = []
    for word in text.split(","):
        found = re.fullmatch(r"(?:cuda:)?([0-9]+)|(?:opencl:)?([0-9]+:[0-9]+)", word.strip())
        if not found:
            raise ArgumentTypeError(f"'{word}' is no device, such as cuda:0 or 0:1 for OpenCL")
        ids.append(found[1] or found[2])
    return ids


def _devices_after_g(text: str) -> list[str]:
    try:
        return devices(text)
    except ArgumentTypeError as error:
        raise ArgumentTypeError(f"{error}; a bare -g goes after the files") from None


def backend_of(device: str) -> str:
    return "opencl" if ":" in device else "cuda"


def _named(args: Namespace) -> list[str]:
    return [*(args.gpu if isinstance(args.gpu, list) else []), *args.device]


def devices_to_use(args: Namespace) -> list[str]:
    """Those that the flags name, or else those that `open_backend` would try. None is opened."""
    if named := _named(args):
        return named
    for name in GPU_BACKENDS:
        is_chosen = args.backend == name
        if not (is_chosen or (args.backend is None and args.gpu)):
            continue
        with suppress(_core.Error):  # Opening it will say why.
            found = _core.list_devices(name)
            if ids := [d.id for d in found if d.preferred and (is_chosen or d.type == "GPU")]:
                return ids
    return []


def open_backend(args: Namespace, console: Console) -> _core.Backend:
    """Only a bare -g may end up on another back end than was asked for."""
    named = _named(args)
    if args.backend is None and args.gpu and not named:
        return _core.open_any_gpu(console.log, args.batch_size)
    default = backend_of(named[0]) if named else "cpu"
    name, _, settings = (default if args.backend is None else args.backend).partition(":")
    if name not in GPU_BACKENDS:
        if args.gpu or named:
            raise UsageError(f"-g and --device are for cuda and opencl, not --backend {name}")
        return _open(name, [settings])
    for device in named:
        if backend_of(device) != name:
            raise UsageError(f"device {device} is one of {backend_of(device)}, and not of {name}")
    batch = [] if args.batch_size is None else [f"batch={args.batch_size}"]
    return _open(name, [settings, *named, *batch])


def cpu_advice(problem: Problem, rotations: int, threads: int, seconds: float, clock: Clock) -> str:
    """What to say if the CPU would scan that many rotations in less time than a GPU takes.

    The CPU is timed on a few of them, but only if the GPU is slow enough to be beaten.
    """
    # Timings vary by a quarter, and less than a second is not worth a change of flags.
    to_beat = min(0.75 * seconds, seconds - 1)
    voxels = rotations * prod(problem.shape)
    if not voxels or voxels * _BEYOND_ANY_CORE[type(problem)] / threads >= to_beat:
        return ""
    try:
        on_cpu = _seconds_on_cpu(problem, rotations, threads, clock)
    except InterruptedError:
        return ""
    except (_core.Error, MemoryError):  # A CPU that cannot do the search is no faster at it.
        return ""
    if on_cpu >= to_beat:
        return ""
    return (
        f"The CPU would be faster than this GPU: about {duration(max(on_cpu, 1))} with "
        f"{counted(threads, 'thread')}, against {duration(seconds)}"
    )


def _seconds_on_cpu(problem: Problem, rotations: int, threads: int, clock: Clock) -> float:
    """From two rounds of a unit for each thread, since only the first has to set up."""

    def give_way_to_signals(_done: int = 0) -> bool:
        if clock.is_due(0):
            raise InterruptedError
        return False

    give_way_to_signals()
    trial = _core.tally(problem)
    units = rotations * trial.unit_count // problem.rotations
    together = min(threads, units)
    sample = [i * trial.unit_count // together for i in range(together)]
    rounds = ceil(units / together)
    times = [time.perf_counter()]
    trial.plan(_open("cpu", []), threads)
    for _ in range(min(rounds, 2)):
        trial.scan(sample, give_way_to_signals)
        trial.clear()
        times.append(time.perf_counter())
    return times[1] - times[0] + (times[-1] - times[1]) * (rounds - 1)


def _open(name: str, settings: list[str]) -> _core.Backend:
    joined = ",".join(filter(None, settings))
    return _core.open_backend(os.fsencode(f"{name}:{joined}" if joined else name))
