"""What makes two runs the same search: the command, its options and the bytes of its inputs."""

import hashlib
import json
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..._api.inputs import Input, Inputs

# How a search is run. Every option that is not named here is taken to shape its results.
RUN_OPTIONS = frozenset(
    {"backend", "batch_size", "cpu_backend", "device", "gpu", "nproc"}
    | {"checkpoint_every", "mpi", "resume", "shard"}
    | {"directory", "log_level", "progressbar"}
)
# How results are written. A merge follows these, but its parts need not agree on them.
LAYOUT_OPTIONS = frozenset(
    {"delimiter", "format", "no_lcc", "no_report", "num", "plddt_to_b", "report"}
)


class Recipe(NamedTuple):
    """It holds nothing computed, since that may round differently from one machine to the next.

    Options at their defaults are left out, so that a later release's new ones change nothing.
    """

    command: str
    options: dict[str, Any]  # As in JSON. A file is {"input": its index in `inputs`}.
    inputs: list[Input]

    @classmethod
    def of(cls, command: str, args: Namespace, defaults: dict[str, Any], read: Inputs) -> "Recipe":
        inputs: list[Input] = []

        def note(path: Path) -> dict[str, int]:
            inputs.append(read.of(path))
            return {"input": len(inputs) - 1}

        chosen = {
            name: value
            for name, value in vars(args).items()
            if name not in RUN_OPTIONS and value != defaults.get(name)
        }
        return cls(command, json.loads(json.dumps(chosen, default=note, sort_keys=True)), inputs)

    def options_with(self, file: Callable[[Input], object]) -> dict[str, Any]:
        """The options, with what `file` makes of each input."""
        return {
            name: json.loads(json.dumps(value), object_hook=lambda o: file(self.inputs[o["input"]]))
            for name, value in self.options.items()
        }

    def _essence(self) -> dict[str, Any]:
        options = self.options_with(lambda one: one.sha256)
        return {name: value for name, value in options.items() if name not in LAYOUT_OPTIONS}

    @property
    def fingerprint(self) -> str:
        text = json.dumps([self.command, self._essence()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def difference(self, other: "Recipe") -> str:
        """Empty if there is none."""
        if self.command != other.command:
            return f"it is of {self.command}, not {other.command}"
        mine, theirs = self._essence(), other._essence()
        names = sorted(name for name in mine | theirs if mine.get(name) != theirs.get(name))
        return f"it differs in {', '.join(names).replace('_', '-')}" if names else ""


def input_paths(args: Namespace) -> list[Path]:
    values = (value for name, value in vars(args).items() if name not in RUN_OPTIONS)
    paths: list[Path] = []
    json.dumps(list(values), default=paths.append)
    return paths
