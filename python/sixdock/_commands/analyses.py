"""The flags of `disvis` that ask for more than counts."""

from argparse import ArgumentTypeError
from pathlib import Path

from .. import _core
from .arguments import Parser, number, positive_count


def add_analysis_flags(parser: Parser) -> None:
    defaults = _core.ComplexListing()
    group = parser.add_argument_group("analyses")
    group.add_argument(
        "--sets",
        action="store_true",
        help="find which restraints hold together, and judge them by docking too, with a pose "
        "for each set and scripts for ChimeraX and PyMOL; --dock, -oa, -is and -wc do this too",
    )
    group.add_argument(
        "--dock",
        action="store_true",
        help="write the ten likeliest poses, by their packing and the restraints",
    )
    group.add_argument(
        "-oa",
        "--occupancy-analysis",
        action="store_true",
        help="map how often the ligand covers each voxel; a low -ic makes it slow",
    )
    group.add_argument(
        "-is",
        "--interaction-selection",
        type=lambda text: text if text == "auto" else Path(text),
        metavar="FILE|auto",
        help="count the contacts of these residues (a line for the receptor and one for the "
        "ligand, of 27 for every chain or B:27 for one) or, with auto, of the surface's; also "
        "writes the interface and input for HADDOCK",
    )
    group.add_argument(
        "-ic",
        "--interaction-restraints-cutoff",
        type=positive_count,
        metavar="K",
        help="-oa and -is look at complexes that meet K restraints or more (default: all but 3)",
    )
    group.add_argument(
        "-wc",
        "--write-complexes",
        type=number,
        nargs="?",
        const=defaults.percent,
        metavar="PERCENT",
        help="list the complexes that meet this share of the most restraints that any meets "
        "(%(const)g if not given)",
    )
    group.add_argument(
        "--max-complexes",
        type=_any_count,
        default=defaults.most,
        metavar="N",
        help="of more than N, list a repeatable sample; 0 for all (default: %(default)d)",
    )


def _any_count(text: str) -> int:
    if text.isdecimal() and int(text) < 1 << 63:
        return int(text)
    raise ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
