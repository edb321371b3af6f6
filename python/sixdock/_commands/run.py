"""One run of `disvis` or `powerfit`, be it whole, a shard, resumed, an MPI rank or a merge."""

import json
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .. import _core
from .._api import output
from .._api.host import hosted_by
from .._api.values import counted
from . import process
from .arguments import Parser
from .backend import GPU_BACKENDS
from .cluster import partial_file
from .cluster.checkpoints import Checkpoint, Clock
from .cluster.partial_file import PartialFile, Shard
from .cluster.recipe import Recipe, input_paths
from .cluster.scans import Scan
from .command_host import CommandHost, NothingToWrite
from .console import Console

if TYPE_CHECKING:
    from .cluster.mpi import World

Partial = TypeVar("Partial")


def launch(parser: Parser, argv: list[str], search: Callable[["Run"], None]) -> None:
    """`search` makes one call that scans, and writes its result."""
    args = parser.parse_args(argv)
    console = Console([parser.prog, *argv], args.log_level)
    if not args.mpi:
        Run(parser, args, console).perform(search)
        return
    from .cluster import mpi

    with mpi.joined(parser.prog) as world:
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
        self._parser = parser
        self._world = world
        self._shards = shards
        self._is_writer = world is None or world.rank == 0
        self._shard: Shard = args.shard or Shard(0, 1)
        self._stem = parser.prog + ("-{}-of-{}".format(*args.shard) if args.shard else "")
        self._checkpoint: Checkpoint | None = None
        if self._is_writer:
            output.require_writable(args.directory)
            output.protect(input_paths(args))
        if world:
            world.share_node(args)
        super().__init__(parser.prog, args, console)
        if not self._is_writer:
            self.wants_bar = False
            console.silence()

    def perform(self, search: Callable[["Run"], None]) -> None:
        with suppress(NothingToWrite), hosted_by(self):
            search(self)
            self.say_where()
        if self._checkpoint and self._is_writer:
            self._checkpoint.remove()

    def add_records(self, folder: Path) -> None:
        super().add_records(folder)
        if self._parser.prog == "disvis":
            text = json.dumps(vars(self.args), indent=2, default=str)
            (folder / "args.json").write_text(text + "\n")

    def scan(
        self,
        problem: "_core.Problem[Partial]",
        backend: _core.Backend,
        threads: int,
        progress: Callable[[int, int], object],
    ) -> Partial:
        total = _core.tally(problem)
        if self._shards:
            for shard in self._shards:
                shard.add_to(total)
            return total.finish()
        self._checkpoint = self._new_checkpoint()
        if self._is_writer:
            self._resume(total)
        with process.deferring_signals(self._checkpoint is not None) as signals:
            clock = Clock(self.args.checkpoint_every, signals)
            self._scan_the_rest(problem, total, clock, threads, progress)
        if not self._is_writer:
            raise NothingToWrite
        if self.args.shard:
            self._write_shard(total)
            raise NothingToWrite
        return total.finish()

    def _new_checkpoint(self) -> Checkpoint | None:
        """None if an input is a pipe, whose bytes cannot be read again for a fingerprint."""
        args = self.args
        if pipes := [path for path in input_paths(args) if not path.is_file()]:
            if args.shard or args.resume or args.mpi:
                raise _core.Error(f"--shard, --resume and --mpi need a regular file: {pipes[0]}")
            self.console.detail(f"There will be no checkpoints: {pipes[0]} is not a regular file")
            return None
        recipe = Recipe.of(self._parser.prog, args, self._parser.defaults())
        if self._world:
            self._world.require_same(recipe.fingerprint)
        path = args.directory / f"{self._stem}.checkpoint"
        return Checkpoint(path, recipe, self._shard, self.console)

    def _resume(self, total: "_core.Tally[Any]") -> None:
        if not self._checkpoint:
            return
        checkpoint = self._checkpoint.path
        if not self.args.resume:
            if checkpoint.exists():
                self.console.warn(f"starting afresh; --resume would go on from {checkpoint}")
            return
        found = [path for path in (checkpoint, checkpoint.with_suffix(".partial")) if path.exists()]
        if not found:
            self.console.say(f"There is no {checkpoint} yet: starting from the beginning")
            return
        saved = self._checkpoint.open(found[0])
        saved.add_to(total)
        self.console.usage.others += saved.header.usage
        self.console.say(f"Resuming from {found[0]}, with {counted(len(total.units), 'unit')} done")

    def _scan_the_rest(
        self,
        problem: "_core.Problem[Any]",
        total: "_core.Tally[Any]",
        clock: Clock,
        threads: int,
        progress: Callable[[int, int], object],
    ) -> None:
        all_units = range(self._shard.number, total.unit_count, self._shard.of)
        units = sorted(set(all_units).difference(total.units))
        rotations = len(units) * problem.rotations // total.unit_count
        self._announce_start(problem, rotations)
        start = time.perf_counter()

        def show(done: int) -> None:
            progress(done, rotations)

        show(0)
        scan = Scan(problem, self.backend, threads, clock, self._checkpoint, show, self.console)
        if self._world:
            from .cluster.dealing import scan_together

            scan_together(scan, self._world, total, units)
        else:
            scan.alone(total, units)
        show(rotations)  # Clears the bar.
        if clock.must_stop:
            if self._is_writer and scan.save(total):
                self.console.warn("stopped by SIGTERM; add --resume to go on from the checkpoint")
            return
        self._announce_end(threads, time.perf_counter() - start)

    def _announce_start(self, problem: "_core.Problem[Any]", rotations: int) -> None:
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

    def _write_shard(self, total: "_core.Tally[Any]") -> None:
        assert self._checkpoint
        header, name = self._checkpoint.header(), f"{self._stem}.partial"
        with output.staged(self.args.directory) as stage:
            is_first = self._shard.number == 0
            partial_file.write(stage / name, header, total.encode(), with_inputs=is_first)
            self.console.write(stage / f"{self._stem}.log")
        self.console.say(f"Shard {self._shard} is in {(self.args.directory / name).resolve()}")
