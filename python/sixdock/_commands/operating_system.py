"""What the commands ask of the operating system, where Linux and macOS answer differently."""

import os
import resource
import sys


def allowed_cores() -> set[int]:
    """Their numbers. Only Linux binds a process to some of the cores."""
    if sys.platform == "linux":
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def peak_memory_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
