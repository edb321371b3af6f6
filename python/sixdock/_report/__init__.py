"""Reports. A run leaves a record in its folder, from which the page is made, now or later."""

import json
from pathlib import Path

from .. import _core
from . import record
from .jobs import (
    MOST_SCREENED,
    assembly_facts,
    coarse_map,
    fit_facts,
    map_fit_facts,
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
    "in_notebook",
    "map_fit_facts",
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


def in_notebook(summary: str, recorded: str) -> str:
    """The page of a record's text, if there is any, in a frame that can't reach the notebook."""
    from .document import page_of
    from .markup import tag

    shown: str = tag("p", summary)
    if recorded:
        shown += tag(
            "iframe",
            title="sixdock's report",
            sandbox="allow-scripts allow-downloads",
            style="width: 100%; height: 900px; border: 0; resize: vertical",
            srcdoc=page_of(json.loads(recorded)),
        )
    return shown.encode(errors="backslashreplace").decode()
