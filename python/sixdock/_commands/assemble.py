"""The `sixdock assemble` command."""

import os
import re
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import NamedTuple

from .. import Structure, _core, assemble
from .._api.assembly import MOST_COPIES, Copies, name_pattern
from .arguments import Parser, add_run_flags
from .backend import add_backend_flags
from .fitting import flags
from .run import Run, launch
from .structure_flags import structure_keywords


class Wanted(NamedTuple):
    path: Path
    chains: list[str]  # New ids, if any.
    copies: Copies


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, search, intermixed=True)


def search(run: Run) -> None:
    args = run.args
    _keep_models_safe(args)
    models = [
        Structure(
            one.path,
            min_plddt=args.min_plddt,
            rename=one.chains or None,
            **structure_keywords(args),
        )
        for one in args.models
    ]
    density = flags.read_map(args)
    result = assemble(
        density,
        args.resolution,
        models,
        copies=[one.copies for one in args.models],
        progress=run.wants_bar,
        full_scan=args.full_scan,
        **flags.domain_keywords(args),
        pae=args.pae or None,
        flip_hand=args.flip_hand,
        refine_voxel_size=args.refine_voxel_size,
        **flags.map_keywords(args),
        **flags.score_keywords(args),
        **flags.link_keywords(args),
    )
    result.write(args.directory, **flags.write_keywords(args))


def subunit_argument(text: str) -> Wanted:
    found = re.fullmatch(
        r"(.+?)(?::(\w{1,4}(?:,\w{1,4})*))?(?:@([0-9]{1,9}|auto))?", text, re.ASCII | re.DOTALL
    )
    if not found or os.path.exists(text):  # noqa: PTH110
        return Wanted(Path(text), [], 1)
    path, chains = Path(found[1]), found[2].split(",") if found[2] else []
    if found[3] == "auto":
        return Wanted(path, chains, "auto")
    copies = int(found[3] or 1)
    if not 1 <= copies <= MOST_COPIES:
        raise ArgumentTypeError(f"'{text}': the number of copies must be from 1 to {MOST_COPIES}")
    return Wanted(path, chains, copies)


def _keep_models_safe(args: Namespace) -> None:
    """Results take their models' names. Renaming every input, as `output` would, is too much."""
    sources = [os.fsencode(one.path) for one in args.models]
    names = [
        name
        for if_auto in (1, MOST_COPIES)
        for name in _core.subunit_names(
            sources, [if_auto if one.copies == "auto" else one.copies for one in args.models]
        )
    ]
    written = name_pattern(["assembly", *names])
    for wanted in args.models:
        for path in (wanted.path, Path(os.path.realpath(wanted.path))):
            if os.path.realpath(path.parent) != os.path.realpath(args.directory):
                continue
            if re.fullmatch(written, path.name):
                raise _core.Error(f"a result would replace {wanted.path}; name a folder with -d")


def make_parser() -> Parser:
    parser = Parser(
        "sixdock assemble",
        "Place many models in one map, and say which could not be placed. "
        "Run it again to go on after an interruption.",
        common="-d --restraints --domains --pae -p -g",
    )
    flags.add_map_arguments(parser)
    parser.add_argument(
        "models",
        type=subunit_argument,
        nargs="+",
        metavar="MODEL",
        help="FILE, or FILE:CHAIN to give it that chain id; add @N for N copies, or @auto",
    )
    flags.add_angle_flag(parser)
    flags.add_full_scan_flag(parser)
    flags.add_model_flags(parser, chains=False)
    flags.add_prediction_flags(parser).add_argument(
        "--pae",
        type=lambda text: None if text == "none" else Path(text),
        action="append",
        default=[],
        metavar="FILE",
        help="a predicted aligned error, or none: once for each model, in order; implies --domains",
    )
    flags.add_calibration_flags(flags.add_map_findings_flags(parser))
    parser.add_argument(
        "--resume", action="store_true", help="accepted: an assembly always resumes"
    )
    flags.add_link_flags(parser, "the models")
    flags.add_score_flags(parser)
    flags.add_map_flags(parser)
    add_backend_flags(parser, gpu_takes_device=True)
    add_run_flags(parser, columns="a comma")
    parser.set_defaults(shard=None, mpi=False)  # Each of its searches needs the one before.
    return parser
