"""The plain values that the calls take and give."""

import operator
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .. import _core
from .errors import WrongTypeError, shown

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float64]"
PathLike: TypeAlias = str | os.PathLike[str]
Options = TypeVar("Options")


def filled(options: Options, **fields: object) -> Options:
    """One of the library's structs of options, with these fields in place of their defaults."""
    try:
        for name, value in fields.items():
            setattr(options, name, value)
    except TypeError:
        raise WrongTypeError(f"{name} cannot be {shown(value)}") from None
    return options


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


@contextmanager
def naming(path: PathLike, name: str) -> Iterator[None]:
    """An error speaks of a temporary file by the name that the user knows."""
    try:
        yield
    except _core.Error as error:
        raise _core.Error(str(error).replace(os.fspath(path), name)) from None


def is_gemmi(value: object, *names: str) -> bool:
    return type(value).__module__.startswith("gemmi") and type(value).__name__ in names


def plain(value: Any) -> Any:
    """Python's own value for a NumPy scalar or record; anything else as it is."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def real(value: object, what: str) -> float:
    number = plain(value)
    if not isinstance(number, int | float):
        raise _core.Error(f"{what} must be a number, not {value!r}")
    return float(number)


def frozen(values: object) -> Floats:
    import numpy as np

    array = np.array(values, dtype=float)
    array.flags.writeable = False
    return array


def numbers(values: object, what: str, *shape: int | None) -> "NDArray[Any]":
    """`values` as a real array of this shape, in which None stands for any length."""
    import numpy as np

    wanted = f"{what} must be an array of real numbers of shape {shape}".replace("None", "n")
    try:
        array = np.asarray(values)
    except (TypeError, ValueError):
        raise _core.Error(f"{wanted}, with rows of equal length") from None
    if array.dtype.kind not in "biuf":
        raise _core.Error(f"{wanted}, not {type(values).__name__} of {array.dtype}")
    if array.ndim != len(shape) or any(
        n not in (None, length) for n, length in zip(shape, array.shape, strict=True)
    ):
        raise _core.Error(f"{wanted}, not {array.shape}")
    return array


def rotation_set(rotations: Any) -> _core.RotationSet | None:
    if rotations is None:
        return None
    import numpy as np

    matrices = rotations.as_matrix() if hasattr(rotations, "as_matrix") else plain(rotations)
    if not isinstance(matrices, Iterable):
        raise _core.Error(f"rotations must be (n, 3, 3) matrices, not {rotations!r}; see angle")
    matrices = matrices if isinstance(matrices, np.ndarray) else list(matrices)
    with suppress(ValueError):  # Rows of unequal length, which `numbers` reports.
        if np.ndim(matrices[0] if len(matrices) else ()) == 1 and np.size(matrices) in (0, 9):
            matrices = np.reshape(matrices, (-1, 3, 3))  # One matrix, or none.
    return _core.RotationSet(numbers(matrices, "rotations", None, 3, 3).reshape(-1, 9).tolist())


def whole(value: int, what: str, least: int, most: int = 1_000_000) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise WrongTypeError(f"{what} must be a whole number, not {shown(value)}") from None
    if not least <= number <= most:
        raise _core.Error(f"{what} must be from {least} to {most}, not {shown(number)}")
    return number


def thread_count(threads: int | None) -> int:
    return _core.available_cores() if threads is None else whole(threads, "threads", 1)
