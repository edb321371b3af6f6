"""A grid job's input sandbox, in which files arrive side by side, without their folders."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from ... import _core
from ..._api.library import LeftOut
from .. import assemble, screen

_CVMFS = "/cvmfs/"  # Every node has it.


class Sandbox:
    def __init__(self, script: Path) -> None:
        self.files = {script.name: str(script)}  # By their names on the grid.
        self.lists: dict[str, list[str]] = {}  # For the job to write: the lines of each.

    def add_command(self, command: list[str]) -> list[str]:
        """Takes along every input, and returns the command as it must read on the grid."""
        start = 2 if command[0] == "sixdock" else 1
        name, words = command[:start], command[start:]
        if name == ["sixdock", "assemble"]:
            words = self._with_subunits(words)
        elif name == ["sixdock", "screen"]:
            words = self._with_screened_models(words)
        else:
            _warn_of_folders(words)
            words = [self.add(word) for word in words]
        return name + words

    def add(self, word: str) -> str:
        """Takes along the file that the word names, if any. Returns the word for the grid."""
        flag, name = _flag_and_value(word)
        return flag + self._add_file(name)

    def _add_file(self, name: str) -> str:
        is_on_storage = name.startswith("LFN:/")  # DIRAC fetches it from there.
        is_here = os.path.isfile(name) and not name.startswith(_CVMFS)  # noqa: PTH113 (it never raises)
        if not (is_here or is_on_storage):
            return name
        short = Path(name).name
        if Path(self.files.setdefault(short, name)).resolve() != Path(name).resolve():
            raise _core.Error(f"{name} and {self.files[short]} would have one name on the grid")
        return f"./{short}" if short.startswith(("-", "#", " ")) else short

    def _with_subunits(self, words: list[str]) -> list[str]:
        """A subunit's file may be followed by :CHAIN and @N."""
        subunits = assemble.make_parser().parse_intermixed_args(words).models

        def on_grid(word: str) -> str:
            wanted = assemble.subunit_argument(word)
            if wanted not in subunits:
                return self.add(word)
            chains = f":{','.join(wanted.chains)}" if wanted.chains else ""
            copies = f"@{wanted.copies}" if wanted.copies != 1 else ""
            return self._add_file(str(wanted.path)) + chains + copies

        return [on_grid(word) for word in words]

    def _with_screened_models(self, words: list[str]) -> list[str]:
        """A folder or a list gives way to a new list, of its models as the grid names them."""
        args = screen.make_parser().parse_intermixed_args(words)

        def on_grid(word: str) -> str:
            flag, name = _flag_and_value(word)
            path = str(Path(name))
            if name.startswith(_CVMFS) or path not in [*args.models, *args.list]:
                return self.add(word)
            only_this = {"models": [path], "list": []}
            if path in args.list:
                only_this = {"models": [], "list": [path]}
            models = screen.model_paths(Namespace(**vars(args) | only_this))
            if models == [Path(path)]:
                return self.add(word)
            listing = f"sixdock-models-{len(self.lists) + 1}.txt"
            self.lists[listing] = []
            for model in models:
                if isinstance(model, LeftOut):
                    print(f"warning: not sent: {model.why}", file=sys.stderr)
                else:
                    self.lists[listing].append(self._add_file(str(model)))
            return flag + listing

        return [on_grid(word) for word in words]


def _flag_and_value(word: str) -> tuple[str, str]:
    flag, equals, value = word.partition("=")
    return (flag + equals, value) if word.startswith("-") and equals else ("", word)


def _warn_of_folders(words: list[str]) -> None:
    for word in words:
        if os.path.isdir(word) and not word.startswith(_CVMFS):  # noqa: PTH112
            print(f"warning: the folder {word} is not sent; name its files", file=sys.stderr)
