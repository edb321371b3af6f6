"""What every command does about mistakes and signals."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from .. import _core
from .._api import output
from .arguments import Parser, UsageError

MISTAKES = (UsageError, _core.Error, OSError, MemoryError)

# A command that lacks memory advises those of these flags that it has.
_SAVINGS = (("-p", "fewer threads (-p)"), ("-vs", "a larger -vs"), ("-rr", "a lower -rr"))

_deferred: set[int] = set()
_is_deferring = threading.Event()

# What is to be done if a signal ends the command. It runs beside the command's own thread.
on_stop: list[Callable[[], None]] = []


class Terminated(Exception):
    """SIGTERM has come, and what could be saved has been."""


def run(name: str, main: Callable[[list[str]], None]) -> int:
    """Runs a command and returns its exit status.

    The command gets a thread of its own. Python handles signals on the main thread only, which is
    thus free to do so at once, however long the library is busy.
    """
    _core.become_command()
    if (
        sys.stdout is None
    ):  # It is closed. Python would drop what is printed, and call that success.
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _on_signal)
    signal.signal(signal.SIGUSR1, _on_signal)

    status = 1

    def work() -> None:
        nonlocal status
        status = _status_of(name, main)

    thread = threading.Thread(target=work)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)  # A signal that lands on another thread does not wake this one.
    if status == -signal.SIGTERM:
        _stop(signal.SIGTERM)
    return status


@contextmanager
def deferring_signals() -> Iterator[set[int]]:
    """Gives a set that SIGUSR1 and SIGTERM join as they come. SIGTERM acts after the block."""
    _is_deferring.set()
    try:
        yield _deferred
    finally:
        # Launchers repeat the signal, which must not cut short what the first one began.
        if signal.SIGTERM not in _deferred:
            _is_deferring.clear()
    if signal.SIGTERM in _deferred:
        raise Terminated


def _status_of(name: str, main: Callable[[list[str]], None]) -> int:
    try:
        with suppress(SystemExit):  # After --help or --version.
            main(sys.argv[1:])
        sys.stdout.flush()
    except Terminated:
        return -signal.SIGTERM
    except MISTAKES as error:
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try a failed write again as it ends.
        print(f"{name}: error: {cause(error)}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    return 0


def cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        taken = (way for flag, way in _SAVINGS if Parser.latest and Parser.latest.takes(flag))
        return f"out of memory: use {', '.join([*taken, 'smaller inputs'])} or a larger machine"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def _on_signal(number: int, _frame: FrameType | None) -> None:
    if number == signal.SIGUSR1 or (number == signal.SIGTERM and _is_deferring.is_set()):
        _deferred.add(number)
    else:
        _stop(number)


def _stop(number: int) -> None:
    for other in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(other, signal.SIG_IGN)  # A second Ctrl-C must not cut the cleaning short.
    for last_words in on_stop:
        with suppress(*MISTAKES):
            last_words()
    output.abandon()
    if os.isatty(2):
        with suppress(OSError):
            os.write(2, b"\n")  # Leave the progress bar's line.
    # Dying of the signal itself is what tells a shell to leave its loop.
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # A container's first process survives that.
