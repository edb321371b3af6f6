"""When a scan is saved, and going on from what was saved."""

import itertools
import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ... import _core
from ..._api import output
from ..._api.values import counted
from ..console import Console
from . import partial_file
from .partial_file import Header, PartialFile, Shard, Tally
from .recipe import Recipe


class Clock:
    """Says when to pause for a checkpoint: every so many seconds (0 for never), or on a signal."""

    def __init__(self, period: float, signals: set[int]) -> None:
        self._period = period
        self._signals = signals
        self.restart()

    def restart(self) -> None:
        self._signals.discard(signal.SIGUSR1)
        self._start = time.monotonic()

    def stop(self) -> None:
        self._signals.add(signal.SIGTERM)

    @property
    def must_stop(self) -> bool:
        return signal.SIGTERM in self._signals

    def is_due(self, done: int) -> bool:
        """The timer waits for some work to be done, or a short period could prevent all."""
        is_late = 0 < self._period <= time.monotonic() - self._start
        return bool(self._signals) or (is_late and done > 0)


class Checkpoint:
    """The file in which a run saves itself: STEM.checkpoint, or STEM.2.checkpoint and so on.

    Runs may share a folder. So a run knows its own file by the checksum, and looks at that under
    the folder's lock before it replaces or removes the file.
    """

    def __init__(
        self, directory: Path, stem: str, recipe: Recipe, shard: Shard, console: Console
    ) -> None:
        self.path = directory / f"{stem}.checkpoint"
        self.holds_whole_scan = False
        self._stem = stem
        self._recipe = recipe
        self._shard = shard
        self._console = console
        self._checksums: dict[Path, bytes] = {}  # Of the files that the results will make needless.
        self._is_ours = False

    def header(self) -> Header:
        return Header(self._recipe, self._shard, self._console.usage.records())

    def start_afresh(self) -> None:
        found, _ = self._earlier()
        if found:
            self._console.warn(f"starting afresh; --resume would go on from {found[0].path}")

    def resume(self, total: Tally, is_as_released: bool) -> None:
        """From the checkpoint of this search that has got farthest, or from the finished shard."""
        found, faults = self._earlier()
        if not found and (shard := self.path.with_suffix(".partial")).exists():
            found = [self._open(shard)]
        if not found:
            if faults:
                raise faults[0]
            self._console.say(f"There is no {self.path} yet: starting from the beginning")
            return

        def load(saved: PartialFile) -> int:
            total.clear()
            saved.add_to(total, is_as_released)
            return len(total.units)

        best = max(found, key=load) if found[1:] else found[0]
        self._console.say(f"Resuming from {best.path}, with {counted(load(best), 'unit')} done")
        self._console.usage.others += best.header.usage
        if best.path in self._checksums:
            self.path, self._is_ours = best.path, True

    def save(self, tally: Tally, durable: bool = True) -> bool:
        """A full disk is no reason to give up a search."""
        if not tally.units:
            return False
        try:
            with output.writing(self.path.parent) as files:
                path = self._own_or_free_path()
                with output.new_file(files, path.name) as draft:
                    checksum = partial_file.write(
                        draft, self.header(), tally.encode(), durable=durable or self._is_ours
                    )
                    draft.replace(path)  # It is no result, and stays off the folder's list.
        except (_core.Error, MemoryError) as error:
            self._console.warn(f"no checkpoint could be written: {error}")
            return False
        self.path, self._checksums[path], self._is_ours = path, checksum, True
        self._console.detail(f"Checkpoint of {len(tally.units)} units: {path}")
        return True

    def remove(self) -> None:
        """With those of the same search that have lain there unchanged since the start."""
        if not self._checksums:
            return
        with suppress(_core.Error), output.writing(self.path.parent):
            for path, checksum in self._checksums.items():
                if partial_file.has_checksum(path, checksum):
                    path.unlink()

    def _earlier(self) -> tuple[list[PartialFile], list[_core.Error]]:
        """The checkpoints of this search, and what is wrong with each of the others."""
        found, faults = [], []
        for path in _checkpoints_in(self.path.parent, self._stem):
            try:
                found.append(self._open(path))
            except _core.Error as error:  # noqa: PERF203
                faults.append(error)
        self._checksums = {one.path: one.checksum for one in found}
        return found, faults

    def _open(self, path: Path) -> PartialFile:
        try:
            saved = PartialFile.open(path)
        except OSError as error:
            raise _core.Error(f"cannot read {path}: {error.strerror}") from error
        difference = saved.header.recipe.difference(self._recipe)
        if saved.header.shard != self._shard:
            difference = f"it is of shard {saved.header.shard}"
        if difference:
            raise _core.Error(f"cannot resume: {path} is of another search: {difference}")
        return saved

    def _own_or_free_path(self) -> Path:
        if self._is_ours and partial_file.has_checksum(self.path, self._checksums[self.path]):
            return self.path
        numbers = (f".{n}" if n > 1 else "" for n in itertools.count(1))
        paths = (self.path.with_name(f"{self._stem}{number}.checkpoint") for number in numbers)
        return next(path for path in paths if not os.path.lexists(path))


def saved_options(directory: Path, stem: str) -> list[dict[str, Any]]:
    """Those of the folder's sound checkpoints, and of its finished shard."""
    found = []
    for path in [*_checkpoints_in(directory, stem), directory / f"{stem}.partial"]:
        with suppress(_core.Error, OSError):
            found.append(PartialFile.open(path).header.recipe.options)
    return found


def _checkpoints_in(directory: Path, stem: str) -> list[Path]:
    paths = sorted(directory.glob(f"{stem}.*checkpoint"))
    name = rf"{stem}(\.\d+)?\.checkpoint"
    return [path for path in paths if re.fullmatch(name, path.name) and path.is_file()]
