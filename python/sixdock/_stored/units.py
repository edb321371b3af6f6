"""Journals, shards and checkpoints as release 0.1 and those before it wrote them."""

from typing import Any

LAST_RELEASED_VERSION = 3  # Of shards and checkpoints.
_REFINING = {"refine", "flip_hand", "fixed"}


def is_unnumbered(record: dict[str, Any]) -> bool:
    """The first release's records have neither a method nor a checksum. They count as method 1."""
    return set(record) == {"key", "fit"}


def options_today(command: str, options: dict[str, Any], version: int) -> dict[str, Any]:
    """Those that ask today for the scan which a shard or a checkpoint of that format holds."""
    if command == "dock" and version <= LAST_RELEASED_VERSION:
        # Predicted models were left whole unless a pLDDT was given.
        return {"min_plddt": [0.0, 0.0]} | options
    if version == 1 and options.keys() & _REFINING:
        # A refined fit always scanned the map at its full resolution.
        return options | {"full_scan": True}
    is_refined = options.keys() & (_REFINING | {"domains", "pae"})
    if version == 2 and is_refined and "full_scan" not in options:
        # The scan covered every asymmetric unit, as a full scan still does.
        return options | {"symmetry": "none"}
    return options


def holds_folders(command: str, version: int) -> bool:
    """Up to format 3, a network's shard is a zip of its pairs' result files, and no journal."""
    return command == "network" and version <= 3


def is_of_unmended_map(command: str, version: int, mismatch: str) -> bool:
    """Up to format 3, outliers and a negative background could cut a plain scan's box too small."""
    return command == "powerfit" and version <= 3 and "the grid's shape" in mismatch
