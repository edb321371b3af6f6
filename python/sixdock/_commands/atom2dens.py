"""The `atom2dens` command."""

from pathlib import Path

from .. import Map, Structure
from .._api.host import hosted_by
from .arguments import Parser, number
from .fitting import maps
from .structure_flags import add_structure_flags, structure_keywords


def main(argv: list[str]) -> None:
    parser = Parser(
        "atom2dens",
        "Simulate a model's density, on voxels of resolution / 4. Each atom is a Gaussian with a "
        "sigma of resolution / (pi sqrt 2), as high as its atomic number.",
    )
    parser.add_argument("model", type=Path, help="the structure (PDB or mmCIF)")
    parser.add_argument("resolution", type=number, help="in angstroms")
    parser.add_argument("output", type=Path, help="the map to write; its name gives the format")
    add_structure_flags(parser)
    args = parser.parse_args(argv)
    form = maps.output_format(args.output)
    with hosted_by(maps.Terminal()):
        model = Structure(args.model, **structure_keywords(args))
        Map.simulated(model, args.resolution).write(args.output, format=form)
