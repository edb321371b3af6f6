"""The flags that shape a density fit, and the arguments that they stand for."""

from argparse import ArgumentTypeError, Namespace, _ActionsContainer
from pathlib import Path
from typing import Any

from ... import Map, Structure, _core
from ..arguments import Parser, number
from ..structure_flags import add_structure_flags, structure_keywords


def _resolution(text: str) -> float:
    try:
        return number(text)
    except ValueError:
        raise ArgumentTypeError(f"a number such as 8 must follow the map, not '{text}'") from None


def add_map_arguments(parser: Parser, needs_resolution: bool = True) -> None:
    parser.add_argument("map", type=Path, help="the density (MRC/CCP4 or XPLOR/CNS)")
    if needs_resolution:
        parser.add_argument("resolution", type=_resolution, help="the map's resolution")
    else:
        hint = "the map's resolution, as a hint (default: from its spectrum)"
        parser.add_argument("resolution", type=_resolution, nargs="?", help=hint)


def add_angle_flag(parser: Parser, default: str = "by the model's size and the resolution") -> None:
    parser.add_argument(
        "-a",
        "--angle",
        type=number,
        metavar="DEGREES",
        help=f"rotational sampling; the nearest rotation set is used (default: {default})",
    )


def add_full_scan_flag(group: _ActionsContainer) -> None:
    group.add_argument(
        "--full-scan",
        action="store_true",
        help="refine from a scan at the map's full resolution, not from coarse to fine; far slower",
    )


def add_model_flags(parser: Parser, *, chains: bool = True) -> None:
    if chains:
        parser.add_argument("-c", "--chain", metavar="A,B", help="use only these chains of a model")
        parser.add_argument(
            "--residues", metavar="RANGES", help="use only these residues, such as 5-120,B:1-80"
        )
    parser.add_argument(
        "--min-plddt",
        type=number,
        default=0.0,
        metavar="P",
        help="drop residues of predicted models whose pLDDT is lower; 70 is usual",
    )
    add_structure_flags(parser)


def add_prediction_flags(parser: Parser) -> _ActionsContainer:
    group = parser.add_argument_group("predicted models, and the models that are written")
    group.add_argument(
        "--domains",
        action="store_true",
        help="trim what is predicted badly, let a model's domains move, and refine all atoms",
    )
    group.add_argument(
        "--rigid-domains",
        action="store_true",
        help="as --domains, but stop before the atoms are refined; hinges then stay open",
    )
    group.add_argument(
        "--format",
        choices=("pdb", "cif"),
        default="pdb",
        help="of the placed models; cif keeps sequences, helices, sheets and bonds (default: pdb)",
    )
    group.add_argument(
        "--plddt-to-b",
        action="store_true",
        help="write pLDDT as the B-factors that refinement programs expect",
    )
    return group


def domain_keywords(args: Namespace) -> dict[str, Any]:
    return {"domains": args.domains or args.rigid_domains, "refine_atoms": not args.rigid_domains}


def add_score_flags(parser: Parser, *, laplace: bool | None = None) -> None:
    """By default, the call chooses whether to filter."""
    group = parser.add_argument_group("the score")
    notes = {None: " (the default unless placed subunits are subtracted)", True: " (the default)"}
    for short, long, meaning, default in (
        ("l", "laplace", "the Laplace filter", laplace),
        ("cw", "core-weighted", "core weighting", _core.SearchOptions().core_weighted),
    ):
        group.add_argument(
            f"-{short}",
            f"--{long}",
            action="store_true",
            default=default,
            help=f"use {meaning}{notes.get(default, '')}",
        )
        group.add_argument(
            f"-n{short}",
            f"--no-{long}",
            dest=long.replace("-", "_"),
            action="store_false",
            default=default,
            help=f"do without {meaning}",
        )
    group.add_argument(
        "--legacy-weights", action="store_true", help="use PowerFit's own core weights"
    )


