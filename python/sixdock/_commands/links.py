"""The `sixdock links` command."""

import sys
from argparse import Namespace
from pathlib import Path

from .. import Structure, links
from .._api.host import Host, hosted_by
from .._links.chains import is_chain_word
from .arguments import Parser, UsageError, number
from .link_flags import TABLE_HELP, add_table_flags, named_chain, table_keywords
from .structure_flags import add_structure_flags, structure_keywords

_Word = str | Path  # PROTEIN=CHAIN, or a structure.


class _Remarks(Host):
    """They stay out of the restraints, which may go to the terminal."""

    def log(self, is_warning: bool, line: str) -> None:
        if is_warning:
            self.tell(is_warning, line)

    def tell(self, is_warning: bool, line: str) -> None:
        print(f"warning: {line}" if is_warning else line, file=sys.stderr)


def main(argv: list[str]) -> None:
    parser = _parser()
    args = parser.parse_args(argv)
    if bool(args.receptor) != bool(args.ligand) or (args.map and args.receptor):
        parser.error("give both --receptor and --ligand, or else --map")
    if args.output and args.output.exists() and any(map(args.output.samefile, args.tables)):
        parser.error("-o names the table itself")
    with hosted_by(_Remarks()):
        found = links(
            args.tables,
            _read(args, "receptor"),
            _read(args, "ligand"),
            map=_read(args, "map") or (None if args.receptor else []),
            min_distance=args.min,
            atom=args.atom,
            max_move=args.max_move,
            **table_keywords(args),
        )
    if args.output:
        found.write(args.output)
    else:
        sys.stdout.write(found.text)


def _read(args: Namespace, flag: str) -> list[str | Structure] | None:
    """The flag's words, with a structure in place of each file."""
    words: list[_Word] = getattr(args, flag)
    picked = getattr(args, f"{flag}_chains", None)
    files = sum(isinstance(word, Path) for word in words)
    if flag != "map" and (files > 1 or (picked and not files)):
        raise UsageError(f"--{flag} takes one structure, of which --{flag}-chains picks a part")
    reading = structure_keywords(args)
    read = [w if isinstance(w, str) else Structure(w, chains=picked, **reading) for w in words]
    return read or None


def _word(text: str) -> _Word:
    return named_chain(text) if is_chain_word(text) else Path(text)


def _parser() -> Parser:
    parser = Parser(
        "sixdock links",
        "Turn search engines' tables of cross-links into a restraints file. Given the structures, "
        "it finds each protein's chains and numbering by sequence. Or say PROTEIN=CHAIN, where "
        "PROTEIN is its whole name in the table or a part, such as P08518 for sp|P08518|Rpb2, and "
        "PROTEIN=CHAIN:-20 to take 20 from its residue numbers.",
        common="-o --receptor --ligand --max --fasta",
    )
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help=TABLE_HELP)
    for flag, meaning in (
        ("--receptor", "the receptor's structure, or its proteins"),
        ("--ligand", "likewise for the ligand"),
        ("--map", "in place of those two: keep the links between any two of these chains"),
    ):
        parser.add_argument(
            flag,
            type=_word,
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE|PROTEIN=CHAIN",
            help=meaning,
        )
    for role in ("receptor", "ligand"):
        parser.add_argument(f"--{role}-chains", metavar="A,B", help="use only these of its file")
    add_structure_flags(parser)
    parser.add_argument(
        "--min",
        type=number,
        default=0,
        metavar="LENGTH",
        help="the shortest distance, in angstroms (default: 0)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="where to write, with a comment on each link's row (default: the terminal)",
    )
    add_table_flags(parser)
    return parser
