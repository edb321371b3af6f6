"""The flags that cut a search up."""

import re
from argparse import ArgumentTypeError, _ActionsContainer

from ..arguments import Parser, number
from .partial_file import Shard

MOST_SHARDS = 100_000


def add_shard_flag(group: _ActionsContainer) -> None:
    group.add_argument(
        "--shard",
        type=_shard,
        metavar="I/N",
        help="do only part I of N, from 0; `sixdock merge` joins the parts",
    )


def add_cluster_flags(parser: Parser, *, with_timer: bool = True) -> None:
    group = parser.add_argument_group("on a cluster")
    add_shard_flag(group)
    group.add_argument("--mpi", action="store_true", help="share the search among MPI ranks")
    if with_timer:
        group.add_argument(
            "--checkpoint-every",
            type=_seconds,
            default=600.0,
            metavar="SECONDS",
            help="save the scan this often (default: 600); 0 for only on SIGTERM and SIGUSR1",
        )
    meaning = "go on from the output folder's checkpoint, if any"
    if not with_timer:
        meaning = "accepted: the same command always goes on from its journal"
    group.add_argument("--resume", action="store_true", help=meaning)


def _shard(text: str) -> Shard:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not (found and int(found[1]) < int(found[2]) <= MOST_SHARDS):
        raise ArgumentTypeError(
            f"'{text}' is not I/N, with I from 0 to N - 1 and N at most {MOST_SHARDS}"
        )
    return Shard(int(found[1]), int(found[2]))


def _seconds(text: str) -> float:
    try:
        if (seconds := number(text)) >= 0:
            return seconds
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not a number of seconds")
