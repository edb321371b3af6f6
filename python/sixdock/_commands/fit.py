"""The `sixdock fit` command: `powerfit`, with the defaults that give the best answer."""

from . import powerfit
from .arguments import Parser
from .run import launch


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, powerfit.search, intermixed=True)


def make_parser() -> Parser:
    purpose = (
        "Find every place of a model in a cryo-EM map, let its domains move, and say whether the "
        "fit is sure. This is powerfit with --domains and --report. Lengths are in angstroms."
    )
    common = "-d -c --pae --rigid --fixed --half-maps -p -g"
    return powerfit.with_flags(Parser("sixdock fit", purpose, common), is_plain=False)
