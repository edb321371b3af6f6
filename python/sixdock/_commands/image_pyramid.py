"""The `image-pyramid` command."""

from pathlib import Path

from .. import Map, _core
from .._api import output
from .._api.host import hosted_by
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
    with hosted_by(maps.Terminal()):
        density = Map(args.map, voxel_size=args.voxel_size)
        # All are made first, so that a target that is refused leaves no files.
        pyramid = {
            name: density.blurred(args.resolution, target, resampling_rate=args.resampling_rate)
            for name, target in targets.items()
        }
        for name, blurred in pyramid.items():
            blurred.write(base.parent / name)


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
