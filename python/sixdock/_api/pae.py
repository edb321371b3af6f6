"""The predicted aligned error, as the predictors write it."""

import io
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from .. import _core
from .host import host
from .structures import Structure
from .values import PathLike, is_path, numbers

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

PaeLike: TypeAlias = "PathLike | ArrayLike"

# A JSON file may hold three matrices, with each number on an indented line, and lists by atom.
BYTES_PER_PAIR = 100
BYTES_BESIDE = 10_000_000
# AlphaFold 3's largest usual prediction, of 5,120 tokens, takes about 300 MB.
MOST_BYTES = 500_000_000
# "distance" is that of AlphaFold DB's first two versions, a flat list.
KEYS = ("pae", "predicted_aligned_error", "token_pair_pae", "distance")
ADVICE = (
    "give the predicted_aligned_error or pae JSON of AlphaFold 2, the full_data or confidences "
    "JSON of AlphaFold 3 or Protenix, ColabFold's scores, Boltz's pae npz, or Chai-1's pae npy"
)


def predicted_errors(source: "PaeLike | None", model: Structure) -> _core.PredictedErrors:
    """For those residues of the prediction that the model has."""
    if source is None:
        return _core.PredictedErrors()
    name = "the array"
    if is_path(source):
        name = os.fsdecode(cast(str, source))
        source = _read(Path(name), model)
    matrix = numbers(source, f"the PAE in {name}", None, None).astype("f", copy=False)
    if len(matrix) != len(matrix.T):
        raise _core.Error(f"{name}: its PAE is not a square, but of shape {matrix.shape}")
    return _core.predicted_errors_of(model._atoms, model._whole, matrix, os.fsencode(name))


def _read(path: Path, model: Structure) -> Any:
    import lzma
    import zipfile
    import zlib

    rows = _core.most_pae_rows(model._whole)
    most = min(BYTES_PER_PAIR * rows**2 + BYTES_BESIDE, MOST_BYTES)
    with host().content_of(path) as file:
        content = _core.unpacked(file, most + 1)
        try:
            content = _unpacked_further(content, most + 1)
            cause = _other_format(content)
            if not cause and len(content) <= most:
                return _matrix_in(content)
        except (LookupError, TypeError, RecursionError, OverflowError, StopIteration) as error:
            raise _core.Error(f"{path} holds no PAE; {ADVICE}") from error
        except (
            *(ValueError, OSError, EOFError, RuntimeError),
            *(lzma.LZMAError, zlib.error, zipfile.BadZipFile),
        ) as error:
            raise _core.Error(f"{path} is damaged, or is not JSON, npy or npz: {error}") from error
        too_large = (
            f"unpacks to over {most // 10**6} MB, the limit for the PAE of {model.name} ({rows} "
            "tokens); give the model as it was predicted, with its own PAE"
        )
        raise _core.Error(f"{path} {cause or too_large}")


def _unpacked_further(content: bytes, most: int) -> bytes:
    """At most so many bytes of an xz file, of an npz file's PAE, or of PyTorch's pickle."""
    import lzma
    import zipfile

    if content.startswith(b"\xfd7zXZ"):
        with lzma.open(io.BytesIO(content)) as packed:
            return packed.read(most)
    if content.startswith(b"PK") and len(content) < most:
        with zipfile.ZipFile(io.BytesIO(content)) as npz:
            names = [f"{key}.npy" for key in KEYS if f"{key}.npy" in npz.namelist()]
            names += [name for name in npz.namelist() if name.endswith("/data.pkl")]
            with npz.open(names[0]) as member:
                return member.read(most)
    return content


def _other_format(content: bytes) -> str:
    holds_objects = content.startswith(b"\x93NUMPY") and b"'|O'" in content[:64]
    if holds_objects or content.startswith((b"\x80", b"(dp", b"}q")):  # Of any protocol.
        return f"is a Python pickle, which can run any code and so is never opened; {ADVICE}"
    if content.startswith((b"\x28\xb5\x2f\xfd", b"BZh")):
        return "is compressed with zstd or bzip2; unpack it first"
    return ""


def _matrix_in(content: bytes) -> Any:
    import numpy as np

    if content.startswith(b"\x93NUMPY"):
        return np.load(io.BytesIO(content), allow_pickle=False).squeeze()
    data = json.loads(content)
    record = data[0] if isinstance(data, list) else data
    key = next(key for key in KEYS if key in record)
    if key == "distance":
        return np.reshape(record[key], (round(len(record[key]) ** 0.5), -1))
    return record[key]
