"""From a table of cross-links to restraints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import _core
from .._links.chains import ANY_BODY, is_chain_word, mapping_options, protein_chain
from . import output
from .assessment import Assessment, assessment_of, tell
from .host import host
from .link_tables import Paths, read_table
from .results import Result
from .structures import Structure, StructureLike, files_of, is_one_structure
from .values import PathLike, counted


def links(
    table: Paths,
    receptor: "StructureLike | Sequence[StructureLike] | None" = None,
    ligand: "StructureLike | Sequence[StructureLike] | None" = None,
    *,
    map: "StructureLike | Sequence[StructureLike] | None" = None,
    min_distance: float = 0,
    max_distance: float | None = None,
    linkers: Mapping[str, float] | None = None,
    min_score: float | None = None,
    max_score: float | None = None,
    max_fdr: float | None = None,
    fasta: Paths | None = None,
    columns: Mapping[str, str | int] | None = None,
    atom: str | None = None,
    max_move: int = 0,
) -> "Links":
    """Turns a table of cross-links into restraints: what `sixdock links` does.

    receptor, ligand: keep the links between these two. Each is a structure, or words such as
                      "Rpb2=B" that name its proteins' chains, or a list with both.
    map:              in their place: keep the links between any two of these chains, or of the
                      chains of these structures.
    min_distance:     the restraints' lower bound, in angstroms.

    The other arguments are those of `check`. Any call that takes restraints takes the result.
    """
    given = dict(locals())
    if (receptor is None) != (ligand is None) or (map is None) == (receptor is None):
        raise _core.Error("give both receptor and ligand, or else map")
    sides = [_parted(one) for one in ([receptor, ligand] if map is None else [map])]
    bodies, chains = _between(sides) if map is None else _among(*sides[0])
    read, files = read_table(given, min_distance=min_distance)
    mapping = mapping_options(chains, atom, max_move)
    found = _core.link_restraints(read, bodies, mapping, False, host().tell)
    files += [path for structures, _ in sides for one in structures for path in files_of(one)]
    result = Links(found, files)
    tell(result.assessment)
    return result


_Side = tuple[list[Structure], list[str]]  # Its structures, and its words PROTEIN=CHAIN.
_Bodies = tuple[list[_core.Structure | None], list[_core.ProteinChain]]


def _parted(given: Any) -> _Side:
    items = [given] if is_one_structure(given) else list(given)
    words = [one for one in items if is_chain_word(one)]
    return [Structure(one) for one in items if not is_chain_word(one)], words


def _between(sides: list[_Side]) -> _Bodies:
    if any(structures[1:] for structures, _ in sides):
        raise _core.Error("the receptor and the ligand take one structure each")
    bodies = [structures[0]._atoms if structures else None for structures, _ in sides]
    chains = [protein_chain(word, body) for body, (_, words) in enumerate(sides) for word in words]
    return bodies, chains


def _among(structures: list[Structure], words: list[str]) -> _Bodies:
    """Each chain is a body."""
    parts = [part for one in structures for part in _core.split_by_chain(one._atoms)]
    if shared := [name for name, count in Counter(name for name, _ in parts).items() if count > 1]:
        raise _core.Error(
            f"several of the structures have a chain {shared[0]}, which a restraints file could "
            f"not tell apart; rename one, or use {_core.option('receptor')} and "
            f"{_core.option('ligand')}"
        )
    chains = [protein_chain(word, ANY_BODY if parts else n) for n, word in enumerate(words)]
    return [part for _, part in parts], chains


class Links(Result):
    """What `links` found. `to_dataframe()` has a row for each restraint."""

    def __init__(self, found: _core.LinkRestraints, files: list[Path]) -> None:
        self._assessment = assessment_of(found.assessment)
        self._links: list[str] = found.links
        self._bounds = [one.max_distance for one in found.restraints]
        self._text: bytes = found.text
        self._annotated_text: bytes = found.annotated_text
        self._files = files

    @property
    def assessment(self) -> Assessment:
        """Its headline says what has become of the table's rows."""
        return self._assessment

    @property
    def links(self) -> list[str]:
        """[i]: the proteins, linker, score and row of restraint i."""
        return list(self._links)

    @property
    def text(self) -> str:
        """The restraints in DisVis's format, or in HADDOCK's if one is ambiguous."""
        return self._text.decode()

    def write(self, path: PathLike) -> None:
        """Writes a restraints file, with a comment that gives each one's link."""
        with output.staged_file(Path(path), self._files) as file:
            file.write_bytes(self._annotated_text)

    def __len__(self) -> int:
        return len(self._links)

    def _summary(self) -> str:
        return counted(len(self), "restraint")

    def _columns(self) -> dict[str, Sequence[Any]]:
        numbers = range(1, len(self) + 1)
        return {"restraint": numbers, "link": self._links, "max_distance": self._bounds}
