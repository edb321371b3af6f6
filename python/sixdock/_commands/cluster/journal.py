"""The file in which a screen, an assembly or a network keeps its units of work.

Each line is JSON with four fields.

    key       the search's fingerprint, as a shard has it, and the unit's own name
    data      the unit's bytes, packed by zlib and in base64
    method    numbers the way of scoring
    checksum  covers the other three

Units whose records are damaged, or of another method, are done again. The records of release 0.1
spell their numbers out in place of `data`, and count as method 1 if they have none.
"""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ... import _core
from ..._api import output
from ..._stored import units as earlier

_KEY = b'{"key": '


class Journal:
    """A line of JSON for each unit. Lines are only added, so one that is cut spoils no other."""

    def __init__(self, path: Path, method: int, warn: Callable[[str], None]) -> None:
        """Records of another `method` are not used."""
        self.path = path
        self.of_other_methods: set[str] = set()
        self._method = method
        self._warn = warn
        self._lines: dict[str, bytes] = {}  # They take less memory than what they hold.
        text = self._text()
        self._is_foreign = bool(text.strip()) and _KEY not in text
        if not self._is_foreign and (damaged := self.take_in(text)):
            warn(f"{self.path} has damaged records, which are not used: {damaged}")

    @property
    def known(self) -> set[str]:
        return set(self._lines)

    def __getitem__(self, key: str) -> bytes:
        return zlib.decompress(b64decode(json.loads(self._lines[key])["data"]))

    def lines_of(self, keys: Iterable[str]) -> bytes:
        """What `take_in` takes."""
        return b"\n".join(self._lines[key] for key in keys if key in self._lines)

    def take_in(self, text: bytes) -> int:
        """Makes these lines known, but adds none to the file. Returns how many are damaged."""
        return sum(not self._take(line) for line in _lines(text))

    def add(self, key: str, data: bytes) -> bool:
        """Returns whether it is in the file. A full disk is no reason to give up."""
        packed = b64encode(zlib.compress(data, 1)).decode()
        record = {"key": key, "data": packed, "method": self._method}
        line = self._lines[key] = json.dumps(record | {"checksum": _checksum(record)}).encode()
        try:
            if self._is_foreign:
                with output.writing(self.path.parent) as files:
                    files.add_text(self.path.name, b"")  # The writer keeps the file of this name.
                self._is_foreign = False
            # Under the folder's lock: network file systems let two appends overwrite each other.
            with (
                output.writing(self.path.parent) as files,
                output.new_file(files, self.path.name),
                self.path.open("ab") as file,
            ):
                file.write(b"\n" + line)
        except _core.Error as error:
            self._warn(f"the journal lacks a part of the work: {error}")
            return False
        return True

    def remove_if_all_begin_with(self, start: str) -> None:
        """Another run may share the folder, and have records of its own there."""
        with suppress(_core.Error), output.writing(self.path.parent):
            ours = _KEY + json.dumps(start)[:-1].encode()
            lines = _lines(self._text())
            if lines and all(line.startswith(ours) or ours.startswith(line) for line in lines):
                self.path.unlink()

    def _text(self) -> bytes:
        return self.path.read_bytes() if self.path.is_file() else b""

    def _take(self, line: bytes) -> bool:
        """Returns whether the line is sound."""
        try:
            record = json.loads(line)
            if earlier.is_unnumbered(record):
                record["method"] = 1
            elif record.pop("checksum") != _checksum(record):
                return False
            if record["method"] == self._method:
                self._lines[record["key"]] = line
            else:
                self.of_other_methods.add(str(record["key"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            return False
        return True


def _lines(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if line.strip()]


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()[:16]
