"""Reading the receptor and the ligand, or the parts of them that are asked for."""

from argparse import ArgumentTypeError, Namespace

from .. import Structure
from .arguments import Parser, number
from .structure_flags import add_structure_flags, structure_keywords


def add_partner_flags(parser: Parser) -> None:
    parts = parser.add_argument_group("parts of the molecules")
    for role in ("receptor", "ligand"):
        parts.add_argument(
            f"--{role}-chains",
            type=_chains,
            metavar="A,B",
            help=f"use only these chains of the {role}",
        )
    parts.add_argument(
        "--min-plddt",
        type=_thresholds,
        default=[0.0, 0.0],
        metavar="P[,Q]",
        help="drop residues of predicted models whose pLDDT is lower; 70 is usual. Two values "
        "are the receptor's and the ligand's, and 0 keeps all. Without it, `sixdock dock` drops "
        "the badly predicted stretches",
    )
    add_structure_flags(parts)


def read_partners(args: Namespace) -> tuple[Structure, Structure]:
    reading, least = structure_keywords(args), args.min_plddt or (0, 0)
    return (
        Structure(args.receptor, chains=args.receptor_chains, min_plddt=least[0], **reading),
        Structure(args.ligand, chains=args.ligand_chains, min_plddt=least[1], **reading),
    )


def _chains(text: str) -> list[str]:
    if chains := text.replace(",", " ").split():
        return chains
    raise ArgumentTypeError("name a chain")


def _thresholds(text: str) -> list[float]:
    try:
        first, *rest = map(number, text.split(",", 1))
    except ValueError:
        raise ArgumentTypeError(f"'{text}' is not one number or two, such as 70 or 0,70") from None
    return [first, *(rest or [first])]
