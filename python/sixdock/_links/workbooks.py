"""The tables in an .xlsx workbook, as text that reads as the workbook looks."""

import csv
import io
import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import _core
from .._api.host import host

_MOST_BYTES = 250_000_000  # Unpacked. That is about five million cells.
_MOST_COLUMNS = 2000  # What lies further right is no part of a table.
# In the mode that reads a sheet row by row, openpyxl gives neither of these.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s[^>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_HIDDEN = re.compile(rb'<(?:\w+:)?row\s(?=[^>]*?hidden="(?:1|true)")[^>]*?\br="(\d+)"')
# A formula that no program has calculated. One that gave an empty text has t="str".
_UNCALCULATED = re.compile(
    rb'<(?:\w+:)?c\s(?![^>]*?\bt="str")[^>]*?\br="([A-Z]+\d+)"[^>/]*>\s*'
    rb"<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</(?:\w+:)?f>)(?!\s*<(?:\w+:)?v>[^<])"
)
_DECOYS = re.compile(r"(?i)decoy")  # In a sheet's title, unless it goes on as in "No decoys".
_NOT_ONLY = re.compile(r"(?i)target|with|w.o\b|(?<![a-z])no|remov|filter|free|[ei][xn]cl|\+|&")
_LITERAL = re.compile(r'"[^"]*"|\\.')  # In a number's format.

_Rows = dict[int, list[str]]  # By their numbers. Empty ones are left out.


def require_size(path: Path, unpacked_bytes: int) -> None:
    if unpacked_bytes > _MOST_BYTES:
        raise _core.Error(
            f"{path}: it unpacks to more than the limit for a workbook, "
            f"{_MOST_BYTES // 10**6} MB; save its links as CSV"
        )


def tables_in(
    path: Path, data: bytes, columns: Mapping[str | bytes, bytes]
) -> list[_core.FileContent]:
    """Those of its visible sheets that are tables of links."""
    texts = _visible_sheets(path, data)
    is_one_sheet = len(texts) == 1
    if not texts:
        raise _core.Error(f"{path}: its visible sheets are empty")
    for title in [one for one in texts if _DECOYS.search(one) and not _NOT_ONLY.search(one)]:
        del texts[title]
        said = f'{path}: the sheet "{title}" is left out: its name says that it holds decoys'
        if not texts:
            raise _core.Error(f"{said}, and there is no other")
        host().tell(True, said)
    sheets = {
        title: _core.FileContent(
            os.fsencode(path), text, "row" if is_one_sheet else f"sheet {title}, row"
        )
        for title, text in texts.items()
    }
    tables = [title for title, sheet in sheets.items() if _core.is_link_table(sheet, columns)]
    if not tables:  # The reader will say what the fullest sheet lacks.
        return [sheets[max(texts, key=lambda title: texts[title].count(b"\t"))]]
    for title in sheets:
        if title not in tables:
            host().tell(True, f'{path}: the sheet "{title}" is left out: it has no known links')
    return [sheets[title] for title in tables]


def _visible_sheets(path: Path, data: bytes) -> dict[str, bytes]:
    try:
        from openpyxl import load_workbook
    except ImportError:
        raise _core.Error(
            f"{path} is a workbook, which is read with openpyxl: pip install 'sixdock[engines]'"
        ) from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: text for sheet in visible if (text := _text_of(sheet))}
    except MemoryError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise _core.Error(f"{path}: it cannot be read as an xlsx workbook: {error}") from None


def _text_of(sheet: Any) -> bytes:
    """With one line for each row. A hidden row is commented out."""
    from openpyxl.utils import range_boundaries

    sheet.reset_dimensions()  # They include every cell that has a colour, and are often wrong.
    rows: _Rows = {}
    for number, cells in enumerate(sheet.rows, start=1):
        if any(row := [_shown(cell) for cell in cells[:_MOST_COLUMNS]]):
            while not row[-1]:
                row.pop()
            rows[number] = row
    width = max(map(len, rows.values()), default=0)
    for row in rows.values():
        row += [""] * (width - len(row))
    with sheet._get_source() as file:
        source = file.read()
    if formula := _UNCALCULATED.search(source):
        raise ValueError(
            f'the formula in {formula[1].decode()} of the sheet "{sheet.title}" has no stored '
            "value; open the workbook in a spreadsheet program and save it"
        )
    for cells in _MERGED.findall(source):
        _fill(rows, *range_boundaries(cells.decode()))
    for number in rows.keys() & map(int, _HIDDEN.findall(source)):
        rows[number][0] = "# " + rows[number][0]
    text = io.StringIO()
    lines = (rows.get(number, ()) for number in range(1, max(rows, default=0) + 1))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    return text.getvalue().encode()


def _shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if cell.data_type == "n" and "%" in cell.number_format:
        # A per cent sign multiplies by 100, unless it is a mere suffix.
        factor = 100 if "%" in _LITERAL.sub("", cell.number_format) else 1
        return f"{cell.value * factor:.12g}%"
    return " ".join(str(cell.value).split())


def _fill(rows: _Rows, left: int, top: int, right: int, bottom: int) -> None:
    """Each of some merged cells shows the value of the first."""
    value = rows.get(top, [])[left - 1 : left]
    for number in range(top, bottom + 1) if value else ():
        if row := rows.get(number):
            row[left - 1 : right] = value * len(row[left - 1 : right])
