"""The flags of the commands that read tables of cross-links."""

import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .. import _core
from .._links.chains import is_structure, protein_chain
from .arguments import Parser, UsageError, count, number

TABLE_HELP = "a search engine's export, as text, xlsx or mzIdentML, or a plain list of links"
_ROLE = re.compile(r"(\w+)=(.*?)(?:,\s*(?=\w+=)|$)")  # A column's name may hold a comma.


def add_table_flags(parser: Parser, default_bound: str = "30") -> None:
    group = parser.add_argument_group("the links")
    add = group.add_argument
    add(
        "--fasta",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the sequences, if the table has no peptides; repeatable",
    )
    add(
        "--columns",
        type=_columns,
        action="append",
        default=[],
        metavar="ROLE=NAME,...",
        help="the names or numbers of columns that are not recognised, as in protein1=Bait,"
        "residue1=3; the roles are protein, residue, peptide, start and link with 1 or 2, and "
        "max, score, fdr, decoy, passed, rank and linker; repeatable",
    )
    add("--min-score", type=number, metavar="S", help="leave out the rows that score lower")
    add("--max-score", type=number, metavar="S", help="likewise higher, where lower is better")
    add(
        "--max-fdr",
        type=number,
        metavar="Q",
        help="likewise by FDR or q-value (default: 0.05; 1 keeps every row)",
    )
    add(
        "--max",
        type=number,
        metavar="LENGTH",
        help=f"the longest distance, in angstroms (default: {default_bound})",
    )
    add(
        "--linker",
        type=_linker,
        action="append",
        default=[],
        metavar="NAME=LENGTH",
        help="the same for one linker, or for the table of that name; repeatable",
    )
    add("--atom", help="at both ends (default: a .pb file's own, else CA)")
    add(
        "--max-move",
        type=count,
        default=0,
        metavar="N",
        help="move an end that is not modelled by up to N residues, and add 3.8 to its bound for "
        "each (default: 0)",
    )


def add_map_flag(parser: Parser) -> None:
    parser.add_argument(
        "--map",
        type=named_chain,
        nargs="+",
        action="extend",
        default=[],
        metavar="PROTEIN=CHAIN",
        help="the chains of proteins whose sequences are not known; PROTEIN=CHAIN:-20 takes 20 "
        "from the table's numbers",
    )


def table_keywords(args: Namespace) -> dict[str, Any]:
    keywords = {
        name: getattr(args, name) for name in ("min_score", "max_score", "max_fdr", "fasta")
    }
    bound = {} if args.max is None else {"max_distance": args.max}
    linkers = (text.rpartition("=") for text in args.linker)
    bounds = _each_once("--linker", ((name, float(length)) for name, _, length in linkers))
    columns = _each_once("--columns", (one for text in args.columns for one in _ROLE.findall(text)))
    return keywords | bound | {"linkers": bounds, "columns": columns}


def _each_once(flag: str, pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    values: dict[str, object] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            raise UsageError(f"{flag} gives {name} twice; give it once")
    return values


def tables_and_structures(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The first is a table, and so is each of the next until one is a structure by its name."""
    first, *rest = paths
    start = next((i for i, path in enumerate(rest) if is_structure(path) or path.is_dir()), 0)
    return [first, *rest[:start]], rest[start:]


def named_chain(text: str) -> str:
    try:
        protein_chain(text)
    except _core.Error as error:
        raise ArgumentTypeError(str(error)) from None
    return text


def _columns(text: str) -> str:
    if not _ROLE.match(text):
        raise ArgumentTypeError(f"'{text}' is not ROLE=NAME, such as protein1=Bait")
    return text


def _linker(text: str) -> str:
    if not re.fullmatch(r".+=[0-9]{1,6}(\.[0-9]*)?", text):
        raise ArgumentTypeError(f"'{text}' is not NAME=LENGTH, such as EDC=20")
    return text
