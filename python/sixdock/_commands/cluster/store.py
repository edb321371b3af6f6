"""How a command runs a job's units of work: with a journal, as a shard, or over MPI ranks."""

import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ... import _core
from ..._api.values import counted
from ..._stored import units as earlier
from ..console import Console
from .journal import Journal
from .partial_file import PartialFile, Shard

if TYPE_CHECKING:
    from .mpi import World

# Raise a job's number with every change that alters its units' bytes, such as a new score. Records
# of another method are made again, so that a result never mixes two.
METHODS = {"screen": 4, "assemble": 4, "network": 2}


class Outcome(NamedTuple):
    """The fields of the library's WorkOutcome."""

    data: bytes
    refusal: bytes
    key: bytes
    is_recalled: bool


class Store:
    """A unit's key starts with the fingerprint of the job's inputs and options.

    Only the first rank has the journal. The others are told its keys.
    """

    def __init__(
        self,
        job: str,
        fingerprint: str,
        path: Path,
        shards: Sequence[PartialFile],
        world: "World | None",
        console: Console,
        backend: _core.Backend,
    ) -> None:
        """It knows the units in the journal at `path`, and those of the `shards`."""
        self.saved_in: Path | None = None  # The journal, once it holds some of this work.
        self._fingerprint = fingerprint
        self._world = world
        self._console = console
        self._backend = backend
        self._has_resumed = bool(shards)  # A merge need not say so.
        self._of_shards: set[str] = set()
        self._known: set[str] = set()
        if world is None or world.rank == 0:
            self._journal = Journal(path, METHODS[job], console.warn)
            self._take_in(shards)
        if world:
            self._known = world.from_first(self._known)

    def run(self, work: _core.Work, shard: Shard) -> list[Outcome]:
        """The outcomes of the shard's units, on the first rank."""
        units = range(work.count)[shard.number :: shard.of]
        found: dict[int, Outcome] = {}

        def collect(unit: int, outcome: Outcome) -> None:
            found[unit] = self._recorded(outcome)
            work.done(unit, found[unit])

        if self._world:
            self._share_among_ranks(self._world, work, units, collect)
        else:
            self._run_here(work, units, collect)
        self._compare_with_shards(list(found.values()))
        return [found[unit] for unit in sorted(found)]

    def lines_of(self, outcomes: list[Outcome]) -> bytes:
        """A shard's tally."""
        return self._journal.lines_of(self._key(one.key) for one in outcomes)

    def forget(self) -> None:
        self._journal.remove_if_all_begin_with(self._fingerprint)

    def _key(self, own: bytes) -> str:
        return f"{self._fingerprint}-{os.fsdecode(own)}"

    def _take_in(self, shards: Sequence[PartialFile]) -> None:
        journal = self._journal
        # A finished shard stands for its journal, which went when the shard was written.
        with suppress(_core.Error, OSError):
            journal.take_in(PartialFile.open(journal.path.with_suffix(".partial")).tally())
        for shard in shards:
            if earlier.holds_folders(shard.header.recipe.command, shard.version):
                self._console.say(f"{shard.path} is of another method: its pairs are done again")
                continue
            lines = shard.tally()
            journal.take_in(lines)
            self._of_shards |= {json.loads(line)["key"] for line in lines.splitlines()}
        self._known = journal.known
        stale = journal.of_other_methods - self._known
        if number := sum(key.startswith(self._fingerprint) for key in stale):
            self._console.say(
                f"The journal has {counted(number, 'record')} by another method, to redo"
            )

    def _run_here(
        self, work: _core.Work, units: range, collect: Callable[[int, Outcome], object]
    ) -> None:
        """A known unit comes without its bytes, which only the first rank has."""
        start = time.perf_counter()
        has_worked = False

        def arrive(unit: int, fields: tuple[bytes, bytes, bytes, bool]) -> None:
            nonlocal has_worked
            outcome = Outcome(*fields)
            has_worked |= not (outcome.is_recalled or outcome.refusal)
            collect(unit, outcome)

        work.run(units, lambda key: b"" if self._key(key) in self._known else None, arrive)
        if has_worked:
            self._console.usage.add_busy(self._backend.description, time.perf_counter() - start)

    def _share_among_ranks(
        self,
        world: "World",
        work: _core.Work,
        units: range,
        collect: Callable[[int, Outcome], object],
    ) -> None:
        """A rank takes as many units at a time as it runs side by side."""

        def work_on(lot: range) -> dict[int, Outcome]:
            done: dict[int, Outcome] = {}
            self._run_here(work, lot, done.__setitem__)
            return done

        def collect_all(_lot: range, done: dict[int, Outcome]) -> None:
            for unit, outcome in done.items():
                collect(unit, outcome)

        lots = [units[i : i + work.at_once] for i in range(0, len(units), work.at_once)]
        world.hand_out(lots, work_on, collect_all)

    def _recorded(self, outcome: Outcome) -> Outcome:
        """With its bytes. A unit that failed has no outcome, and so never comes here."""
        key = self._key(outcome.key)
        if outcome.is_recalled:
            if not self._has_resumed:
                self._has_resumed = True
                self._console.say(f"Resuming from {self._journal.path}")
            return outcome._replace(data=self._journal[key])
        if outcome.key and not outcome.refusal and self._journal.add(key, outcome.data):
            self.saved_in = self._journal.path
        return outcome

    def _compare_with_shards(self, outcomes: list[Outcome]) -> None:
        """Shards hold a job's first work. A screen's only name their models, which may change."""
        then, self._of_shards = self._of_shards, set()
        now = {self._key(one.key) for one in outcomes if not one.refusal}
        if then and then != now:
            self._console.warn(
                f"the inputs are not those that the shards had: {len(then - now):,} have gone or "
                f"changed, and {len(now - then):,} are new. The results are of those here now"
            )
