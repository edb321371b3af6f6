"""What a run has used. Batch systems' own accounting leaves GPUs out."""

import os
import resource
import time
from typing import Any

from .operating_system import peak_memory_bytes


class Usage:
    def __init__(self) -> None:
        self.others: list[dict[str, Any]] = []  # Of earlier runs, shards and other ranks.
        self._busy: dict[str, float] = {}
        self._start = time.perf_counter()

    def add_busy(self, device: str, seconds: float) -> None:
        self._busy[device] = self._busy.get(device, 0) + seconds

    def own(self) -> dict[str, Any]:
        used = resource.getrusage(resource.RUSAGE_SELF)
        return {
            "host": os.uname().nodename,
            "devices": [
                {"device": device, "busy_seconds": round(seconds, 3)}
                for device, seconds in self._busy.items()
            ],
            "wall_seconds": round(time.perf_counter() - self._start, 3),
            "cpu_seconds": round(used.ru_utime + used.ru_stime, 3),
            "peak_memory_bytes": peak_memory_bytes(),
        }

    def records(self) -> list[dict[str, Any]]:
        """One for each process, this one's last."""
        return [*self.others, self.own()]
