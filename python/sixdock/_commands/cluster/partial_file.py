"""The file that holds a shard's result or a checkpoint. Every later release must read it.

In order, it has the line `sixdock partial result 4`, whose number is the format's version; a
header, as a line of JSON in ASCII; the tally; in shard 0 only, the input files' bytes; and the
SHA-256 of all that, in 32 bytes. The header's fields are:

    command      the search's
    options      those that are not at their defaults, and do not say where or how to run; a file is
                 {"input": index}
    inputs       the name, size and sha256 of each file
    fingerprint  the SHA-256 of [command, options] as json.dumps writes it with sorted keys, where
                 each file is its sha256, and options of layout are left out
    shard        [I, N]: the units whose number leaves I when divided by N; [0, 1] for all
    tally_size, usage, written_by: a length in bytes, the usage records, and the release

The fingerprint covers no computed grid, since nodes may round those differently. So the options'
defaults, the order of the rotations and the resolution of a fit's first scan belong to the format.

The tally of a screen or a network is lines of a journal. Any other is a stream of unsigned LEB128
numbers. A list is its length and its items. An array is its length, and pairs of a value and how
often it repeats. Grids run fastest in x, and weights are in millionths. There are N restraints.

    all          1 for disvis, 2 for powerfit or 3 for a refined fit; the number of rotations; the
                 grid's three sides; a list of the units held, rising
    powerfit     a list of voxels: each one's index less that of the one before, the square of its
                 best score as the bits of a float32, and that score's rotation
    refined fit  the same, but with the score itself
    disvis       three arrays: [k] the weight of the complexes that meet exactly k restraints;
                 [kN + i] of those, the ones that meet restraint i; each voxel's most restraints
                 met. Then the rotations analysed, 0 without analyses; a list of sets; a list of
                 occupancy grids from the cutoff up, each 0, or 1 and an array; an array of
                 contacts, by k and then residue; an array of each k's unweighted complexes; a list
                 of complexes
    a set        a list of its restraints; its weight; a list of sampled complexes; unless that is
                 empty, the least miss of each of the N restraints, as the bits of a float64
    a complex    its voxel's index, its rotation, and how many restraints it meets

Versions 1 to 3 have this layout too, but their networks and their fits from coarse to fine
are searched again. The refined fits of versions 1 and 2 are read as if they had --full-scan and
--symmetry none respectively, so give that flag to any shard that is to join them.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from ... import _core
from ..._api.inputs import CHUNK, Input, Inputs
from ..._stored.units import LAST_RELEASED_VERSION, is_of_unmended_map, options_today
from .recipe import Recipe

VERSION = 4
_MAGIC = b"sixdock partial result "
_CHECKSUM_SIZE = 32


class Tally(Protocol):
    """The results of some units of work."""

    @property
    def units(self) -> list[int]: ...
    def clear(self) -> None: ...
    def encode(self) -> bytes: ...
    def read(self, encoded: bytes, /) -> None: ...


class Shard(NamedTuple):
    """The units whose number leaves `number` when divided by `of`."""

    number: int
    of: int

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


class Header(NamedTuple):
    recipe: Recipe
    shard: Shard
    usage: list[dict[str, Any]]  # Of each process that has worked on it.


class PartialFile(NamedTuple):
    """A file whose checksum was right. The bulk stays on disk until it is needed."""

    path: Path
    version: int
    header: Header
    start: int  # Of the tally.
    tally_size: int
    checksum: bytes

    @classmethod
    def open(cls, path: Path) -> "PartialFile":
        with path.open("rb") as file:
            version, checksum = _check(file, path)
            if version > VERSION:
                raise _core.Error(f"{path} has format {version}, which needs a later sixdock")
            try:
                fields = json.loads(file.readline())
                size = int(fields["tally_size"])
                return cls(path, version, _header(fields, version), file.tell(), size, checksum)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise _core.Error(f"{path} is damaged: its header makes no sense") from error

    def tally(self) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.start)
            encoded = file.read(self.tally_size)
            if _last_bytes(file) != self.checksum:
                raise _core.Error(f"{self.path} changed while it was in use; try again")
        return encoded

    def add_to(self, tally: Tally, is_as_released: bool = True) -> bool:
        """False if it holds a scan that has to be made again."""
        if not is_as_released and self.version <= LAST_RELEASED_VERSION:
            return False
        encoded = self.tally()
        try:
            tally.read(encoded)
        except _core.Error as error:
            if is_of_unmended_map(self.header.recipe.command, self.version, str(error)):
                return False
            raise _core.Error(f"{self.path}: {error}") from error
        return True

    def extract(self, wanted: Input, target: Path) -> None:
        """Shard 0 carries the inputs."""
        inputs = self.header.recipe.inputs
        before = sum(one.size for one in inputs[: inputs.index(wanted)])
        with self.path.open("rb") as file, target.open("wb") as copy:
            file.seek(self.start + self.tally_size + before)
            copy.writelines(_chunks(file, wanted.size))
        if Input.of(target).sha256 != wanted.sha256:
            raise _core.Error(f"{self.path} is damaged: it lacks {wanted.name}")


def write(
    path: Path,
    header: Header,
    encoded: bytes,
    *,
    carrying: Inputs | None = None,
    durable: bool = True,
) -> bytes:
    """Returns the checksum. A `durable` file outlasts the node, and not just the process."""
    fields = {
        "command": header.recipe.command,
        "options": header.recipe.options,
        "inputs": [one._asdict() for one in header.recipe.inputs],
        "fingerprint": header.recipe.fingerprint,
        "shard": header.shard,
        "tally_size": len(encoded),
        "usage": header.usage,
        "written_by": _core.version,
    }
    digest = hashlib.sha256()
    with path.open("wb") as file:

        def put(part: bytes) -> None:
            digest.update(part)
            file.write(part)

        put(b"%s%d\n%s\n" % (_MAGIC, VERSION, json.dumps(fields).encode()))
        put(encoded)
        if carrying:
            for one in header.recipe.inputs:
                for chunk in carrying.copy_of(one):
                    put(chunk)
        file.write(digest.digest())
        if durable:
            file.flush()
            os.fsync(file.fileno())
    return digest.digest()


def has_checksum(path: Path, checksum: bytes) -> bool:
    """Whether it is still the file that ended in this checksum."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _last_bytes(file) == checksum


