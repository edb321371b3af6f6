"""The `sixdock report` command."""

from pathlib import Path

from .. import _report
from .._api import output
from .._report import record
from .arguments import Parser


def main(argv: list[str]) -> None:
    parser = Parser("sixdock report", "Write the report of an earlier run. It needs no inputs.")
    parser.add_argument("results", type=Path, metavar="DIR", help="the folder of the run's results")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="the page (default: DIR/report.html)"
    )
    args = parser.parse_args(argv)
    page = _report.page(args.results)
    path = args.output or args.results / _report.PAGE
    with output.staged_file(path, [args.results / record.NAME]) as file:
        file.write_bytes(page)
    print(f"The report is {path.resolve()}")
