"""The `sixdock dock` command: `disvis`, with the defaults that give the best answer."""

from . import disvis
from .arguments import Parser
from .run import launch


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, disvis.search)


def make_parser() -> Parser:
    purpose = (
        "Dock two molecules by their cross-links: tell the true links from the false, write the "
        "best poses, and find the interface. This is disvis with --dock and -is auto. Lengths are "
        "in angstroms."
    )
    common = "-d --homomer --receptor-chains --ligand-chains --min-plddt -p -g"
    parser = disvis.with_flags(Parser("sixdock dock", purpose, common))
    parser.set_defaults(dock=True, interaction_selection="auto")
    return parser
