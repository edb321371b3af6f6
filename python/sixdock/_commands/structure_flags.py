"""The flags that say how a structure's file is read, in every command that reads one."""

import argparse
from typing import Any


def add_structure_flags(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--keep-solvent",
        action="store_true",
        help="keep solvent and ions that are there in bulk, and markers that are no atoms",
    )
    group.add_argument(
        "--all-models",
        action="store_true",
        help="take every MODEL of a file, even those that lie on top of one another",
    )


def structure_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {"keep_solvent": args.keep_solvent, "all_models": args.all_models}
