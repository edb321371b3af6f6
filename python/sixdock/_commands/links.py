"""The `sixdock links` command."""

import sys
from argparse import Namespace
from pathlib import Path

from .. import Structure, _core
from .._api import output
from .._api.host import Host, hosted_by
from .._links.chains import ANY_BODY, mapping_options, protein_chain
from .._links.subunits import by_chain
from .._links.tables import read_tables
from .arguments import Parser, UsageError, number
from .link_flags import TABLE_HELP, add_table_flags, is_structure, named_chain, table_keywords
from .structure_flags import add_structure_flags, structure_keywords

_Word = str | Path  # PROTEIN=CHAIN, or a structure.


class _Remarks(Host):
    """They stay out of the restraints, which may go to the terminal."""

    def log(self, is_warning: bool, line: str) -> None:
        if is_warning:
            self.tell(is_warning, line)

    def tell(self, is_warning: bool, line: str) -> None:
        print("warning: " * is_warning + line, file=sys.stderr)


def main(argv: list[str]) -> None:
    parser = _parser()
    args = parser.parse_args(argv)
    if bool(args.receptor) != bool(args.ligand) or (args.map and args.receptor):
        parser.error("give both --receptor and --ligand, or else --map")
    if args.output and args.output.exists() and any(map(args.output.samefile, args.tables)):
        parser.error("-o names the table itself")
    remarks = _Remarks()
    with hosted_by(remarks):
        bodies, chains = _among(args) if args.map else _between(args)
        table = read_tables(args.tables, min_distance=args.min, **table_keywords(args))
    options = mapping_options(chains, args.atom, args.max_move)
    text = _core.restraints_text(table, bodies, options, bool(args.output), remarks.tell)
    if args.output:
        words = [*args.receptor, *args.ligand, *args.map, *args.fasta]
        inputs = [word for word in words if isinstance(word, Path)]
        with output.staged_file(args.output, inputs) as file:
            file.write_bytes(text)
    else:
        sys.stdout.write(text.decode())


_Bodies = tuple[list[_core.Structure | None], list[_core.ProteinChain]]


def _between(args: Namespace) -> _Bodies:
    bodies: list[_core.Structure | None] = []
    chains = []
    for body, role in enumerate(("receptor", "ligand")):
        files, named = _parted(getattr(args, role))
        picked = getattr(args, f"{role}_chains")
        if files[1:] or (picked and not files):
            raise UsageError(f"--{role} takes one structure, of which --{role}-chains picks a part")
        read = (Structure(file, chains=picked, **structure_keywords(args)) for file in files)
        bodies.append(next((one._atoms for one in read), None))
        chains += [protein_chain(text, body) for text in named]
    return bodies, chains


def _among(args: Namespace) -> _Bodies:
    """Each chain is a body."""
    files, named = _parted(args.map)
    read = (Structure(file, **structure_keywords(args)) for file in files)
    parts = [part for structure in read for part in by_chain(structure).items()]
    ids = [name for name, _ in parts]
    if shared := [name for name in ids if ids.count(name) > 1]:
        raise _core.Error(
            f"several of the structures have a chain {shared[0]}, which a restraints file could "
            "not tell apart; rename one, or use --receptor and --ligand"
        )
    chains = [protein_chain(text, ANY_BODY if files else n) for n, text in enumerate(named)]
    return [part._atoms for _, part in parts], chains


def _parted(words: list[_Word]) -> tuple[list[Path], list[str]]:
    files = [word for word in words if isinstance(word, Path)]
    return files, [word for word in words if isinstance(word, str)]


def _word(text: str) -> _Word:
    is_file = is_structure(Path(text)) or ("=" not in text and Path(text).exists())
    return Path(text) if is_file else named_chain(text)


def _parser() -> Parser:
    parser = Parser(
        "sixdock links",
        "Turn search engines' tables of cross-links into a restraints file. Given the structures, "
        "it finds each protein's chains and numbering by sequence. Or say PROTEIN=CHAIN, where "
        "PROTEIN is its whole name in the table or a part, such as P08518 for sp|P08518|Rpb2, and "
        "PROTEIN=CHAIN:-20 to take 20 from its residue numbers.",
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
