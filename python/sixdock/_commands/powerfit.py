"""The `powerfit` command, and all that `sixdock fit` shares with it."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from .. import Map, Structure, fit, refine
from .._api.maps import is_map
from .arguments import Parser, UsageError, add_run_flags, count
from .backend import add_backend_flags
from .cluster.flags import add_cluster_flags
from .fitting import flags, map_as_model
from .run import Run, launch
from .structure_flags import structure_keywords

_USUAL_FITS = 10


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, search)


def _is_refined(args: Namespace) -> bool:
    implying = (
        args.from_here,
        args.full_scan,
        args.flip_hand,
        args.fixed,
        args.restraints,
        args.half_maps,
    )
    of_the_map = args.refine_voxel_size or (args.symmetry, args.rise, args.twist) != (None,) * 3
    return bool(args.refine or _has_domains(args) or any(implying) or of_the_map)


def _has_domains(args: Namespace) -> bool:
    is_asked = bool(args.domains or args.rigid_domains or args.pae)
    if "rigid" not in args:  # It is powerfit.
        return is_asked
    if args.rigid and is_asked:
        raise UsageError("--rigid can't go with --domains, --rigid-domains or --pae")
    return is_asked or not args.rigid


def search(run: Run) -> None:
    args = run.args
    if (
        args.resolution is None
        and re.fullmatch(r"[\d.]+", str(args.model))
        and not args.model.exists()
    ):
        raise UsageError(f"name a model after the resolution, {args.model}")
    if is_map(args.model) and "rigid" in args:  # It is not powerfit.
        map_as_model.search(run)
        return
    if is_map(args.model) and is_map(args.map):
        raise UsageError(f"{args.model} is a map; sixdock fit places one map in another")
    if (vars(args).get("model_resolution"), vars(args).get("model_voxel_size")) != (None, None):
        raise UsageError("--model-resolution and --model-voxel-size are for a model that is a map")
    if args.from_here and (args.shard or args.mpi):
        raise UsageError("--from-here makes no scan for --shard or --mpi to share")
    model = flags.read_model(args.model, args)
    density = flags.read_map(args)
    shared: dict[str, Any] = flags.score_keywords(args) | {
        "mask": args.mask and Map(args.mask, voxel_size=args.voxel_size),
        "region": args.region,
        "progress": run.wants_bar,
    }
    if _is_refined(args):
        if (saved := run.saved_options()) and all("full_scan" in one for one in saved):
            args.full_scan = True  # As in the first release, which had no need of the flag.
        if saved and args.symmetry is None and all(one.get("symmetry") == "none" for one in saved):
            args.symmetry = "none"  # As in the releases that knew of none.
        run.is_scan_as_released = False
        fixed = [Structure(path, **structure_keywords(args)) for path in args.fixed]
        shared |= flags.link_keywords(args) | flags.map_keywords(args)
        shared |= {
            "refine_voxel_size": args.refine_voxel_size,
            "flip_hand": args.flip_hand,
            "domains": _has_domains(args),
            "refine_atoms": not args.rigid_domains,
            "pae": args.pae,
            "search": not args.from_here,
            "full_scan": args.full_scan,
        }
        result = refine(density, args.resolution, model, fixed=fixed, **shared)
    else:
        run.quicker_way = "; --refine searches from coarse to fine, and is far quicker"
        result = fit(density, args.resolution, model, **shared)
    num = max(_USUAL_FITS, result.copies or 0) if args.num is None else args.num
    result.write(args.directory, num=num, lcc=not args.no_lcc, **flags.write_keywords(args))


def make_parser() -> Parser:
    purpose = (
        "Fit a rigid model into a cryo-EM map, by trying every rotation and translation. "
        "Lengths are in angstroms."
    )
    common = "-d -a -n -c --refine --domains -p -g"
    return with_flags(Parser("powerfit", purpose, common), is_plain=True)


def with_flags(parser: Parser, is_plain: bool) -> Parser:
    """`is_plain` gives PowerFit's defaults: one scan, ten fits and no report."""
    flags.add_map_arguments(parser, needs_resolution=is_plain)
    kinds = "PDB or mmCIF" if is_plain else "PDB or mmCIF), or another map (.mrc, .map, .ccp4"
    parser.add_argument("model", type=Path, help=f"the model to fit ({kinds})")
    by_size = "by the model's size and the resolution"
    flags.add_angle_flag(parser, f"10; with --refine, {by_size}" if is_plain else by_size)
    flags.add_model_flags(parser)
    or_else = "" if is_plain else ", or every copy; of a map, 1"
    parser.add_argument(
        "-n",
        "--num",
        type=count,
        default=_USUAL_FITS if is_plain else None,
        metavar="N",
        help=f"fits to write (default: {_USUAL_FITS}{or_else})",
    )
    parser.add_argument(
        "--no-lcc", action="store_true", help="leave out lcc.mrc, the map of scores"
    )
    parser.add_argument(
        "--cpu-backend",
        choices=("py", "rust", "hybrid"),
        help="accepted for powerfit-em's scripts, and ignored",
    )
    _add_refinement_flags(parser)
    flags.add_prediction_flags(parser).add_argument(
        "--pae",
        type=Path,
        metavar="FILE",
        help="draw the domains by this predicted aligned error (JSON or npz); implies --domains",
    )
    flags.add_score_flags(parser)
    flags.add_map_flags(parser)
    add_backend_flags(parser, gpu_takes_device=True)
    add_run_flags(parser, report=not is_plain)
    add_cluster_flags(parser)
    if not is_plain:
        parser.set_defaults(refine=True)
        parser.add_argument(
            "--rigid",
            action="store_true",
            help="keep the model whole and in its shape",
        )
        map_as_model.add_flags(parser)
    return parser


def _add_refinement_flags(parser: Parser) -> None:
    group = parser.add_argument_group("beyond the grid")
    group.add_argument(
        "--refine",
        action="store_true",
        help="search from coarse to fine, optimise the best poses off the grid, and give a verdict",
    )
    group.add_argument(
        "--from-here",
        action="store_true",
        help="refine the model where it stands; the map is searched only for rivals",
    )
    flags.add_full_scan_flag(group)
    flags.add_place_flags(group)
    flags.add_calibration_flags(flags.add_map_findings_flags(parser))
    flags.add_link_flags(parser, "the model and the fixed subunits")
