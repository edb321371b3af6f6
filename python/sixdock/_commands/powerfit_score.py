"""The `powerfit-score` command."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from .. import _core
from .._api import output
from .._api.fitting import solution_in_place
from .._api.host import hosted_by
from .arguments import Parser, add_delimiter
from .console import LEVELS, Console
from .fitting import flags


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    console = Console(["powerfit-score", *argv], args.log_level)
    # Standard output is for the table alone.
    with hosted_by(console), redirect_stdout(sys.stderr):
        model, density = flags.read_model(args.model, args), flags.read_map(args)
        score = solution_in_place(
            density,
            args.resolution,
            model,
            laplace=args.laplace,
            core_weighted=args.core_weighted,
            legacy_weights=args.legacy_weights,
        )
    table = _core.solutions_text([score], os.fsencode(args.delimiter))
    if args.out == "-":
        sys.stdout.buffer.write(table)
        return
    with output.staged_file(Path(args.out), [args.map, args.model]) as file:
        file.write_bytes(table)


def _parser() -> Parser:
    parser = Parser("powerfit-score", "Score a model where it stands in a map.")
    parser.epilog = (
        "The defaults are those of powerfit-em 7. With -l -r, the scores are of the kind that "
        "powerfit gives."
    )
    flags.add_map_arguments(parser)
    parser.add_argument("model", type=Path, help="the placed model (PDB or mmCIF)")
    flags.add_model_flags(parser)
    parser.add_argument(
        "-o", "--out", default="-", metavar="FILE", help="where to write (default: -, the terminal)"
    )
    parser.add_argument(
        "--log-level",
        type=str.upper,
        choices=LEVELS,
        default="WARNING",
        metavar="LEVEL",
        help="DEBUG also shows what was read, and ERROR hides the warnings (default: WARNING)",
    )
    add_delimiter(parser, "a comma")
    flags.add_score_flags(parser, laplace=False)
    flags.add_map_flags(parser)
    parser.add_argument(
        "-r",
        "--resample",
        dest="no_resampling",
        action="store_false",
        help="resample a finer map, as powerfit does (default: keep its voxels)",
    )
    parser.set_defaults(delimiter=",", no_resampling=True)
    return parser
