"""The `sixdock network` command."""

from pathlib import Path

from .. import Structure, network
from .arguments import Parser, add_run_flags, number
from .backend import add_backend_flags
from .cluster.flags import add_cluster_flags
from .disvis import add_search_flags
from .link_flags import (
    TABLE_HELP,
    add_map_flag,
    add_table_flags,
    table_keywords,
    tables_and_structures,
)
from .run import Run, launch
from .structure_flags import add_structure_flags, structure_keywords


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, search)


def search(run: Run) -> None:
    args = run.args
    tables, files = tables_and_structures([args.table, *args.structures])
    result = network(
        tables,
        [Structure(file, **structure_keywords(args)) for file in files],
        by_chain=args.by_chain,
        full_scan=args.full_scan,
        min_plddt=args.min_plddt,
        angle=args.angle,
        voxel_size=args.voxelspacing,
        interaction_radius=args.interaction_radius,
        max_clash=args.max_clash,
        min_interaction=args.min_interaction,
        map=args.map,
        atom=args.atom,
        max_move=args.max_move,
        threads=args.nproc,
        **table_keywords(args),
    )
    result.write(args.directory, delimiter=args.delimiter, report=not args.no_report)


def make_parser() -> Parser:
    parser = Parser(
        "sixdock network",
        "For every pair of subunits with two cross-links or more, find the verdicts, the interface "
        "and docked poses. Each protein's chains and numbering are found by sequence.",
        common="-d --max --fasta -p -g",
    )
    parser.add_argument("table", type=Path, metavar="TABLE", help=f"{TABLE_HELP}; more may follow")
    parser.add_argument(
        "structures",
        type=Path,
        nargs="+",
        metavar="STRUCTURE",
        help="a file for each subunit, or a single file in which each chain is one",
    )
    parser.add_argument(
        "--by-chain", action="store_true", help="each chain is a subunit, in several files too"
    )
    parser.add_argument(
        "--min-plddt",
        type=number,
        metavar="P",
        help="drop residues of predicted models whose pLDDT is lower, and 0 keeps all (default: "
        "drop the badly predicted stretches)",
    )
    add_map_flag(parser)
    add_structure_flags(parser)
    add_search_flags(parser)
    parser.add_argument(
        "--full-scan",
        action="store_true",
        help="count the complexes at -vs, as disvis does, even if that is under 4",
    )
    add_table_flags(parser)
    add_backend_flags(parser)
    add_run_flags(parser, columns="a comma in .csv files, else fixed width")
    add_cluster_flags(parser, with_timer=False)
    return parser
