"""Writing files, all of which go through the library's writer of results."""

import os
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .. import _core
from .._core import option
from .errors import WriteError
from .host import host

# Held while files move or are cleared away: a signal waits for that.
_last_steps = threading.Lock()
_open: list[_core.ResultFiles] = []


def _start_afresh() -> None:
    """A forked child has none of its parent's other threads, nor their writes."""
    global _last_steps
    _last_steps = threading.Lock()
    _open.clear()


os.register_at_fork(after_in_child=_start_afresh)


def require_writable(directory: Path) -> None:
    """Finds out now, rather than after the search."""
    scratch_file(directory).close()


def scratch_file(directory: Path) -> IO[bytes]:
    """A file without a name, on the output folder's disk. Not even a kill leaves it behind."""
    try:
        existing = next(path for path in (directory, *directory.parents) if _is_there(path))
        return tempfile.TemporaryFile(dir=existing)
    except OSError as error:
        raise _core.Error(
            f"cannot write to the output folder {directory}: {error.strerror}; "
            f"name another with {option('directory', '-d')}"
        ) from error


def _is_there(path: Path) -> bool:
    try:
        path.lstat()
    except FileNotFoundError:
        return False
    return True


@contextmanager
def writing(
    directory: Path, job: str = "", *, outdated: str = "", inputs: Iterable[Path] = ()
) -> Iterator[_core.ResultFiles]:
    """Locks the folder. The files that the block adds move there together, if it ends well.

    Earlier results that remain, and whose names match the pattern `outdated`, get the prefix old_.
    """
    try:
        files = _core.ResultFiles(directory, job, host().tell)
    except _core.Error as error:
        raise WriteError(*error.args) from None
    _open.append(files)
    try:
        for path in inputs:
            files.protect(path)
        if outdated:
            outdate(files, outdated)
        yield files
        with _last_steps:
            files.commit()
    except _core.Error as error:
        error.args = (files.with_final_paths(str(error).encode(errors="backslashreplace")),)
        raise
    except OSError as error:
        path = directory / Path(error.filename or "").name
        raise WriteError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with _last_steps:
            files.close()
            _open.remove(files)


def outdate(files: _core.ResultFiles, pattern: str) -> None:
    files.outdate(lambda name: bool(re.fullmatch(pattern, os.fsdecode(name))))


@contextmanager
def new_file(files: _core.ResultFiles, name: str) -> Iterator[Path]:
    """Where Python may write it. A failure then names the file, which a write's error does not."""
    try:
        yield files.stage / name
    except OSError as error:
        error.filename = name
        raise


@contextmanager
def staged_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Where to write one file. A link, pipe or device of that name is written through."""
    if path.exists() and not path.is_file() and not path.is_dir():
        with tempfile.TemporaryDirectory() as folder:
            yield (copy := Path(folder, path.name))
            path.write_bytes(copy.read_bytes())
        return
    if path.is_symlink():
        path = path.resolve()
    with writing(path.parent, inputs=inputs) as files, new_file(files, path.name) as file:
        yield file


def abandon() -> None:
    """Removes what is half written, for a process that is about to end."""
    _last_steps.acquire()  # For good: no further file may arrive.
    for files in _open:
        files.close()
