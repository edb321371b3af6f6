"""One run of a search, be it whole, a shard, resumed, an MPI rank or a merge."""

import json
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from .. import _core
from .._api import output
from .._api.host import Problem, ScanTally, hosted_by
from .._api.inputs import Inputs
from .._api.pace import Pace, duration
from .._api.values import counted
from . import process
from .arguments import Parser
from .backend import GPU_BACKENDS, cpu_advice
from .cluster.checkpoints import Checkpoint, Clock, saved_options
from .cluster.partial_file import Header, PartialFile, Shard, Tally
from .cluster.recipe import Recipe, input_paths
from .cluster.scans import Scan
from .cluster.store import Outcome, Store
from .command_host import CommandHost, NothingToWrite
from .console import Console

if TYPE_CHECKING:
    from .cluster.mpi import World

Item = TypeVar("Item")

# A scan of fewer seconds is not worth the wait for its checkpoint to reach the disk itself.
_WORTH_A_SYNC = 10
# A scan of more seconds says how long it will take.
_LONG_SCAN = 30
# It waits so many seconds to do so, since its first work is far slower than the rest.
_WARMING_UP = 2


def launch(
    parser: Parser, argv: list[str], search: Callable[["Run"], None], *, intermixed: bool = False
) -> None:
    """`search` makes one call, and writes its result."""
    args = parser.parse_intermixed_args(argv) if intermixed else parser.parse_args(argv)
    console = Console([*parser.prog.split(), *argv], args.log_level)
    if not args.mpi:
        Run(parser, args, console).perform(search)
        return
    from .cluster import mpi

    with mpi.joined(parser.prog.split()[0]) as world:
        Run(parser, args, console, world=world).perform(search)


