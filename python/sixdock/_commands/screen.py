"""The `sixdock screen` command."""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from .. import Map, Screening, Structure, _core, _report, screen
from .._api import output
from .._api.assessment import tell
from .._api.library import LeftOut, in_folder
from .._api.results import delimiter_bytes
from .._api.screen_result import FIT_FILES
from .._api.values import counted
from . import process
from .arguments import Parser, UsageError, add_run_flags, count
from .backend import add_backend_flags
from .cluster.flags import add_shard_flag
from .cluster.recipe import input_paths
from .fitting import flags, model_lists
from .run import Run, launch
from .structure_flags import structure_keywords


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, search, intermixed=True)


def search(run: Run) -> None:
    args = run.args
    run.options_of_units = ("models", "list")
    paths = run.on_first_rank(lambda: model_paths(args))
    if not args.map.is_file() and args.map.exists():
        raise _core.Error(f"a screen needs its map in a regular file: {args.map}")
    so_far = run.screen_watcher = _SoFar(run, paths)
    if not args.shard:  # One shard's table would pass for the library's.
        process.on_stop.append(so_far.write_table)
    try:
        result = screen(
            flags.read_map(args),
            args.resolution,
            paths,
            chains=args.chain,
            residues=args.residues,
            min_plddt=args.min_plddt,
            mask=args.mask and Map(args.mask, voxel_size=args.voxel_size),
            region=args.region,
            fixed=[Structure(path, **structure_keywords(args)) for path in args.fixed],
            **flags.domain_keywords(args),
            progress=run.wants_bar,
            **structure_keywords(args),
            full_scan=args.full_scan,
            **flags.map_keywords(args),
            **flags.score_keywords(args),
        )
    finally:
        process.on_stop.clear()
        so_far.rows.clear()
    run.finish()
    _summarise(result, run)
    result.write(args.directory, num=args.num, **flags.write_keywords(args))


class _SoFar:
    """Tells of each model as it is done, and can write the table of those if a signal comes."""

    def __init__(self, run: Run, paths: list[Path | LeftOut]) -> None:
        self.rows: dict[int, _core.ScreenRow] = {}
        self._run = run
        self._paths = paths

    def __call__(self, step: _core.ScreenStep, progress: Callable[[int, int], object]) -> None:
        run, row, total = self._run, step.row, step.total
        if shard := run.args.shard:
            total = len(range(shard.number, total, shard.of))
        if row is None and step.is_follow_up:
            run.console.say(f"Fitting the {counted(total, 'model')} that might lead")
        elif row and row.fit:
            self.rows[row.index], name = row, os.fsdecode(row.model)
            if step.is_recalled:
                run.console.detail(f"{name} was fitted before")
            # Thousands of lines would bury the bar.
            say = run.console.detail if step.is_glance and run.wants_bar else run.console.say
            say(f"{step.done}/{total} {name}: LLG {row.fit.best.llg:.1f}")
        elif row:
            self.rows.setdefault(row.index, row)
        progress(step.done, total)

    def write_table(self) -> None:
        args, rows = self._run.args, [row for _, row in sorted(self.rows.copy().items())]
        if not rows:
            return
        outdated = rf"{FIT_FILES}|{_report.OUTDATED}|sixdock-report\.json|view\.cxc|matches\.csv"
        inputs = [*input_paths(args), *map(Path, self._paths)]
        with output.writing(args.directory, "screen", outdated=outdated, inputs=inputs) as files:
            _core.add_screen(
                files,
                _core.screen_result(rows, _core.Calibration()),
                delimiter_bytes(args.delimiter),
            )
            (files.stage / "matches.csv").unlink()  # That takes the whole library.
        self._run.console.warn(
            f"stopped; screen.csv has the {counted(len(rows), 'model')} so far. "
            "Run the same command again to go on"
        )


def model_paths(args: Namespace) -> list[Path | LeftOut]:
    """Each once, in the order given."""
    paths: list[Path] = []
    for path in map(Path, args.models):
        is_list = path.suffix.lower() in model_lists.ENDINGS and not path.is_dir()
        paths += model_lists.listed(path) if is_list else [path]
    paths += [path for listing in args.list for path in model_lists.listed(Path(listing))]
    results = {
        os.path.realpath(args.directory / name)
        for name in _core.files_written_by(args.directory, "screen")
    }
    found = {os.fspath(one): one for path in paths for one in in_folder(path, results)}
    if not found:
        raise UsageError(
            "no models: name files, folders or tars with .pdb or .cif files, or a --list"
        )
    return list(found.values())


def _summarise(result: Screening, run: Run) -> None:
    say = run.console.say
    say(f"{counted(len(result), 'model')} fitted and {len(result.failures)} left out")
    say("  rank     LLG   rel-z      cc  E-value  model")
    for rank, (row, fit) in enumerate(result._fitted()[:5], start=1):
        e_value = "" if row.e_value is None else f"{row.e_value:.0e}"
        scores = f"{fit.best.llg:8.1f}{fit.best.rel_z:8.1f}{fit.best.cc:8.3f}{e_value:>9}"
        say(f"{rank:6}{scores}  {os.fsdecode(row.model)}")
    tell(result.assessment)


def _name(text: str) -> str:
    """Models are no inputs of the run as a whole, so a shard names them and does not carry them."""
    return str(Path(text))


def make_parser() -> Parser:
    parser = Parser(
        "sixdock screen",
        "Fit many models into one map, and rank them. Run it again to go on after an interruption.",
        common="-d --list -n --region --mask -p -g",
    )
    flags.add_map_arguments(parser)
    parser.add_argument(
        "models",
        type=_name,
        nargs="*",
        default=[],
        metavar="MODEL",
        help="a structure, a folder or a .tar of them, or a list in a .txt, .lst or .csv file",
    )
    parser.add_argument(
        "--list",
        type=_name,
        action="append",
        default=[],
        metavar="FILE",
        help="a list of any name, with a structure or a folder on each line",
    )
    flags.add_angle_flag(parser)
    flags.add_full_scan_flag(parser)
    flags.add_model_flags(parser)
    parser.add_argument(
        "-n", "--num", type=count, default=10, metavar="N", help="fits to write (default: 10)"
    )
    parser.add_argument("--resume", action="store_true", help="accepted: a screen always resumes")
    parser.add_argument("--mpi", action="store_true", help="share the models among MPI ranks")
    add_shard_flag(parser)
    flags.add_place_flags(parser.add_argument_group("where to look"))
    flags.add_prediction_flags(parser)
    flags.add_map_findings_flags(parser)
    flags.add_score_flags(parser)
    flags.add_map_flags(parser)
    add_backend_flags(parser, gpu_takes_device=True)
    add_run_flags(parser, columns="a comma")
    return parser
