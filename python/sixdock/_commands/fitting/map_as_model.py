"""What `sixdock fit` does with a model that is a map."""

from argparse import Namespace

from ... import Error, Map, fit_map
from ..arguments import Parser, UsageError, number
from ..run import Run
from . import flags

_FOR_ATOMS = (
    *("chain", "residues", "min_plddt", "keep_solvent", "all_models", "plddt_to_b", "pae"),
    *("domains", "rigid_domains", "fixed", "restraints", "restraint_fraction", "skip_missing"),
    *("from_here", "full_scan", "half_maps", "rise", "twist", "legacy_weights"),
)


def add_flags(parser: Parser) -> None:
    group = parser.add_argument_group("a model that is a map")
    group.add_argument(
        "--model-resolution",
        type=number,
        metavar="LENGTH",
        help="its resolution, as a hint (default: from its spectrum)",
    )
    group.add_argument(
        "--model-voxel-size", type=number, metavar="LENGTH", help="override that in its header"
    )


def search(run: Run) -> None:
    args = run.args
    _refuse_flags_for_atoms(args)
    run.is_scan_as_released = False
    result = fit_map(
        flags.read_map(args),
        args.resolution,
        _read_model(args),
        model_resolution=args.model_resolution,
        angle=args.angle,
        mask=args.mask and Map(args.mask, voxel_size=args.voxel_size),
        region=args.region,
        symmetry=args.symmetry or "auto",
        flip_hand=args.flip_hand,
        refine_voxel_size=args.refine_voxel_size,
        threads=args.nproc,
        progress=run.wants_bar,
    )
    num = 1 if args.num is None else args.num
    result.write(args.directory, num=num, delimiter=args.delimiter, report=not args.no_report)


def _read_model(args: Namespace) -> Map:
    try:
        return Map(args.model, voxel_size=args.model_voxel_size)
    except Error as error:  # The reader knows only of the map's flag.
        error.args = (str(error).replace("--voxel-size", "--model-voxel-size"),)
        raise


def _refuse_flags_for_atoms(args: Namespace) -> None:
    given = [name.replace("_", "-") for name in _FOR_ATOMS if getattr(args, name)]
    given += ["format"] if args.format != "pdb" else []
    given += [] if args.laplace is None else ["laplace" if args.laplace else "no-laplace"]
    given += [] if args.core_weighted else ["no-core-weighted"]
    if given:
        raise UsageError(f"--{given[0]} is for a model of atoms, and {args.model} is a map")
