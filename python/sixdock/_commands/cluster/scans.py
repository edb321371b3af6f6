"""Scanning a list of units, with pauses for checkpoints."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ... import _core
from ..._api.host import Problem, ScanTally
from ..console import Console
from .checkpoints import Checkpoint, Clock


class Scan(NamedTuple):
    problem: Problem
    backend: _core.Backend
    threads: int
    clock: Clock
    checkpoint: Checkpoint
    progress: Callable[[int], object]  # Takes the rotations that this run has scanned.
    console: Console

    def alone(self, total: ScanTally, units: list[int]) -> None:
        """Adds the units to `total`, or as many as are done when SIGTERM comes."""
        before = 0

        def should_pause(done: int) -> bool:
            self.progress(before + done)
            return self.clock.is_due(done)

        total.plan(self.backend, self.threads)
        while units and not self.clock.must_stop:
            left = self.step(total, units, should_pause)
            before += (len(units) - len(left)) * self.problem.rotations // total.unit_count
            units = left
            if units and not self.clock.must_stop:
                self.clock.restart()
                self.checkpoint.save(total)

    def step(
        self, tally: ScanTally, units: list[int], should_pause: Callable[[int], bool]
    ) -> list[int]:
        """Returns the units that are left."""
        start = time.perf_counter()
        left = tally.scan(units, should_pause)
        self.console.usage.add_busy(self.backend.description, time.perf_counter() - start)
        return left
