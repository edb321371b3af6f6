"""The `em2em` command."""

from pathlib import Path

from .. import Map
from .._api.host import hosted_by
from .._api.maps import FORMATS
from .arguments import Parser, number
from .fitting import maps


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    form = maps.output_format(args.output, args.output_format)
    with hosted_by(maps.Terminal()):
        density = Map(args.input, voxel_size=args.voxel_size)
        if args.flip_hand:
            density = density.flipped()
        if args.resample is not None:
            density = density.resampled(args.resample)
        if args.trim or args.trimming_cutoff is not None:
            density = density.trimmed(args.trimming_cutoff)
        density.write(args.output, format=form)


def _parser() -> Parser:
    parser = Parser(
        "em2em",
        "Mirror, resample, trim and convert a map, in that order. CCP4 and XPLOR place a map by "
        "whole voxels, so one that lies between is interpolated. Lengths are in angstroms.",
    )
    parser.add_argument("input", type=Path, help="the map (MRC/CCP4 or XPLOR/CNS)")
    parser.add_argument("output", type=Path, help="where to write it")
    for short, long, meaning in (
        ("-f1", "--input-format", "accepted for old scripts: the input's content tells its format"),
        ("-f2", "--output-format", "the output's format (default: by its name)"),
    ):
        parser.add_argument(short, long, type=str.lower, choices=FORMATS, help=meaning)
    parser.add_argument("-r", "--resample", type=number, metavar="VOXEL", help="a new voxel size")
    parser.add_argument("-t", "--trim", action="store_true", help="cut the box to the density")
    parser.add_argument(
        "-tc",
        "--trimming-cutoff",
        type=number,
        metavar="VALUE",
        help="trim to where the map is above this (default: a tenth of its maximum)",
    )
    parser.add_argument("--flip-hand", action="store_true", help="mirror the map in z")
    parser.add_argument(
        "--voxel-size", type=number, metavar="LENGTH", help="override the voxel size in the header"
    )
    return parser
