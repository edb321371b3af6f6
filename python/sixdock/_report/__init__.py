"""Reports. A run leaves a record in its folder, from which the page is made, now or later."""

from pathlib import Path

from .. import _core
from . import record
from .jobs import (
    MOST_SCREENED,
    assembly_facts,
    coarse_map,
    fit_facts,
    posed_outline,
    screen_facts,
)
from .record import Facts

__all__ = [
    "MOST_SCREENED",
    "OUTDATED",
    "PAGE",
    "Facts",
    "assembly_facts",
    "coarse_map",
    "fit_facts",
    "page",
    "posed_outline",
    "record",
    "screen_facts",
]

PAGE = "report.html"
OUTDATED = r"report\.html"  # What must not stay beside a later run's results.


def page(folder: Path) -> bytes:
    """That of the run which is recorded there."""
    from .document import page_of

    facts = record.read(folder)
    try:
        return page_of(record.assessed(facts)).encode("utf-8", "backslashreplace")
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise _core.Error(f"{folder / record.NAME} is damaged: {error!r}") from error
