"""The `sixdock dock` command: `disvis`, with the defaults that give the best answer."""

from .. import _core, links
from . import disvis
from .arguments import Parser
from .link_flags import add_table_flags, table_keywords
from .partners import read_partners
from .run import Run, launch


def main(argv: list[str]) -> None:
    launch(make_parser(), argv, search)


def search(run: Run) -> None:
    """A flag for the links says that they are a table, and how to read it."""
    args = run.args
    partners, restraints = read_partners(args), args.restraints
    # The user did not ask for this, so a link to a residue that is dropped must not end the run.
    is_trimmed = args.min_plddt is None and sum(one._drop_badly_predicted() for one in partners) > 0
    keywords = table_keywords(args) | {"atom": args.atom, "max_move": args.max_move or None}
    if given := {name: value for name, value in keywords.items() if value not in (None, [], {})}:
        if restraints.is_file() and not (args.columns or _core.may_be_link_table(restraints)):
            raise _core.Error(
                f"{restraints} is no search engine's export, so --max and the other flags for "
                "links do not apply; a restraints file gives each line its own atoms and bounds"
            )
        restraints = links(restraints, *partners, **given)
    disvis.search_with(run, *partners, restraints, skip_missing=is_trimmed)


def make_parser() -> Parser:
    purpose = (
        "Dock two molecules by their cross-links: tell the true links from the false, write the "
        "best poses, and find the interface. This is disvis with --dock and -is auto. Lengths are "
        "in angstroms."
    )
    common = "-d --max --homomer --receptor-chains --ligand-chains --min-plddt -p -g"
    parser = disvis.with_flags(Parser("sixdock dock", purpose, common))
    add_table_flags(parser)
    parser.set_defaults(dock=True, interaction_selection="auto", min_plddt=None)
    return parser
