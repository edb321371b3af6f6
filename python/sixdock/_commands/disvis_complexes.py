"""The `disvis-complexes` command."""

from argparse import Namespace
from pathlib import Path

from .. import _core
from .._api import output
from .._api.host import hosted_by
from .._api.values import counted
from .arguments import Parser, count, number, positive_count
from .console import Console
from .partners import add_partner_flags, read_partners


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    console = Console(["disvis-complexes", *argv], "INFO")
    with hosted_by(console):
        _write_models(args, console)


def _write_models(args: Namespace, console: Console) -> None:
    output.require_writable(args.directory)

    complexes = _core.read_complexes(args.complexes)
    receptor, ligand = (one._atoms for one in read_partners(args))
    clustering = None
    if args.cluster or {args.cluster_rmsd, args.cluster_target, args.min_population} != {None}:
        options = _core.ClusterOptions()
        options.rmsd = args.cluster_rmsd
        if args.cluster_target is not None:
            options.target = args.cluster_target
        options.min_population = args.min_population or options.min_population
        clustering = _core.cluster_complexes(complexes, ligand, options)
        console.say(
            f"{counted(len(clustering), 'cluster')} among {len(complexes):,} complexes, with a "
            f"cutoff of {clustering.rmsd:g} A"
        )
    available = len(complexes if clustering is None else clustering)
    if available > 1000 and not args.max:
        console.say(f"Writing {available:,} models; -n would limit that")
    stem = "complex" if clustering is None else "cluster"
    outdated, inputs = rf"{stem}_\d+\.(pdb|cif)", [args.complexes, args.receptor, args.ligand]
    with output.writing(
        args.directory, "disvis-complexes", outdated=outdated, inputs=inputs
    ) as files:
        models = _core.add_complexes(
            files, complexes, receptor, ligand, args.max, clustering, console.tell
        )
    console.say(f"Wrote {counted(models, 'model')} to {args.directory.resolve()}")


def _parser() -> Parser:
    defaults = _core.ClusterOptions()
    parser = Parser(
        "disvis-complexes",
        "Write the complexes that disvis -wc has listed as models, or cluster them first. "
        "Distances are RMSDs of the ligand's CA and P atoms, in angstroms.",
    )
    parser.add_argument("complexes", type=Path, help="the complexes.out of disvis -wc")
    parser.add_argument("receptor", type=Path, help="the fixed molecule, as given to disvis")
    parser.add_argument("ligand", type=Path, help="the scanning molecule, as given to disvis")
    parser.add_argument(
        "-d",
        "--directory",
        type=Path,
        default=Path("complexes"),
        metavar="DIR",
        help="folder for the models, made if missing (default: %(default)s)",
    )
    parser.add_argument(
        "-n", "--max", type=count, default=0, help="write only the first MAX models (default: all)"
    )
    group = parser.add_argument_group("clustering, which any of these turns on")
    group.add_argument(
        "--cluster", action="store_true", help="write the clusters' centres, and clusters.out"
    )
    group.add_argument(
        "--cluster-rmsd", type=number, metavar="RMSD", help="the most from a centre to a member"
    )
    group.add_argument(
        "--cluster-target",
        type=number,
        metavar="RMSD",
        help=f"without --cluster-rmsd, aim at this width (default: {defaults.target:g})",
    )
    group.add_argument(
        "--min-population",
        type=positive_count,
        metavar="N",
        help=f"the smallest cluster (default: {defaults.min_population})",
    )
    add_partner_flags(parser)
    return parser
