"""The output folder: a run's files arrive in it together, or not at all."""

import re
import shutil
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import _core
from .host import host

_PREFIX = ".sixdock-"
_lock = threading.Lock()  # Held for the steps that a signal must not split.
_stages: list[Path] = []
_inputs: set[Path] = set()


def protect(inputs: Iterable[Path]) -> None:
    """No result will replace these files, nor will they count as outdated."""
    for path in inputs:
        if path.is_file():
            _inputs.update((path.resolve(), _place_of(path)))


def _place_of(path: Path) -> Path:
    """That of a link itself, not of what it points to."""
    return path.parent.resolve() / path.name


def require_writable(directory: Path) -> None:
    """Finds out now, rather than after the search. It leaves nothing behind."""
    try:
        existing = next(path for path in (directory, *directory.parents) if _is_there(path))
        with _lock:
            Path(tempfile.mkdtemp(prefix=_PREFIX, dir=existing)).rmdir()
    except OSError as error:
        raise _core.Error(
            f"cannot write to the output folder {directory}: {error.strerror}; name another with -d"
        ) from error


def _is_there(path: Path) -> bool:
    try:
        path.lstat()
    except FileNotFoundError:
        return False
    return True


@contextmanager
def staged(directory: Path, outdated: str = "") -> Iterator[Path]:
    """Gives an empty folder, whose files move into `directory` if the block ends well.

    Earlier files that remain, and whose names match the pattern `outdated`, get the prefix old_.
    """
    with _lock:
        directory.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=directory))
        _stages.append(stage)
    try:
        yield stage
        with _lock:
            _move_files(stage, directory, outdated)
    finally:
        with _lock:
            shutil.rmtree(stage, ignore_errors=True)
            _stages.remove(stage)


def _move_files(stage: Path, directory: Path, outdated: str) -> None:
    targets = [directory / path.name for path in stage.iterdir()]
    for target in targets:
        if target.is_dir():
            raise _core.Error(f"cannot write {target}: a folder has that name")
    for target in targets:
        _clear_of_inputs(target)
        (stage / target.name).replace(target)
    earlier = [
        path
        for path in sorted(set(directory.iterdir()).difference(targets))
        if re.fullmatch(outdated, path.name) and path.is_file() and _place_of(path) not in _inputs
    ]
    for path in earlier:
        aside = directory / f"old_{path.name}"
        _clear_of_inputs(aside)
        path.replace(aside)
    if earlier:
        names = ", ".join(path.name for path in earlier[:3]) + (", ..." if earlier[3:] else "")
        host().tell(False, f"Files of an earlier run now begin with old_: {names}")


def _clear_of_inputs(path: Path) -> None:
    if _place_of(path) not in _inputs:
        return
    _inputs.remove(_place_of(path))
    kept = path
    while _is_there(kept):
        kept = kept.with_name(f"input_{kept.name}")
    path.rename(kept)
    host().tell(True, f"a result needs the name of the input {path}, now {kept}")


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """Likewise for one file. A link, pipe or device of that name is written through, and stays."""
    if path.exists() and not path.is_file() and not path.is_dir():
        with tempfile.TemporaryDirectory() as folder:
            yield (copy := Path(folder, path.name))
            path.write_bytes(copy.read_bytes())
        return
    if path.is_symlink():
        path = path.resolve()
    with staged(path.parent) as stage:
        yield stage / path.name


def abandon() -> None:
    """Removes what is half written, for a process that is about to end."""
    _lock.acquire()  # For good: no further file may arrive.
    for stage in _stages:
        # A thread may still be writing there. A file in the folder's place stops that.
        aside = stage.rename(f"{stage}-abandoned")
        stage.touch()
        shutil.rmtree(aside, ignore_errors=True)
        stage.unlink()
