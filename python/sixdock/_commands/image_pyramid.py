"""The `image-pyramid` command."""

from pathlib import Path

from .. import _core
from .._api import output
from .arguments import Parser, number
from .fitting import flags, maps


def main(argv: list[str]) -> None:
    parser = _parser()
    args = parser.parse_args(argv)
    base = Path(args.base_name or Path(str(args.map).removesuffix(".gz")).with_suffix(""))
    targets = {f"{base.name}_{target:.0f}.mrc": target for target in args.targets}
    if len(targets) < len(set(args.targets)):
        parser.error("two targets round to the same whole number, and so to one file name")
    output.require_writable(base.parent)
    density = _core.read_map(args.map, args.voxel_size, maps.to_terminal)
    with output.staged(base.parent) as stage:
        for name, target in targets.items():
            lower = _core.at_resolution(density, args.resolution, target, args.resampling_rate)
            _core.write_map(stage / name, lower, _core.MapFormat.mrc, maps.to_terminal)


def _parser() -> Parser:
    parser = Parser("image-pyramid", "Blur a map to lower resolutions. Lengths are in angstroms.")
    flags.add_map_arguments(parser)
    parser.add_argument("targets", type=number, nargs="+", help="the resolutions to make")
    parser.add_argument(
        "-rr",
        "--resampling-rate",
        type=number,
        default=_core.MapOptions().resampling_rate,
        metavar="RATE",
        help="the new voxels are target / (2 x RATE) (default: %(default)g)",
    )
    parser.add_argument(
        "-b",
        "--base-name",
        metavar="BASE",
        help="write BASE_TARGET.mrc (default: the map's path without its extension)",
    )
    parser.add_argument(
        "--voxel-size", type=number, metavar="LENGTH", help="override the voxel size in the header"
    )
    return parser
