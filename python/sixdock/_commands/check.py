"""The `sixdock check` command."""

from pathlib import Path

from .. import _core, check
from .._api import output
from .._api.host import hosted_by
from .arguments import Parser, add_run_flags
from .backend import add_thread_flag
from .command_host import CommandHost
from .console import Console
from .link_flags import (
    TABLE_HELP,
    add_map_flag,
    add_table_flags,
    table_keywords,
    tables_and_structures,
)
from .structure_flags import add_structure_flags, structure_keywords


def main(argv: list[str]) -> None:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    console = Console(["sixdock", "check", *argv], args.log_level)
    output.require_writable(args.directory)
    host = CommandHost("check", args, console)
    with hosted_by(host):
        tables, models = tables_and_structures([args.table, *args.models])
        result = check(
            tables,
            models,
            solvent=args.solvent,
            map=args.map,
            atom=args.atom,
            max_move=args.max_move,
            threads=args.nproc,
            **table_keywords(args),
            **structure_keywords(args),
        )
        result.write(args.directory, delimiter=args.delimiter, report=not args.no_report)
        host.say_where()


def _parser() -> Parser:
    parser = Parser(
        "sixdock check",
        "Measure cross-links in models, and rank the models by how well they hold. Each protein's "
        "chains and numbering are found by sequence.",
        common="-d --max --fasta --solvent -p",
    )
    parser.add_argument("table", type=Path, metavar="TABLE", help=f"{TABLE_HELP}; more may follow")
    parser.add_argument(
        "models", type=Path, nargs="+", metavar="MODEL", help="a structure, or a folder of them"
    )
    parser.add_argument(
        "--solvent",
        action="store_true",
        help="measure along the shortest path through solvent, which also finds buried ends",
    )
    add_map_flag(parser)
    add_structure_flags(parser)
    add_thread_flag(parser)
    bound = _core.TableOptions().usual_bound
    add_table_flags(parser, f"{bound:g}, or {_core.usual_solvent_bound:g} with --solvent")
    add_run_flags(parser, columns="a comma")
    parser.set_defaults(backend=None, gpu=False, device=[], batch_size=None)  # It scans nothing.
    return parser
