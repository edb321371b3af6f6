"""The `sixdock job` command."""

import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from .._api import output
from .arguments import Parser, UsageError, count, positive_count
from .cluster import grids, schedulers
from .cluster.flags import MOST_SHARDS
from .cluster.schedulers import Job
from .merge import PARSERS

BATCH_SYSTEMS = {"slurm": schedulers.slurm, "pbs": schedulers.pbs, "oar": schedulers.oar}
# Their jobs take their files along. Each gives a description, with this ending, and a script.
GRIDS = {
    "htcondor": (".sub", grids.htcondor),
    "dirac": (".jdl", grids.dirac),
    "jdl": (".jdl", grids.cream),
}


def main(argv: list[str]) -> None:
    split = argv.index("--") if "--" in argv else len(argv)
    args = _parser().parse_args(argv[:split])
    job = _job(args, argv[split + 1 :])
    if args.scheduler in GRIDS:
        ending, describe = GRIDS[args.scheduler]
        path = args.output or Path(args.name + ending)
        script = path.with_suffix(".sh")
        if script == path:
            raise UsageError(
                "-o names the job's description; its script is written beside it, as .sh"
            )
        description, text = describe(job, script)
        _write({path: description, script: text}, job)
    elif args.output:
        _write({args.output: BATCH_SYSTEMS[args.scheduler](job)}, job)
    else:
        print(BATCH_SYSTEMS[args.scheduler](job), end="")


def _write(files: dict[Path, str], job: Job) -> None:
    inputs = [Path(word) for word in job.command]  # Any word may name a file.
    with output.writing(next(iter(files)).parent, inputs=inputs) as written:
        for path, text in files.items():
            file = written.stage / path.name
            file.write_text(text, encoding="utf-8", errors="surrogateescape")
            if text.startswith("#!"):
                file.chmod(file.stat().st_mode | 0o100)
    print(f"Wrote {' and '.join(map(str, files))}")


def _job(args: Namespace, command: list[str]) -> Job:
    if not command:
        raise UsageError("give the job's command after --")
    search = _parse_search(command)
    is_mpi = "--mpi" in command
    is_grid = args.scheduler in GRIDS
    is_dirac = args.scheduler == "dirac"
    for is_wrong, message in (
        (args.gpu_model and not args.gpus, "--gpu-model needs --gpus"),
        (args.nodes > 1 and not is_mpi, "--nodes needs --mpi in the command"),
        (is_mpi and is_grid, "a grid job cannot use --mpi; send a job for each --shard"),
        (is_mpi and args.image, "the images hold no MPI; use --conda or --module with --mpi"),
        (args.shards and args.scheduler != "slurm", "--shards is for slurm"),
        (
            args.shards and not search,
            f"--shards is for {', '.join(PARSERS)}",
        ),
        (args.shards and search and search.shard, "--shards adds --shard to the command itself"),
        (args.shards and args.shards > MOST_SHARDS, f"--shards can be at most {MOST_SHARDS}"),
        (
            " " in (args.gpu_model or "") and args.scheduler in ("slurm", "pbs"),
            f"a --gpu-model of {args.scheduler} has no spaces",
        ),
        (args.image and args.module and is_grid, "a grid job with --image loads no --module"),
        (is_dirac and args.account, "DIRAC takes no --account: your proxy names the organisation"),
        (is_dirac and args.gpus > 1, "DIRAC can only be asked for one GPU"),
        (args.scheduler == "htcondor" and args.partition, "HTCondor has no --partition"),
    ):
        if is_wrong:
            raise UsageError(message)
    if args.gpus and search and not (search.gpu or search.device or search.backend):
        print("warning: the job asks for GPUs, but its command has no -g", file=sys.stderr)
    return Job(args, command, is_mpi, search.directory if search else Path())


def _parse_search(command: list[str]) -> Namespace | None:
    """A mistake is better found now than after a night in the queue."""
    name, *arguments = command[1:] if command[0] == "sixdock" and command[1:] else command
    if name not in PARSERS:
        return None
    return PARSERS[name]().parse_intermixed_args(arguments)


def _matching(pattern: str, what: str) -> Callable[[str], str]:
    """Schedulers do not read their directives as a shell would, so these cannot be quoted."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ArgumentTypeError(f"{text!r} is not {what}")
        return text

    return check


def _parser() -> Parser:
    parser = Parser(
        "sixdock job",
        "Write a job that runs a command in the folder it is sent from.",
        common="-o --time --cores --gpus",
    )
    parser.usage = "sixdock job slurm|pbs|oar|htcondor|dirac|jdl [OPTION ...] -- COMMAND ..."
    word = _matching(r"\w[\w.+:@,-]*", "a name of letters, digits and _.+:@,-")
    add = parser.add_argument
    add("scheduler", choices=[*BATCH_SYSTEMS, *GRIDS], help="dirac is for EGI, and jdl for CREAM")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="write it there (default: standard output; for a grid, NAME.jdl or NAME.sub)",
    )
    add("--name", type=word, default="sixdock", help="the job's (default: %(default)s)")
    add("--account", type=word, help="or project, or virtual organisation")
    add("--partition", "--queue", type=word, help="or queue, or DIRAC's site")
    add(
        "--time",
        type=_matching(r"\d{1,4}:[0-5]\d:[0-5]\d", "HOURS:MM:SS"),
        default="1:00:00",
        help="the limit, as HOURS:MM:SS (default: %(default)s)",
    )
    add("--gpus", type=count, default=0, metavar="N", help="on each node")
    add("--gpu-model", type=_matching(r"\w[\w .+-]*", "a model's name"), help="as the site has it")
    add("--cores", type=positive_count, metavar="N", help="on each node (default: no request)")
    add("--nodes", type=positive_count, default=1, metavar="N", help="for a command with --mpi")
    add("--shards", type=positive_count, metavar="N", help="slurm: an array, and then its merge")
    add("--module", action="append", default=[], metavar="NAME", help="load this first; repeatable")
    software = parser.add_mutually_exclusive_group()
    software.add_argument("--conda", metavar="ENV", help="an environment's name or path")
    software.add_argument("--image", metavar="FILE", help="for Apptainer; on EGI, for udocker")
    return parser
