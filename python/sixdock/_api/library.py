"""The models of a screen as they are downloaded: in folders, or in a tar that stays packed."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from .. import _core
from .host import host
from .inputs import Member, Snapshot
from .values import counted, is_path

# A model's file is held whole while it is read. The PDB's largest entries have under half of this.
MOST_BYTES = 10**9

_FLAGS = re.IGNORECASE | re.DOTALL
_STRUCTURE = re.compile(r"(.*)\.(pdb\d*|ent|cif|mmcif)(\.gz)?", _FLAGS)
_PACKED_TAR = re.compile(r".*\.(tgz|tbz2?|txz|tar\.(gz|bz2|xz|zst))", _FLAGS)
_ARCHIVE = re.compile(r".*\.(tar|zip|7z|rar|(pdb\d*|ent|cif|mmcif)\.(bz2|xz|zst|z))", _FLAGS)
_OTHER_FORMAT = re.compile(r".*\.(bcif|mmtf|fcz|pdbx|pdbqt|pqr|gro|mol2)(\.gz)?", _FLAGS)
File = TypeVar("File", bound=os.PathLike[str])


class LeftOut(os.PathLike[str]):
    """What may hold a model, but can't be read. It gets a row of the screen, with the reason."""

    def __init__(self, path: str | os.PathLike[str], why: str) -> None:
        self._path = os.fspath(path)
        self.why = f"{self._path}: {why}"

    def __fspath__(self) -> str:
        return self._path


class _PassedOver:
    """What holds no further model. The log names each, and the terminal their number."""

    def __init__(self) -> None:
        self._count = 0
        self._first = ""

    def add(self, path: str | os.PathLike[str], why: str) -> None:
        line = f"{os.fspath(path)} ({why})"
        host().log(False, f"Passed over {line}")
        self._first = self._first or line
        self._count += 1

    def tell(self, where: Path, found: Collection[object]) -> None:
        if self._count:
            count = counted(self._count, "name")
            host().tell(False, f"Passed over {count} in {where}, such as {self._first}")
        if not found:
            host().log(True, f"{where} holds no .pdb or .cif files")


def expanded(source: Any) -> Sequence[Any]:
    """The models that it stands for."""
    if not is_path(source) or isinstance(source, LeftOut):
        return [source]
    path = Path(source)
    if _PACKED_TAR.fullmatch(path.name):
        raise _core.Error(
            f"{path} is compressed as a whole, so its models can't be read one by one; "
            "decompress it to a .tar, which may stay packed"
        )
    return [one for file in in_folder(path) for one in (_in_tar(file) if _is_tar(file) else [file])]


def snapshot_of(source: os.PathLike[str] | str) -> Snapshot:
    if isinstance(source, LeftOut):
        raise _core.Error(source.why)
    size = source.size if isinstance(source, Member) else 0
    if not isinstance(source, Member) and os.path.exists(source):  # noqa: PTH110
        if not Path(source).is_file():
            raise _core.Error(f"a screen needs its models in regular files: {os.fspath(source)}")
        size = Path(source).stat().st_size
    if size > MOST_BYTES:
        raise _core.Error(
            f"{os.fspath(source)} has {size:,} bytes, but a screen takes models of up to "
            f"{MOST_BYTES / 1e9:g} GB"
        )
    return Snapshot(source)


def names_models(name: str) -> bool:
    """Whether it ends as a structure or a tar does."""
    return bool(_STRUCTURE.fullmatch(name)) or name.lower().endswith(".tar")


def in_folder(path: Path, results: Collection[str] = ()) -> list[Path | LeftOut]:
    """The structures and tars below it; or, if it is no folder, itself.

    `results` holds the real paths of an earlier screen's files.
    """
    if not os.path.isdir(path):  # noqa: PTH112
        return [path]
    found: list[Path | LeftOut] = []
    passed = _PassedOver()
    visited: set[str] = set()

    def leave_out(error: OSError) -> None:
        found.append(LeftOut(error.filename, str(error.strerror)))

    for folder, folders, names in os.walk(path, onerror=leave_out, followlinks=True):
        if (real_path := os.path.realpath(folder)) in visited:  # Links may even form a ring.
            passed.add(folder, "a link to a folder that is screened")
            folders.clear()
            continue
        visited.add(real_path)
        names += [name for name in folders if name.startswith(".")]
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for one in (Path(folder, name) for name in sorted(names)):
            if one.name.startswith("."):
                passed.add(one, "hidden")
            elif results and os.path.realpath(one) in results:
                passed.add(one, "a result of an earlier screen")
            elif names_models(one.name):
                found.append(one)
            elif not os.path.exists(one):  # noqa: PTH110
                found.append(LeftOut(one, "it is a link to nothing"))
            elif unreadable := _no_structure(one, passed):
                found.append(unreadable)
    files = sorted(_each_once(found, passed), key=Path)
    passed.tell(path, files)
    return files


def _is_tar(file: Path | LeftOut) -> bool:
    return isinstance(file, Path) and file.suffix.lower() == ".tar" and file.is_file()


def _in_tar(file: Path | LeftOut) -> list[Member | LeftOut]:
    import tarfile

    path = Path(file)
    found: dict[str, Member | LeftOut] = {}
    passed = _PassedOver()
    try:
        with tarfile.open(path, "r:") as tar:
            while entry := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # It would keep them all.
                member = Member(path, entry.name, entry.offset_data, entry.size)
                name = os.fspath(member)
                if entry.isdir():
                    continue
                if name in found:
                    passed.add(name, "the tar has a later one of this name")
                if re.search(r"(^|/)\.[^./]", entry.name):
                    passed.add(name, "hidden")
                elif not entry.isreg() or entry.issparse():
                    found[name] = LeftOut(name, "it is only a link, or no plain file")
                elif _STRUCTURE.fullmatch(name):
                    found[name] = member
                elif unreadable := _no_structure(name, passed):
                    found[name] = unreadable
            # A whole tar ends in blocks of zeros. Python takes any other end in silence.
            tar.fileobj.seek(tar.offset)
            if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("it ends too soon")
    except tarfile.TarError as error:
        raise _core.Error(f"{path} is damaged, cut short, or no plain tar: {error}") from error
    members = _each_once(found.values(), passed)
    passed.tell(path, members)
    return members


def _no_structure(path: Path | str, passed: _PassedOver) -> LeftOut | None:
    name = os.fspath(path)
    if _PACKED_TAR.fullmatch(name) or _ARCHIVE.fullmatch(name):
        return LeftOut(path, "a screen can't read inside it; unpack it first")
    if _OTHER_FORMAT.fullmatch(name):
        return LeftOut(path, "a screen reads PDB and mmCIF; convert it first")
    passed.add(path, "no .pdb, .ent or .cif file")
    return None


def _each_once(files: Iterable[File], passed: _PassedOver) -> list[File]:
    """AlphaFold DB has each model in several formats, of which PDB is the quickest to read.

    Any other files of one name may be different models.
    """
    models: dict[str, list[File]] = {}
    for file in files:
        name = os.fspath(file)
        is_downloaded = name.rpartition("/")[2].startswith("AF-")
        ending = re.search(r"\.(pdb|cif|bcif)(\.gz)?$", name) if is_downloaded else None
        formats = models.setdefault(name[: ending.start()] + "/" if ending else name, [])
        is_quicker = ending and (
            ending[1] == "pdb" or (formats and isinstance(formats[0], LeftOut))
        )
        formats.insert(0 if is_quicker else len(formats), file)
    for best, *others in models.values():
        for other in others:
            passed.add(other, f"the same model as {Path(best).name}")
    return [formats[0] for formats in models.values()]
