"""The predicted aligned error, as AlphaFold DB, AlphaFold 3, ColabFold and Boltz write it."""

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


def predicted_errors(source: "PaeLike | None", model: Structure) -> _core.PredictedErrors:
    """For those residues of the prediction that the model has."""
    if source is None:
        return _core.PredictedErrors()
    if is_path(source):
        name, matrix = os.fsencode(cast(str, source)), _read(Path(cast(str, source)))
    else:
        name, matrix = b"the array", numbers(source, "the PAE", None, None).ravel().tolist()
    return _core.predicted_errors_of(model._atoms, model._whole, matrix, name)


def _read(path: Path) -> list[float]:
    """Row after row."""
    import gzip
    import zipfile
    import zlib

    content = host().bytes_of(path)
    try:
        if content.startswith(b"PK"):
            return _in_npz(content)
        is_gzipped = content.startswith(b"\x1f\x8b")
        return _in_json(json.loads(gzip.decompress(content) if is_gzipped else content))
    except (LookupError, TypeError, RecursionError, OverflowError) as error:
        raise _core.Error(
            f"{path} holds no PAE; give the predicted_aligned_error file of AlphaFold DB, the "
            "full_data or confidences file of AlphaFold 3, ColabFold's scores, or Boltz's pae npz"
        ) from error
    except (ValueError, OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise _core.Error(f"{path} is damaged, or is neither JSON nor npz: {error}") from error


def _in_npz(content: bytes) -> list[float]:
    import io

    import numpy as np

    return cast(list[float], np.load(io.BytesIO(content))["pae"].astype(float).ravel().tolist())


def _in_json(data: Any) -> list[float]:
    record = data[0] if isinstance(data, list) else data
    if "distance" in record:  # AlphaFold DB's first two versions.
        return [float(value) for value in record["distance"]]
    rows = record["pae" if "pae" in record else "predicted_aligned_error"]
    return [float(value) for row in rows for value in row]
