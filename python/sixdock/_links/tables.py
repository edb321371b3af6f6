"""From the user's files to one table of distinct links."""

import csv
import gzip
import io
import os
import warnings
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from .. import _core
from .._api.host import host
from .._api.values import filled, real
from . import engines
from .extra import needing_extra


def read_tables(
    paths: Sequence[Path],
    fasta: Path | None,
    linkers: Mapping[str, float],
    **options: float | None,
) -> _core.LinkTable:
    """`options` are fields of `TableOptions`."""
    bounds = {
        os.fsencode(str(name)): real(bound, f"the bound of {name}")
        for name, bound in dict(linkers).items()
    }
    how = filled(_core.TableOptions(), linkers=bounds, **options)
    rows = [row for path in dict.fromkeys(paths) for row in _rows(path)]
    entries = []
    if fasta is not None:
        entries = _core.read_fasta(_core.FileContent(os.fsencode(fasta), host().bytes_of(fasta)))
    return _core.LinkTable(rows, entries, how, host().tell)


def _rows(path: Path) -> list[_core.LinkRow]:
    data, unit = _unpacked(path, host().bytes_of(path)), "line"
    if data.startswith(b"PK\3\4"):
        if "Result.csv" in _names_in(path, data):
            return engines.merox_archive_rows(path, data)
        data, unit = _first_sheet(path, data), "row"
    elif b"<MzIdentML" in data[:10_000]:
        return engines.mzidentml_rows(path, data)
    rows = engines.export_rows(path, data.decode("utf-8-sig", "replace"), unit)
    if rows is None:
        return _core.read_link_table(_core.FileContent(os.fsencode(path), data, unit))
    return rows


def _unpacked(path: Path, data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    most = 200 * len(data) + 10_000_000  # Far more than any real table packs by.
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most)
    except (OSError, EOFError, zlib.error) as error:
        raise _core.Error(f"{path}: its gzip data are damaged or cut short: {error}") from None
    if len(unpacked) == most:
        raise _core.Error(f"{path}: it unpacks to over 200 times its size, as no real table does")
    return unpacked


def _names_in(path: Path, data: bytes) -> list[str]:
    try:
        return zipfile.ZipFile(io.BytesIO(data)).namelist()
    except zipfile.BadZipFile:
        raise _core.Error(f"{path}: the workbook or archive is damaged or cut short") from None


def _first_sheet(path: Path, data: bytes) -> bytes:
    """As text, with one line for each of its rows."""
    with needing_extra(path, "a workbook"):
        from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles.
            sheets = load_workbook(io.BytesIO(data), data_only=True).worksheets
    except Exception as error:
        raise _core.Error(f"{path}: it cannot be read as an xlsx workbook: {error}") from None
    used = [sheet for sheet in sheets if any(any(row) for row in sheet.values)] or sheets
    if used[1:]:
        host().tell(True, f'{path}: only its first sheet, "{used[0].title}", is read')
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(
        ["" if cell is None else " ".join(str(cell).split()) for cell in row]
        for row in used[0].values
    )
    return text.getvalue().encode()
