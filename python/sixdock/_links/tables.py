"""From the user's files to one table of links. The library reads text, so all else becomes text."""

import io
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from .. import _core
from .._api.host import host
from .._api.values import filled, real
from . import mzidentml, workbooks

_ZIP, _GZIP = b"PK\3\4", b"\x1f\x8b"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_HEAD = 10_000  # Bytes, which tell a file's kind.
# A MeroX archive has these columns, and then more, without a header.
_MEROX_COLUMNS = (
    b"Score;;;;;;Peptide 1;Protein 1;From;To;Peptide 2;Protein 2;From;To;;;;;;;"
    b"best linkage position peptide 1;best linkage position peptide 2;;;FDR" + b";" * 50
)


def read_tables(
    paths: Sequence[Path],
    fasta: Sequence[Path],
    linkers: Mapping[str, float],
    columns: Mapping[str, str | int],
    **options: float | None,
) -> _core.LinkTable:
    """`options` are fields of `TableOptions`."""
    bounds = {
        os.fsencode(str(name)): real(bound, f"the bound of {name}")
        for name, bound in dict(linkers).items()
    }
    named: dict[str | bytes, bytes] = {
        os.fsencode(str(role)): os.fsencode(str(name)) for role, name in dict(columns).items()
    }
    how = filled(_core.TableOptions(), linkers=bounds, columns=named, **options)
    with ExitStack() as files:
        tables: list[Path | _core.FileContent] = []
        for path in dict.fromkeys(paths):
            if _is_file_of_text(path):
                tables.append(files.enter_context(host().reading(path)))
            else:
                tables += as_text(path, named)
        sequences = [files.enter_context(host().reading(path)) for path in dict.fromkeys(fasta)]
        return _core.LinkTable(tables, sequences, how, host().tell)


def _is_file_of_text(path: Path) -> bool:
    """Such a file is read piece by piece. A pipe is not, as it cannot be looked into first."""
    head = _head_within_limit(path)
    return bool(head) and not head.startswith((_ZIP, _OLD_WORKBOOK)) and not mzidentml.starts(head)


def _head_within_limit(path: Path) -> bytes:
    """A regular file's first bytes, unpacked. One that is too large is refused unread."""
    if not (path.is_file() and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        head = file.read(100 * _HEAD)
        size = file.seek(0, os.SEEK_END)
        if head.startswith(_GZIP) and size > len(head):
            file.seek(-4, os.SEEK_END)  # There gzip notes the unpacked size.
            size = max(size, min(int.from_bytes(file.read(), "little"), 200 * size))
    _require_size(path, size)
    return _core.unpacked(_core.FileContent(os.fsencode(path), head), _HEAD)


def _require_size(path: Path, size: int) -> None:
    if size > _core.most_table_bytes:
        raise _core.Error(f"{path}: it is larger than the limit for a table, 1 GB")


def as_text(path: Path, columns: Mapping[str | bytes, bytes]) -> list[_core.FileContent]:
    _head_within_limit(path)
    name = os.fsencode(path)
    packed = _core.FileContent(name, host().bytes_of(path))
    data = _core.unpacked(packed, _core.most_table_bytes + 1)
    _require_size(path, len(data))
    if mzidentml.starts(data[:_HEAD]):
        return [_core.FileContent(name, mzidentml.as_table(path, data), "match")]
    if data.startswith(_OLD_WORKBOOK):
        raise _core.Error(f"{path}: it is an old or encrypted workbook; save it as .xlsx or CSV")
    if not data.startswith(_ZIP):
        return [_core.FileContent(name, data)]
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "Result.csv" not in archive.namelist():
            workbooks.require_size(path, sum(one.file_size for one in archive.infolist()))
            return workbooks.tables_in(path, data, columns)
        _require_size(path, archive.getinfo("Result.csv").file_size)
        text = _MEROX_COLUMNS + b"\n" + archive.read("Result.csv")
    except (zipfile.BadZipFile, zlib.error):
        raise _core.Error(f"{path}: the workbook or archive is damaged or cut short") from None
    return [_core.FileContent(name, text, "match")]