def add_map_flags(parser: Parser) -> None:
    group = parser.add_argument_group("the map")
    group.add_argument(
        "-rr",
        "--resampling-rate",
        type=number,
        default=_core.MapOptions().resampling_rate,
        metavar="RATE",
        help="resample a finer map to voxels of resolution / (2 x RATE) (default: %(default)g)",
    )
    group.add_argument("-nr", "--no-resampling", action="store_true", help="keep the map's voxels")
    group.add_argument(
        "-tc",
        "--trimming-cutoff",
        type=number,
        metavar="VALUE",
        help="trim the map to where it is above this (default: a tenth of its maximum, or in a "
        "refined search by its noise)",
    )
    group.add_argument("-nt", "--no-trimming", action="store_true", help="keep the whole map")
    group.add_argument(
        "--voxel-size", type=number, metavar="LENGTH", help="override the voxel size in the header"
    )


def add_place_flags(group: _ActionsContainer) -> None:
    group.add_argument(
        "--mask",
        type=Path,
        metavar="FILE",
        help="put the model's centre only where this map, on any grid, is above half its maximum",
    )
    group.add_argument(
        "--region",
        type=number,
        nargs=4,
        metavar=("X", "Y", "Z", "RADIUS"),
        help="search only with the model's centre in this ball",
    )
    group.add_argument(
        "--fixed",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a subunit that is already placed; may be repeated",
    )


def add_map_findings_flags(parser: Parser) -> _ActionsContainer:
    group = parser.add_argument_group("what is found out about the map, for refined fits")
    group.add_argument(
        "--half-maps",
        type=Path,
        nargs=2,
        metavar=("A", "B"),
        help="two independent reconstructions of the map, which show its noise",
    )
    group.add_argument(
        "--symmetry",
        metavar="GROUP",
        help="auto (the default), none, Cn, Dn, T, O, I or helical: search one asymmetric unit",
    )
    group.add_argument("--rise", type=number, metavar="LENGTH", help="of a helix, if you know it")
    group.add_argument(
        "--twist", type=number, metavar="DEGREES", help="with --rise; negative if left-handed"
    )
    return group


def add_calibration_flags(group: _ActionsContainer) -> None:
    group.add_argument(
        "--flip-hand",
        action="store_true",
        help="take both hands for equally likely, and keep the better even in doubt",
    )
    group.add_argument(
        "--refine-voxel-size",
        action="store_true",
        help="use the voxel size at which the model fits best, however little it gains",
    )


def add_link_flags(parser: Parser, between: str) -> None:
    group = parser.add_argument_group("cross-links")
    group.add_argument("--restraints", type=Path, metavar="FILE", help=f"links between {between}")
    group.add_argument(
        "--restraint-fraction",
        type=number,
        metavar="F",
        help="of a model's links to placed subunits, the part that must hold (default: none)",
    )
    group.add_argument(
        "--skip-missing", action="store_true", help="go on without links whose atoms are not there"
    )


def read_map(args: Namespace) -> Map:
    return Map(
        args.map,
        voxel_size=args.voxel_size,
        resample=not args.no_resampling,
        resampling_rate=args.resampling_rate,
        trim=not args.no_trimming,
        trimming_cutoff=args.trimming_cutoff,
    )._for_one_search()


def read_model(path: Path, args: Namespace) -> Structure:
    return Structure(
        path,
        chains=args.chain,
        residues=args.residues,
        min_plddt=args.min_plddt,
        **structure_keywords(args),
    )


def score_keywords(args: Namespace) -> dict[str, Any]:
    """What is not given is left to the call."""
    all_of_them = {
        "angle": args.angle,
        "laplace": args.laplace,
        "core_weighted": args.core_weighted,
        "legacy_weights": args.legacy_weights,
        "threads": args.nproc,
    }
    return {name: value for name, value in all_of_them.items() if value is not None}


def map_keywords(args: Namespace) -> dict[str, Any]:
    group = "auto" if args.symmetry is None else args.symmetry
    halves = args.half_maps and [Map(one, voxel_size=args.voxel_size) for one in args.half_maps]
    return {"symmetry": group, "rise": args.rise, "twist": args.twist, "half_maps": halves}


def write_keywords(args: Namespace) -> dict[str, Any]:
    return {
        "delimiter": args.delimiter,
        "report": not args.no_report,
        "format": args.format,
        "plddt_to_b": args.plddt_to_b,
    }


def link_keywords(args: Namespace) -> dict[str, Any]:
    return {
        "restraints": args.restraints,
        "restraint_fraction": args.restraint_fraction,
        "skip_missing": args.skip_missing,
    }
