"""The `sixdock links` command."""

import os
import re
import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from .. import _core
from .._api import output
from .arguments import Parser, number

_Mapping = tuple[bytes, bytes, int]  # Protein, chain and offset.


def main(argv: list[str]) -> None:
    parser = _parser()
    args = parser.parse_args(argv)
    if bool(args.receptor) != bool(args.ligand) or (args.map and args.receptor):
        parser.error("give both --receptor and --ligand, or else --map")
    if args.output and args.output.exists() and args.output.samefile(args.table):
        parser.error("-o names the table itself")
    text = _core.restraints_from_links(
        args.table,
        _chains(args),
        os.fsencode(args.atom) if args.atom else None,
        args.min,
        args.max,
        lambda _is_warning, line: print(line, file=sys.stderr),
    )
    if args.output:
        with output.staged_file(args.output) as file:
            file.write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)


def _chains(args: Namespace) -> list[_core.ProteinChain]:
    bodies = [[mapping] for mapping in args.map] or [args.receptor, args.ligand]
    return [
        _core.ProteinChain(protein, chain, body, offset)
        for body, mappings in enumerate(bodies)
        for protein, chain, offset in mappings
    ]


def _mapping(text: str) -> _Mapping:
    if match := re.fullmatch(r"(.+)=([^=:]+)(?::([+-]?[0-9]{1,6}))?", text):
        return os.fsencode(match[1]), os.fsencode(match[2]), int(match[3] or 0)
    raise ArgumentTypeError(f"'{text}' is not PROTEIN=CHAIN or PROTEIN=CHAIN:OFFSET")


def _parser() -> Parser:
    parser = Parser(
        "sixdock links",
        "Turn a search engine's table of cross-links into a restraints file. A PROTEIN is its "
        "whole name in the table or a part, such as P08518 for sp|P08518|Rpb2. Write "
        "PROTEIN=CHAIN:-20 to take 20 from its residue numbers.",
    )
    parser.add_argument(
        "table",
        type=Path,
        help="from xiNET, xiVIEW, xQuest or PyXlinkViewer; prot1,res1,prot2,res2; or a .pb file",
    )
    for flag, meaning in (
        ("--receptor", "the receptor's proteins"),
        ("--ligand", "the ligand's proteins"),
        ("--map", "in place of those two: keep the links between any two of these"),
    ):
        parser.add_argument(
            flag,
            type=_mapping,
            nargs="+",
            action="extend",
            default=[],
            metavar="PROTEIN=CHAIN",
            help=meaning,
        )
    parser.add_argument("--atom", help="at both ends (default: a .pb file's own, else CA)")
    for flag, default, meaning in (("--min", 0, "shortest"), ("--max", 30, "longest")):
        text = f"the {meaning} distance, in angstroms (default: %(default)g)"
        parser.add_argument(flag, type=number, default=default, metavar="LENGTH", help=text)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="where to write (default: the terminal)"
    )
    return parser
