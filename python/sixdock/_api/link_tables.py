"""What the calls that start from a table of cross-links share."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from .. import _core
from .values import PathLike, is_path

Paths: TypeAlias = PathLike | Iterable[PathLike]

_FILTERS = ("max_distance", "min_score", "max_score", "max_fdr")


def read_table(given: Mapping[str, Any], **options: float) -> tuple[_core.LinkTable, list[Path]]:
    """From a call's arguments, by their names. It also gives the files that it has read."""
    from .._links.tables import read_tables

    tables = _paths(given["table"], "table")
    if not tables:
        raise _core.Error("table must be a file's path, or a list of them")
    fasta = _paths(given["fasta"] or [], "fasta")
    filters = {name: given[name] for name in _FILTERS}
    linkers, columns = given["linkers"] or {}, given["columns"] or {}
    table = read_tables(tables, fasta, linkers, columns, **filters, **options)
    return table, [path.absolute() for path in (*tables, *fasta)]


def _paths(given: Any, keyword: str) -> list[Path]:
    paths = [given] if is_path(given) else list(given)
    if not all(is_path(path) for path in paths):
        raise _core.Error(f"{keyword} must be a file's path, or a list of them")
    return [Path(path) for path in paths]
