"""The `powerfit-score` command."""

import os
import sys
from pathlib import Path

from .. import _core
from .._api import output
from .._api.host import hosted_by
from .._api.scoring import search_options
from .arguments import Parser, add_delimiter
from .console import Console
from .fitting import flags


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    console = Console(["powerfit-score", *argv], "WARNING")
    with hosted_by(console):
        model, density = flags.read_model(args.model, args), flags.read_map(args)
        prepared = density._prepare(_core.prepared_map, args.resolution)
    options = search_options(
        None,
        1,
        laplace=args.laplace,
        core_weighted=args.core_weighted,
        legacy_weights=args.legacy_weights,
    )
    score = _core.score_in_place(prepared, model._atoms, options, console.log)
    table = _core.solutions_text([score], os.fsencode(args.delimiter))
    if args.out is None:
        sys.stdout.buffer.write(table)
        return
    with output.staged_file(args.out) as file:
        file.write_bytes(table)


def _parser() -> Parser:
    parser = Parser("powerfit-score", "Score a model where it stands in a map.")
    flags.add_map_arguments(parser)
    parser.add_argument("model", type=Path, help="the placed model (PDB or mmCIF)")
    flags.add_model_flags(parser)
    parser.add_argument(
        "-o", "--out", type=Path, metavar="FILE", help="where to write (default: the terminal)"
    )
    add_delimiter(parser)
    flags.add_score_flags(parser)
    flags.add_map_flags(parser)
    return parser