def _last_bytes(file: BinaryIO) -> bytes:
    file.seek(max(os.fstat(file.fileno()).st_size - _CHECKSUM_SIZE, 0))
    return file.read()


def _chunks(file: BinaryIO, size: int) -> Iterator[bytes]:
    while size > 0 and (chunk := file.read(min(size, CHUNK))):
        size -= len(chunk)
        yield chunk


def _check(file: BinaryIO, path: Path) -> tuple[int, bytes]:
    """Returns the format's version and the checksum, and leaves the file after its first line."""
    digest = hashlib.sha256()
    for chunk in _chunks(file, os.fstat(file.fileno()).st_size - _CHECKSUM_SIZE):
        digest.update(chunk)
    is_whole = file.read() == digest.digest()
    file.seek(0)
    first = re.fullmatch(rb"%s(\d+)\n" % _MAGIC, file.readline(100))
    if not first:
        raise _core.Error(f"{path} is damaged, or is no partial result: it does not start like one")
    if not is_whole:
        raise _core.Error(f"{path} is damaged or cut short: its checksum is wrong")
    return int(first[1]), digest.digest()


def _header(fields: dict[str, Any], version: int) -> Header:
    inputs = [Input(str(i["name"]), int(i["size"]), str(i["sha256"])) for i in fields["inputs"]]
    recipe = Recipe(fields["command"], fields["options"], inputs)
    shard = Shard(*map(int, fields["shard"]))
    if recipe.fingerprint != fields["fingerprint"] or not 0 <= shard.number < shard.of:
        raise ValueError
    recipe = recipe._replace(options=options_today(recipe.command, recipe.options, version))
    return Header(recipe, shard, list(fields["usage"]))
