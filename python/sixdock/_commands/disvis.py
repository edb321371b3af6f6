"""The `disvis` command, and all that `sixdock dock` shares with it."""

from pathlib import Path

from .. import Links, Structure, _core, interaction_space
from .analyses import add_analysis_flags
from .arguments import Parser, add_angle, add_run_flags, number
from .backend import add_backend_flags
from .cluster.flags import add_cluster_flags
from .partners import add_partner_flags, read_partners
from .run import Run, launch


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, search)


def search(run: Run) -> None:
    search_with(run, *read_partners(run.args), run.args.restraints)


def search_with(
    run: Run,
    receptor: Structure,
    ligand: Structure,
    restraints: Path | Links,
    skip_missing: bool = False,
) -> None:
    args = run.args
    result = interaction_space(
        receptor,
        ligand,
        restraints,
        angle=args.angle,
        voxel_size=args.voxelspacing,
        interaction_radius=args.interaction_radius,
        max_clash=args.max_clash,
        min_interaction=args.min_interaction,
        homomer=args.homomer,
        skip_missing=args.skip_missing or skip_missing,
        least_max_distance=args.min_maxdis,
        sets=args.sets,
        dock=args.dock,
        occupancy=args.occupancy_analysis,
        contacts=args.interaction_selection == "auto" or args.interaction_selection or False,
        min_restraints=args.interaction_restraints_cutoff,
        list_complexes=args.write_complexes,
        max_complexes=args.max_complexes,
        threads=args.nproc,
        progress=run.wants_bar,
    )
    result.write(args.directory, delimiter=args.delimiter, report=not args.no_report)


def make_parser() -> Parser:
    purpose = (
        "Count the ways in which two molecules can touch, by how many distance restraints each "
        "way meets. Lengths are in angstroms."
    )
    return with_flags(Parser("disvis", purpose, common="-d -a -vs --dock -oa -is -p -g"))


def with_flags(parser: Parser) -> Parser:
    parser.add_argument("receptor", type=Path, help="the fixed molecule (PDB or mmCIF)")
    parser.add_argument("ligand", type=Path, help="the scanning molecule; best the smaller one")
    parser.add_argument(
        "restraints",
        type=Path,
        help="lines of: chain1 resi1 atom1 chain2 resi2 atom2 min max; a HADDOCK .tbl file; or a "
        "search engine's export",
    )
    add_search_flags(parser)
    parser.add_argument(
        "--skip-missing", action="store_true", help="drop restraints whose atoms are not there"
    )
    parser.add_argument(
        "--min-maxdis",
        type=number,
        default=_core.RestraintFileOptions().least_max_distance,
        metavar="LENGTH",
        help="raise lower upper bounds in a HADDOCK file to this (default: %(default)g)",
    )
    parser.add_argument(
        "--homomer",
        action="store_true",
        help="both molecules are the same, and each restraint may hold either way round",
    )
    add_partner_flags(parser)
    add_analysis_flags(parser)
    add_backend_flags(parser)
    add_run_flags(parser)
    add_cluster_flags(parser)
    return parser


def add_search_flags(parser: Parser) -> None:
    defaults = _core.InteractionOptions()
    add_angle(parser, defaults.angle)
    for short, long, default, unit, meaning in (
        ("-vs", "--voxelspacing", defaults.voxel_spacing, "LENGTH", "step between translations"),
        (
            "-ir",
            "--interaction-radius",
            defaults.interaction_radius,
            "LENGTH",
            "depth of the layer round the receptor that counts as contact",
        ),
        ("-cv", "--max-clash", defaults.max_clash, "VOLUME", "most overlap in a complex"),
        ("-iv", "--min-interaction", defaults.min_interaction, "VOLUME", "least contact in one"),
    ):
        text = f"{meaning} (default: %(default)g)"
        parser.add_argument(short, long, type=number, default=default, metavar=unit, help=text)
