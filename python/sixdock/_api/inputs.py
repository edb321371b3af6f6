"""Reading an input once, so that the bytes that are hashed are the bytes that are used."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from .. import _core

CHUNK = 1 << 20


class Input(NamedTuple):
    name: str
    size: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Input":
        with _opened(path) as reader:
            return reader.finish()


class Inputs:
    """The files that a run has read. A file that is named twice must be the same both times."""

    def __init__(self, scratch_file: Callable[[], IO[bytes]] | None = None) -> None:
        """Given a maker of files, it keeps a copy of each input."""
        self._scratch_file = scratch_file
        self._read: dict[Path, Input] = {}
        self._copies: dict[str, IO[bytes]] = {}

    @contextmanager
    def reading(self, path: Path) -> Iterator[_core.FileContent]:
        """For one of the library's readers. A large map is never held twice."""
        with self._noting(path) as reader:
            yield _core.FileContent.in_pieces(os.fsencode(path), reader.next_piece, reader.size)

    def bytes_of(self, path: Path) -> bytes:
        with self._noting(path) as reader:
            return b"".join(iter(reader.next_piece, b""))

    @contextmanager
    def _noting(self, path: Path) -> Iterator["_Reader"]:
        copy = self._scratch_file() if self._scratch_file else None
        with _opened(path, copy) as reader:
            yield reader
            read = reader.finish()
        if self._read.setdefault(path, read).sha256 != read.sha256:
            raise _core.Error(f"{path} changed while it was in use; try again")
        if copy:
            self._copies[read.sha256] = copy

    def expect(self, path: Path, wanted: Input) -> None:
        self._read[path] = wanted

    def of(self, path: Path) -> Input:
        """As it was read."""
        if path not in self._read:
            with self.reading(path):
                pass
        return self._read[path]

    def copy_of(self, wanted: Input) -> Iterator[bytes]:
        copy = self._copies[wanted.sha256]
        copy.seek(0)
        return iter(lambda: copy.read(CHUNK), b"")


class Member(os.PathLike[str]):
    """A file in a tar. Its path is as if the tar were a folder."""

    def __init__(self, tar: Path, name: str, start: int, size: int) -> None:
        self.tar, self._name, self._start, self.size = tar, name, start, size

    def absolute(self) -> "Member":
        if self.tar.is_absolute():
            return self
        return Member(_absolute(self.tar, os.getcwd()), self._name, self._start, self.size)  # noqa: PTH109

    def read_bytes(self) -> bytes:
        try:
            with self.tar.open("rb") as file:
                return os.pread(file.fileno(), self.size, self._start)
        except OSError as error:
            raise _core.Error(f"cannot read {self.tar}: {error.strerror}") from error

    def __fspath__(self) -> str:
        return f"{self.tar}/{self._name.removeprefix('./')}"


@lru_cache(maxsize=1)
def _absolute(path: Path, folder: str) -> Path:
    """Thousands of members then share one."""
    return Path(folder, path)


class Snapshot(os.PathLike[str]):
    """A path that stands for the bytes that its file had. It is for small files."""

    def __init__(self, path: Any) -> None:
        self._path: str = os.fspath(path)
        if isinstance(path, Member):
            pieces = path.read_bytes()
            self.sha256 = hashlib.sha256(pieces).hexdigest()
        else:
            with _opened(Path(path)) as reader:
                pieces = b"".join(iter(reader.next_piece, b""))
                self.sha256 = reader.finish().sha256
        self.content = _core.FileContent(os.fsencode(path), pieces)

    def __fspath__(self) -> str:
        return self._path


class _Reader:
    def __init__(self, path: Path, file: IO[bytes], copy: IO[bytes] | None) -> None:
        self._path = path
        self._file = file
        self._copy = copy
        self._digest = hashlib.sha256()
        self._count = 0
        self._first = os.fstat(file.fileno())
        self.size = self._first.st_size if stat.S_ISREG(self._first.st_mode) else None

    def next_piece(self) -> bytes:
        piece = self._file.read(CHUNK)
        self._digest.update(piece)
        self._count += len(piece)
        if self._copy:
            try:
                self._copy.write(piece)
                self._copy.flush()
            except OSError as error:
                cause = f"cannot copy {self._path} to the output folder: {error.strerror}"
                raise _core.Error(cause) from error
        return piece

    def finish(self) -> Input:
        """Passes what the library had no need of, such as a file's further models."""
        while self.next_piece():
            pass
        now = os.fstat(self._file.fileno())
        is_same = (now.st_size, now.st_mtime_ns) == (self.size, self._first.st_mtime_ns)
        if self.size is not None and not is_same:
            raise _core.Error(
                f"{self._path} changed while it was being read; try again when it is whole"
            )
        return Input(str(self._path), self._count, self._digest.hexdigest())


@contextmanager
def _opened(path: Path, copy: IO[bytes] | None = None) -> Iterator[_Reader]:
    try:
        with path.open("rb") as file:
            yield _Reader(path, file, copy)
    except IsADirectoryError as error:
        raise _core.Error(f"{path}: this is a folder, not a file") from error
    except OSError as error:
        raise _core.Error(f"cannot read {path}: {error.strerror}") from error
