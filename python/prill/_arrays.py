"""Users' arrays, checked and laid out for C; and C's, copied out."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prill._errors import InputError

Floats = NDArray[np.float64]

MAX_ID = 2**31 - 1

# The columns that are not float64.
_WHOLE_COLUMNS: dict[str, Any] = {"fixed": np.bool_} | dict.fromkeys(
    ("id", "material", "clump", "first_id", "template"), np.int64
)


def array_of(values: ArrayLike, name: str) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked entries")
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} are not all of one length") from None


def floats_of(values: ArrayLike, name: str) -> Floats:
    """Copies only if it must. The result may have any strides, but they are whole numbers of doubles."""
    array = array_of(values, name)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be real numbers, not {type(values).__name__} of {array.dtype}")
    return np.require(array, np.float64, "A")


def number_of(value: float, name: str) -> float:
    array = floats_of(value, name)
    if array.ndim:
        raise InputError(f"{name} must be one number, not an array of shape {array.shape}")
    return float(array)


def count_of(value: float, name: str, most: int = 2**53) -> int:
    """A whole number that is zero or more. 1e6 is one, too."""
    number = value if isinstance(value, int) else number_of(value, name)
    if not (0 <= number <= most and number == int(number)):
        raise InputError(f"{name} must be a whole number from 0 to {most}, not {value!r}")
    return int(number)


def rows_of(values: ArrayLike, name: str, count: int, width: int) -> Floats:
    """A row for each of `count` spheres, side by side in memory. One row alone stands for all."""
    array = floats_of(values, name)
    row = (width,) if width > 1 else ()
    if array.shape not in ((count, *row), row) and not (count == array.size == 0):
        one = f"{row} for all alike" if row else "be one number"
        raise InputError(
            f"{name} has the shape {array.shape}; for {count} spheres it must have {(count, *row)}, or {one}"
        )
    return np.ascontiguousarray(np.broadcast_to(array, (count, *row))) if count else np.empty((0, *row))


def ids_of(values: ArrayLike) -> NDArray[np.uint32]:
    """One id, or a list of them, as a copy."""
    array = array_of(sorted(values) if isinstance(values, set | frozenset) else values, "ids")
    if array.dtype.kind == "b":
        raise InputError("ids must be whole numbers; to choose by a mask, give world.id[mask]")
    if array.ndim > 1:
        raise InputError(f"ids must be a flat list, not an array of shape {array.shape}")
    numbers = floats_of(array, "ids").reshape(-1)
    wrong = ~((numbers >= 1) & (numbers <= MAX_ID) & (numbers == np.rint(numbers)))
    if wrong.any():
        raise InputError(f"{array.reshape(-1)[wrong][0]} is not an id; they are whole numbers from 1 to {MAX_ID}")
    return numbers.astype(np.uint32)


def as_column(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """In the column's own type, and read-only, so that writing to a copy is never taken for changing its source."""
    column: NDArray[Any] = np.ascontiguousarray(values, _WHOLE_COLUMNS.get(name, np.float64))
    column.flags.writeable = False
    return column


def copied(address: int | None, count: int, kind: Any) -> NDArray[Any]:
    """An array of `count` of a ctypes type."""
    array = np.empty(count, np.dtype(kind))
    if address and count:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


def copied_pairs(address: int | None, count: int, kind: Any) -> np.recarray[Any, Any]:
    """The same for a struct with ids. They become signed, so that their differences are right."""
    array = copied(address, count, kind)
    fields = [(name, np.int64 if own is ctypes.c_uint32 else array.dtype[name]) for name, own in kind._fields_]
    return array.astype(fields).view(np.recarray)
