"""When a scan is saved, and going on from what was saved."""

import signal
import time
from pathlib import Path
from typing import Any

from ... import _core
from ..._api import output
from ..console import Console
from . import partial_file
from .partial_file import Header, PartialFile, Shard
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
    """The one file in which a run saves itself."""

    def __init__(self, path: Path, recipe: Recipe, shard: Shard, console: Console) -> None:
        self.path = path
        self._recipe = recipe
        self._shard = shard
        self._console = console
        self._is_ours = False

    def header(self) -> Header:
        return Header(self._recipe, self._shard, self._console.usage.records())

    def open(self, path: Path) -> PartialFile:
        """This checkpoint, or the finished shard."""
        saved = PartialFile.open(path)
        difference = saved.header.recipe.difference(self._recipe)
        if saved.header.shard != self._shard:
            difference = f"it is of shard {saved.header.shard}"
        if difference:
            raise _core.Error(f"cannot resume: {path} is of another search: {difference}")
        self._is_ours |= path == self.path
        return saved

    def save(self, tally: "_core.Tally[Any]") -> bool:
        """A full disk is no reason to give up a search."""
        if not tally.units:
            return False
        try:
            with output.staged(self.path.parent) as stage:
                partial_file.write(stage / self.path.name, self.header(), tally.encode())
                self._keep_another_run()
        except (OSError, _core.Error) as error:
            self._console.warn(f"no checkpoint could be written: {error}")
            return False
        self._is_ours = True
        self._console.detail(f"Checkpoint of {len(tally.units)} units: {self.path}")
        return True

    def _keep_another_run(self) -> None:
        if not self._is_ours and self.path.is_file():
            self.path.replace(self.path.with_name(f"old_{self.path.name}"))

    def remove(self) -> None:
        if self._is_ours:
            self.path.unlink(missing_ok=True)
