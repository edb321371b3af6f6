"""The `sixdock drop` command."""

from pathlib import Path

from .. import _core
from .arguments import Parser, positive_count


def main(argv: list[str]) -> None:
    parser = Parser(
        "sixdock drop",
        "Count the complexes as if some restraints had been left out of a search. With over 13 "
        "restraints, only the counts that are still exact are printed.",
    )
    parser.add_argument("results", type=Path, help="the folder of disvis --sets, or exact_sets.out")
    parser.add_argument(
        "restraints", type=positive_count, nargs="+", metavar="N", help="their numbers, from 1"
    )
    args = parser.parse_args(argv)
    path = args.results / "exact_sets.out" if args.results.is_dir() else args.results
    at_least = _core.complexes_without(path, {number - 1 for number in args.restraints})
    print("# consistent restraints | cumulative accessible complexes")
    for level, complexes in at_least.items():
        print(f"{level:3} {int(complexes):12}")
