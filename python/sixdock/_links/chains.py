"""What the user says of a table's proteins."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from .. import _core
from .._api.values import filled, whole

ANY_BODY = -1
_MOST_MOVED = 100
_STRUCTURE = re.compile(r".*\.(pdb\d*|ent|cif|mmcif)(\.gz)?", re.IGNORECASE | re.DOTALL)


def is_structure(path: Path) -> bool:
    return bool(_STRUCTURE.fullmatch(path.name))


def is_chain_word(given: object) -> bool:
    """Whether it is meant as PROTEIN=CHAIN, and not as a structure."""
    if not isinstance(given, str) or is_structure(Path(given)):
        return False
    return "=" in given or not Path(given).exists()


def protein_chain(text: str, body: int = ANY_BODY) -> _core.ProteinChain:
    found = re.fullmatch(r"(.+)=([^=:]+)(?::([+-]?[0-9]{1,6}))?", str(text))
    if not found:
        raise _core.Error(f"'{text}' is not PROTEIN=CHAIN or PROTEIN=CHAIN:OFFSET")
    return _core.ProteinChain(
        os.fsencode(found[1]), os.fsencode(found[2]), body, int(found[3] or 0)
    )


def mapping_options(
    chains: Iterable[_core.ProteinChain], atom: str | None, max_move: int
) -> _core.MappingOptions:
    return filled(
        _core.MappingOptions(),
        chains=list(chains),
        atom=os.fsencode(atom) if atom else None,
        max_move=whole(max_move, _core.option("max_move"), 0, _MOST_MOVED),
    )
