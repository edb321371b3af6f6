"""The `sixdock` command, which hands its arguments on to a sub-command."""

from argparse import RawDescriptionHelpFormatter
from importlib import import_module

from .arguments import Parser

# Each is a module of this package, with a `main(argv: list[str]) -> None`.
COMMANDS = {
    "fit": "find every place of a model in a cryo-EM map, and say whether the fit is sure",
    "dock": "dock two molecules by their cross-links, and tell the true links from the false",
    "screen": "fit many models into one map, and rank them",
    "assemble": "place many models in one map together, with the help of cross-links",
    "links": "turn search engines' tables of cross-links into a restraints file",
    "check": "measure cross-links in models, and rank the models",
    "network": "give every linked pair of a complex's subunits its verdicts and poses",
    "disvis": "the drop-in for DisVis: count the complexes that meet distance restraints",
    "powerfit": "the drop-in for PowerFit: scan a rigid model through a map",
    "drop": "count a search's complexes as if some restraints had been left out",
    "report": "write the report of an earlier run, as one page of HTML",
    "merge": "join the shards of a search, and write its usual files",
    "devices": "list the back ends and devices, and why any is missing",
    "selftest": "check each CUDA and OpenCL device against the CPU",
    "job": "write a job for Slurm, PBS, OAR, HTCondor or the EGI grid",
}


def main(argv: list[str]) -> None:
    parser = Parser("sixdock", "Exhaustive six-dimensional docking.")
    parser.usage = "sixdock [--help] [--version] COMMAND [ARGUMENT ...]"
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "commands, each with a --help of its own:\n" + "\n".join(
        f"  {name:<10}{summary}" for name, summary in COMMANDS.items()
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    command = parser.parse_args(argv[:1]).command
    import_module(f"{__package__}.{command}").main(argv[1:])
