"""One scan on several MPI ranks."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from ... import _core
from ..._api.host import ScanTally
from .mpi import World
from .scans import Scan


def scan_together(scan: Scan, world: World, total: ScanTally, units: list[int]) -> None:
    """Like `Scan.alone`. Only rank 0's `total` and `units` count."""
    dealer = _Dealer(scan, total, units, world.size)
    world.cooperate(lambda ask: _work(scan, ask), dealer.answer, dealer.save_if_due)
    if any(world.gather(scan.clock.must_stop)):
        scan.clock.stop()
    world.gather_usage(scan.console.usage)


@dataclass
class _Report:
    """What a rank tells rank 0."""

    scanned: int = 0  # Units, since its last report.
    wanted: int = 0  # Its batches should be multiples of this; 0 while it has work.
    tally: bytes = b""
    is_last: bool = False


def _work(scan: Scan, ask: Callable[[_Report], list[int]]) -> None:
    """Tallies are large, so they are handed in only for a checkpoint and at the end."""
    own = _core.tally(scan.problem)
    own.plan(scan.backend, scan.threads)
    units = ask(_Report(wanted=scan.threads))
    while units:
        left = scan.step(own, units, scan.clock.is_due)
        if scan.clock.must_stop:
            break
        report = _Report(scanned=len(units) - len(left), wanted=0 if left else scan.threads)
        if scan.clock.is_due(report.scanned):
            scan.clock.restart()
            report.tally = own.encode()
            own.clear()
        units = left + ask(report)
    ask(_Report(tally=own.encode(), is_last=True))


class _Dealer:
    """Rank 0's account of the work."""

    _SETTLING = 0.5  # Seconds that a checkpoint waits, for the other ranks' tallies.

    def __init__(self, scan: Scan, total: ScanTally, units: list[int], ranks: int) -> None:
        self._scan = scan
        self._total = total
        self._units = units
        self._ranks = ranks
        self._scanned = 0
        self._save_at = math.inf

    def answer(self, report: _Report) -> list[int]:
        self._scanned += report.scanned
        self._scan.progress(self._scanned * self._scan.problem.rotations // self._total.unit_count)
        if report.tally:
            self._total.read(report.tally)
        if report.is_last:
            self._units = []  # If any are left, that rank was told to stop: so must the job.
        # A launcher kills soon after SIGTERM, so a checkpoint does not wait for the slowest rank.
        if report.tally and (not report.is_last or self._scan.clock.must_stop):
            self._save_at = min(self._save_at, time.monotonic() + self._SETTLING)
        return self._deal(report.wanted) if report.wanted else []

    def _deal(self, step: int) -> list[int]:
        """Batches shrink, so that unequal ranks still end together."""
        size = step * math.ceil(len(self._units) / (4 * self._ranks * step))
        batch, self._units = self._units[:size], self._units[size:]
        return batch

    def save_if_due(self) -> None:
        if time.monotonic() >= self._save_at:
            self._save_at = math.inf
            self._scan.checkpoint.save(self._total)