class Run(CommandHost):
    def __init__(
        self,
        parser: Parser,
        args: Namespace,
        console: Console,
        *,
        world: "World | None" = None,
        shards: Sequence[PartialFile] = (),
    ) -> None:
        """Given `shards`, the run merges them in place of a scan."""
        self.quicker_way = ""  # What a long scan should suggest.
        # If not, the shards and checkpoints of earlier releases hold another score.
        self.is_scan_as_released = True
        # Options that only add units of work. A journal serves any values of them, and so is kept.
        self.options_of_units: tuple[str, ...] = ()
        self.screen_watcher: Callable[..., None] = super().watch_screen
        self._parser = parser
        self._world = world
        self._shards = shards
        self._is_writer = world is None or world.rank == 0
        self._shard: Shard = args.shard or Shard(0, 1)
        name = parser.prog.split()[-1]
        self._stem = name + ("-{}-of-{}".format(*args.shard) if args.shard else "")
        self._checkpoint: Checkpoint | None = None
        self._opened_store: Store | None = None
        if self._is_writer:
            output.require_writable(args.directory)
        if world:
            if pipes := [one for one in input_paths(args) if one.exists() and not one.is_file()]:
                raise _core.Error(f"--mpi needs a regular file, for every rank to read: {pipes[0]}")
            world.share_node(args)
        super().__init__(name, args, console)
        if self._is_writer and args.shard and args.shard.number == 0:
            self.inputs = Inputs(lambda: output.scratch_file(args.directory))  # It carries them.
        if not self._is_writer:
            self.wants_bar = False
            console.silence()

    def perform(self, search: Callable[["Run"], None]) -> None:
        with hosted_by(self):
            try:
                with suppress(NothingToWrite):
                    search(self)
                    self.say_where()
            except (_core.Error, MemoryError) as error:
                if not (saved := self._what_is_saved()):
                    raise
                raise _core.Error(f"{process.cause(error)}. {saved}") from error
            if self._checkpoint and self._is_writer:
                self._checkpoint.remove()
            if self._opened_store and self._is_writer and not self.options_of_units:
                self._opened_store.forget()

    def _what_is_saved(self) -> str:
        if self._checkpoint and self._checkpoint.holds_whole_scan:
            return f"The scan is saved in {self._checkpoint.path}: add --resume to skip it"
        if self._opened_store and (journal := self._opened_store.saved_in):
            return f"What was done is in {journal}: run the same command again to go on"
        return ""

    def watch_screen(self, step: _core.ScreenStep, progress: Callable[[int, int], object]) -> None:
        self.screen_watcher(step, progress)

    def on_first_rank(self, make: Callable[[], list[Item]]) -> list[Item]:
        """Every rank gets what the first makes."""
        made = make() if self._is_writer else []
        return self._world.from_first(made) if self._world else made

    def store(self) -> Callable[[_core.Work], list[Outcome]]:
        return self._run_units

    def finish(self) -> None:
        """Once a job's work is done, only the process that writes the results goes on."""
        if self._world:
            self._world.gather_usage(self.console.usage)
        if not self._is_writer:
            raise NothingToWrite

    def _recipe(self) -> Recipe:
        return Recipe.of(self._name, self.args, self._parser.defaults(), self.inputs)

    def _open_store(self) -> Store:
        """By the first work, all inputs have been read."""
        recipe = self._recipe()
        fixed = {k: v for k, v in recipe.options.items() if k not in self.options_of_units}
        fingerprint = recipe._replace(options=fixed).fingerprint
        if self._world:
            self._world.require_same(fingerprint)
        # Shards that share a folder need not wait for one another, or read one another's records.
        path = self.args.directory / f"{self._stem}.journal"
        return Store(
            self._name, fingerprint, path, self._shards, self._world, self.console, self.backend
        )

    def _run_units(self, work: _core.Work) -> list[Outcome]:
        """A shard ends with its share of the job's first work."""
        store = self._opened_store = self._opened_store or self._open_store()
        outcomes = store.run(work, self._shard)
        if work.is_last or self.args.shard:
            self.finish()
        elif self._world:
            outcomes = self._world.from_first(outcomes)
        if self.args.shard:
            header = Header(self._recipe(), self._shard, self.console.usage.records())
            lines = store.lines_of(outcomes)
            self.write_shard(self._stem, header, lines, input_paths(self.args))
            raise NothingToWrite
        return outcomes

    def add_records(self, files: _core.ResultFiles) -> None:
        super().add_records(files)
        if self._name in ("disvis", "dock"):
            text = json.dumps(vars(self.args), indent=2, default=str)
            files.add_text("args.json", f"{text}\n".encode())

    def scan(
        self,
        problem: Problem,
        backend: _core.Backend,
        threads: int,
        progress: Callable[[int, int], object],
    ) -> Any:
        total = _core.tally(problem)
        if checkpoint := self._take_up(total):
            with process.deferring_signals() as signals:
                clock = Clock(self.args.checkpoint_every, signals)
                self._scan_the_rest(problem, total, checkpoint, clock, threads, progress)
            self._hand_in(total, checkpoint)
        return total.finish()

    def _take_up(self, total: Tally) -> Checkpoint | None:
        """Adds what was done before. A merge has then nothing left to do, and gets None."""
        if self._shards:
            if all(shard.add_to(total, self.is_scan_as_released) for shard in self._shards):
                return None
            self.console.say(
                "The shards hold a scan that this release makes otherwise: doing it again"
            )
        checkpoint = self._checkpoint = self._new_checkpoint()
        if self._is_writer and self.args.resume:
            checkpoint.resume(total, self.is_scan_as_released)
        elif self._is_writer:
            checkpoint.start_afresh()
        return checkpoint

    def _units_left(self, count: int, total: Tally) -> list[int]:
        return sorted(set(range(self._shard.number, count, self._shard.of)).difference(total.units))

    def _hand_in(self, total: Tally, checkpoint: Checkpoint) -> None:
        """Returns only in the process that is to write the results."""
        if not self._is_writer:
            raise NothingToWrite
        if self.args.shard:
            self.write_shard(
                self._stem, checkpoint.header(), total.encode(), input_paths(self.args)
            )
            raise NothingToWrite

    def saved_options(self) -> list[dict[str, Any]]:
        """Those of each search that --resume might go on with."""
        return saved_options(self.args.directory, self._stem) if self.args.resume else []

    def _new_checkpoint(self) -> Checkpoint:
        recipe = self._recipe()
        if self._world:
            self._world.require_same(recipe.fingerprint)
        return Checkpoint(self.args.directory, self._stem, recipe, self._shard, self.console)

    def _scan_the_rest(
        self,
        problem: Problem,
        total: ScanTally,
        checkpoint: Checkpoint,
        clock: Clock,
        threads: int,
        progress: Callable[[int, int], object],
    ) -> None:
        units = self._units_left(total.unit_count, total)
        rotations = len(units) * problem.rotations // total.unit_count
        self._announce_start(problem, rotations)
        start = time.perf_counter()

        progress(0, rotations)
        pace, is_foretold = Pace(), False
        # The ranks of a job share their work, so none of them can tell its own speed.
        may_advise = not self._world
        # A GPU's rate counts from then on, since compiling its kernels can take long.
        first_work: tuple[float, int] | None = None

        def advise(seconds: float) -> None:
            nonlocal may_advise
            may_advise &= self.backend.description.startswith(GPU_BACKENDS)
            if may_advise and (advice := cpu_advice(problem, rotations, threads, seconds, clock)):
                progress(rotations, rotations)  # Clears the bar.
                self.console.say(advice)
            may_advise = False

        def show(done: int) -> None:
            nonlocal is_foretold, first_work
            left = pace.seconds_left(done, rotations) or 0
            if not is_foretold and left > _LONG_SCAN and time.perf_counter() - start > _WARMING_UP:
                is_foretold = True
                progress(rotations, rotations)  # Clears the bar.
                self.console.say(f"This will take about {duration(left)}{self.quicker_way}")
            if 0 < done < rotations:
                now = time.perf_counter()
                then, done_then = first_work = first_work or (now, done)
                if now - then > _LONG_SCAN and done > done_then:
                    advise(now - start + (now - then) * (rotations - done) / (done - done_then))
            progress(done, rotations)

        scan = Scan(problem, self.backend, threads, clock, checkpoint, show, self.console)
        if self._world:
            from .cluster.dealing import scan_together

            scan_together(scan, self._world, total, units)
        else:
            scan.alone(total, units)
        show(rotations)  # Clears the bar.
        if clock.must_stop:
            if self._is_writer and checkpoint.save(total):
                self.console.warn("stopped by SIGTERM; add --resume to go on from the checkpoint")
            return
        seconds = time.perf_counter() - start
        if self._is_writer and units:  # Whatever befalls the run from here on, the scan is safe.
            checkpoint.holds_whole_scan = checkpoint.save(total, durable=seconds > _WORTH_A_SYNC)
        self._announce_end(threads, seconds)
        advise(seconds)

    def _announce_start(self, problem: Problem, rotations: int) -> None:
        part = "" if rotations == problem.rotations else f"{rotations:,} of "
        self.console.say(
            f"Scanning {part}{counted(problem.rotations, 'rotation')} ({problem.angle:g} degrees) "
            f"on {' x '.join(map(str, problem.shape))} voxels of {problem.voxel_spacing:.3g} A"
        )

    def _announce_end(self, threads: int, seconds: float) -> None:
        where = self.backend.description
        if not where.startswith(GPU_BACKENDS):
            where += f", {counted(threads, 'thread')}"
        if self._world and self._world.size > 1:
            where = f"{self._world.size} ranks, the first with {where}"
        self.console.say(f"Done in {seconds:.2f} s on {where}")
