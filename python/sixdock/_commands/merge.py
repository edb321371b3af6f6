"""The `sixdock merge` command."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from .. import _core
from .._api import output
from .._api.host import hosted_by
from .._api.inputs import Input, Inputs
from .._api.values import counted
from . import disvis, dock, fit, network, powerfit, screen
from .arguments import Parser
from .backend import add_thread_flag
from .cluster.partial_file import PartialFile
from .cluster.recipe import RUN_OPTIONS
from .console import Console
from .run import Run

# The commands that take --shard, and their searches.
PARSERS = {
    "disvis": disvis.make_parser,
    "dock": dock.make_parser,
    "fit": fit.make_parser,
    "network": network.make_parser,
    "powerfit": powerfit.make_parser,
    "screen": screen.make_parser,
}
_SEARCHES = {
    "disvis": disvis.search,
    "dock": dock.search,
    "fit": powerfit.search,
    "network": network.search,
    "powerfit": powerfit.search,
    "screen": screen.search,
}


def main(argv: list[str]) -> None:
    parser = Parser("sixdock merge", "Join the shards of a search, and write its usual files.")
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="DIR",
        help="a shard's folder, or its .partial file",
    )
    parser.add_argument(
        "-d",
        "--directory",
        type=Path,
        default=Path(),
        metavar="OUT",
        help="folder for the results, made if missing (default: the current one)",
    )
    add_thread_flag(parser)
    own = parser.parse_args(argv)
    console = Console(["sixdock", "merge", *argv], "INFO")
    output.require_writable(own.directory)
    shards = _whole_set(own.sources)
    first = shards[0]
    recipe = first.header.recipe
    if recipe.command not in PARSERS:
        raise _core.Error(f"{first.path} is of {recipe.command}, which needs a later sixdock")
    # Advice on memory names the flags of the merge, and not those of the search.
    parser, Parser.latest = PARSERS[recipe.command](), parser
    console.say(f"Merging {counted(len(shards), 'shard')} of {recipe.command}")
    console.usage.others = [record for shard in shards for record in shard.header.usage]
    inputs = Inputs()
    with hosted_by(console):
        args = _arguments(first, parser.defaults(), own.directory, inputs, console)
    args.nproc = own.nproc
    console.command = parser.command_line(args)  # What a report gives as the way to repeat it.
    run = Run(parser, args, console, shards=shards)
    run.inputs = inputs
    run.perform(_SEARCHES[recipe.command])


def _whole_set(sources: list[Path]) -> list[PartialFile]:
    """In order. The error lists all that is wrong, so that one round of new jobs will do."""
    faults: list[str] = []
    opened = _open_all(sources, faults)
    if not opened:
        raise _core.Error("; ".join(faults))
    kinds = [(one.header.recipe.fingerprint, one.header.shard.of) for one in opened]
    model = opened[kinds.index(max(dict.fromkeys(kinds), key=kinds.count))]
    count = model.header.shard.of
    found: dict[int, PartialFile] = {}
    for one in opened:
        shard = one.header.shard
        if difference := one.header.recipe.difference(model.header.recipe):
            faults.append(f"{one.path} is foreign: beside {model.path}, {difference}")
        elif shard.of != count:
            faults.append(f"{one.path} is foreign: it is one of {shard.of} shards, not of {count}")
        elif found.setdefault(shard.number, one) is not one:
            faults.append(f"shard {shard} is repeated: {found[shard.number].path} and {one.path}")
    if missing := [number for number in range(count) if number not in found]:
        faults.append(f"missing, of {count} shards: {_ranges(missing)}")
    if faults:
        raise _core.Error("; ".join(faults))
    return [found[number] for number in range(count)]


def _open_all(sources: list[Path], faults: list[str]) -> list[PartialFile]:
    opened = []
    for source in sources:
        paths = _shards_in(source) if source.is_dir() else [source]
        if not paths:
            is_begun = any(source.glob("*.checkpoint"))
            advice = ", only a checkpoint: finish it with --resume" if is_begun else ""
            faults.append(f"{source} holds no .partial file{advice}")
        for path in paths:
            try:
                if path.suffix == ".checkpoint":
                    raise _core.Error(f"{path} is a checkpoint: finish it with --resume")
                opened.append(PartialFile.open(path))
            except _core.Error as error:  # noqa: PERF203
                faults.append(str(error))
            except OSError as error:
                faults.append(f"{path}: {error.strerror}")
    return opened


def _shards_in(folder: Path) -> list[Path]:
    """Without those that a later run of the same shard has moved aside."""
    return sorted(path for path in folder.glob("*.partial") if not path.name.startswith("kept_"))


def _ranges(numbers: list[int]) -> str:
    """Such as 1,4-7, which is also how sbatch takes them."""
    present = set(numbers)
    starts = (n for n in numbers if n - 1 not in present)
    ends = (n for n in numbers if n + 1 not in present)
    return ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def _arguments(
    first: PartialFile, defaults: dict[str, Any], directory: Path, inputs: Inputs, console: Console
) -> Namespace:
    """The search's own, as shard 0 had them."""
    recipe = first.header.recipe
    if unknown := sorted(set(recipe.options) - (set(defaults) - RUN_OPTIONS)):
        raise _core.Error(f"{first.path} needs a later sixdock, for its option {unknown[0]}")

    def find(wanted: Input) -> Path:
        path = _find(wanted, first, directory, console)
        inputs.expect(path, wanted)  # It may yet change before the search's set-up reads it.
        return path

    return Namespace(**defaults | recipe.options_with(find) | {"directory": directory})


def _find(wanted: Input, first: PartialFile, directory: Path, console: Console) -> Path:
    """An input where shard 0 found it, or else that shard's copy, put beside the results."""
    original = Path(wanted.name)
    try:
        if original.is_file() and Input.of(original) == wanted:
            return original
    except (OSError, _core.Error):
        pass  # Such as a colleague's folder.
    if original.name in ("", "..") or not re.fullmatch("[0-9a-f]{64}", wanted.sha256):
        raise _core.Error(f"{first.path} is damaged: its header makes no sense")
    copy = directory / "inputs" / wanted.sha256[:12] / original.name
    with output.staged_file(copy) as file:
        first.extract(wanted, file)
    console.say(f"{wanted.name} is not here as it was; shard 0's copy is now {copy}")
    return copy
