"""The keywords of `write` that say how placed models are written."""

from .. import _core
from .host import host


def is_mmcif(format: str) -> bool:
    if format not in ("pdb", "cif"):
        raise _core.Error(f'the format must be "pdb" or "cif", not {format!r}')
    return format == "cif"


def to_write(model: _core.Structure, plddt_to_b: bool) -> _core.Structure:
    return _core.with_plddt_as_b_factors(model, host().log) if plddt_to_b else model
