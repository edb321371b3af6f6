"""Where a call runs: in a user's program, or in a command that adds its own ways."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar

from .. import _core
from .calls import call_text
from .errors import WrongTypeError
from .inputs import Inputs
from .pace import Pace, duration

Progress: TypeAlias = bool | Callable[[int, int], object]
Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Problem: TypeAlias = _core.InteractionProblem | _core.DensityProblem | _core.ScoredProblem
ScanTally: TypeAlias = _core.InteractionTally | _core.DensityTally | _core.ScoredTally


class Host:
    """A user's program. The commands override this for logs, shards, ranks and checkpoints."""

    def log(self, is_warning: bool, line: str) -> None:
        """What was read and assumed."""
        import logging

        level = logging.WARNING if is_warning else logging.INFO
        logging.getLogger("sixdock").log(level, line)

    def tell(self, is_warning: bool, line: str) -> None:
        """What was found."""
        self.log(is_warning, line)

    def reading(self, path: Path) -> AbstractContextManager[Path | _core.FileContent]:
        """Gives what a reader takes in place of an input's path."""
        return nullcontext(path)

    def content_of(self, path: Path) -> AbstractContextManager[_core.FileContent]:
        """For an input of which only the start may be read."""
        return Inputs().reading(path)

    def bytes_of(self, path: Path) -> bytes:
        """For an input that Python itself reads."""
        return Inputs().bytes_of(path)

    def open_backend(self, name: str) -> _core.Backend:
        return _core.open_backend(os.fsencode(name))

    def scan(
        self,
        problem: Problem,
        backend: _core.Backend,
        threads: int,
        progress: Callable[[int, int], object],
    ) -> Any:
        return problem.scan(backend, threads, progress)

    def watch_screen(self, step: _core.ScreenStep, progress: Callable[[int, int], object]) -> None:
        progress(step.done, step.total)

    def store(self) -> Callable[[_core.Work], Sequence[tuple[bytes, bytes, bytes, bool]]] | None:
        """What runs a job's units of work. None runs them all here, and keeps none."""
        return None

    def repeat(self, function: Callable[..., object], arguments: dict[str, Any]) -> str:
        """What a report gives as the way to repeat this call."""
        return call_text(function, arguments)

    def warnings(self) -> Sequence[str]:
        """Those that a report lists."""
        return ()

    def add_records(self, files: _core.ResultFiles) -> None:
        """Adds to the result files of a `write`."""


class Silent(Host):
    """For reading a file again: its remarks were made the first time."""

    def __init__(self, reader: Host) -> None:
        self._reader = reader

    def log(self, is_warning: bool, line: str) -> None:
        pass

    def reading(self, path: Path) -> AbstractContextManager[Path | _core.FileContent]:
        return self._reader.reading(path)


class _OneCall(Host):
    def __init__(self) -> None:
        self._warnings: list[str] = []

    def log(self, is_warning: bool, line: str) -> None:
        super().log(is_warning, line)
        if is_warning:
            self._warnings.append(line)

    def warnings(self) -> Sequence[str]:
        return self._warnings


_PROGRAM = Host()
_current: ContextVar[Host] = ContextVar("host", default=_PROGRAM)


def host() -> Host:
    return _current.get()


@contextmanager
def hosted_by(new: Host) -> Iterator[None]:
    token = _current.set(new)
    try:
        yield
    finally:
        _current.reset(token)


def keeping_warnings(job: Callable[Arguments, Item]) -> Callable[Arguments, Item]:
    """The result gets the warnings of its call, or of its command, for the report."""

    @wraps(job)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Item:
        with hosted_by(_OneCall() if host() is _PROGRAM else host()):
            result = job(*arguments, **keywords)
            vars(result)["_warnings"] = list(host().warnings())
        return result

    return call


@contextmanager
def reporting(
    progress: Progress, unit: str = "rotations"
) -> Iterator[Callable[[int, int], object]]:
    """Gives what the library calls. It is Python code even for no bar, which lets Ctrl-C in."""
    bar: Any = None
    pace = Pace()

    def show(done: int, total: int) -> None:
        nonlocal bar, pace
        if callable(progress):
            _report_to(progress, done, total)
        elif progress and done < total:
            if bar is None:
                bar, pace = _new_bar(total, unit), Pace()
            if (seconds := pace.seconds_left(done, total)) is not None:
                bar.set_postfix_str(f"{duration(seconds)} left", refresh=False)
            bar.update(done - bar.n)
        elif bar is not None:
            bar.close()
            bar = None

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def _report_to(progress: Callable[[int, int], object], done: int, total: int) -> None:
    try:
        progress(done, total)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # From within the function.
        raise WrongTypeError(f"progress must take two arguments, done and total: {error}") from None


def _new_bar(total: int, unit: str) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        _lock = threading.RLock()  # Its own is a semaphore, which a signal would leak.

    layout = "{percentage:3.0f}%|{bar}| {n}/{total} " + unit + "{postfix}"
    return Bar(total=total, bar_format=layout, leave=False, miniters=0)
