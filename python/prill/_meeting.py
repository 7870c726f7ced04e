"""Meeting queries: will these accelerating spheres ever touch?"""

import math
from collections.abc import Mapping
from ctypes import byref, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prill import _structs
from prill._arrays import Floats, copied_pairs, floats_of, number_of, rows_of
from prill._devices import Backend, choice_of
from prill._errors import InputError, warn
from prill._handle import Handle, interruptibly
from prill._native import function, text_of

ZERO = (0.0, 0.0, 0.0)
BRIEF_PAIRS = 100_000  # too few to be worth a thread


@dataclass(frozen=True, eq=False)
class Meetings:
    """What `meet` has found. Each is an array of the shape that the arguments broadcast to, or else one value.

    Attributes:
        meets: Whether the two touch.
        time: When they first do; 0 if they touch at the start, and NaN if they never do.
        closest_time: When their surfaces are nearest.
        closest_gap: How near that is. It is positive exactly if they do not meet.
    """

    meets: NDArray[np.bool_]
    time: Floats
    closest_time: Floats
    closest_gap: Floats


@cache
def _meeter_for(**choice: object) -> Handle:
    """A meeter holds compiled programs and threads, so one is kept for each device."""
    meeter, stats = Handle("meeter"), _structs.MeeterStats()
    interruptibly(lambda: function("meeter_create")(byref(_structs.MeeterDef(**choice)), byref(meeter.pointer)))
    meeter.call("meeter_get_stats", byref(stats))
    if stats.warning:
        warn(text_of(stats.warning))
    return meeter


def drop_meeters() -> None:
    """PoCL 3 keeps 130 kB for each world that has ended, until no world or meeter is open. So none idles for ever."""
    _meeter_for.cache_clear()


def _common_shape(numbers: Mapping[str, Floats], vectors: Mapping[str, Floats]) -> tuple[int, ...]:
    for name, array in vectors.items():
        if array.shape[-1:] != (3,):
            raise InputError(f"{name} has the shape {array.shape}; its last axis must be x, y and z")
    try:
        return np.broadcast_shapes(*(a.shape for a in numbers.values()), *(a.shape[:-1] for a in vectors.values()))
    except ValueError:
        shapes = (f"{name} {a.shape}" for name, a in {**numbers, **vectors}.items() if a.ndim > (name in vectors))
        raise InputError(f"these shapes do not broadcast together: {', '.join(shapes)}") from None


def _strided(column: Floats) -> _structs.Strided:
    return _structs.Strided(column.ctypes.data, column.strides[0] // column.itemsize)


def _mover_columns(columns: Mapping[str, Floats], side: str) -> _structs.MoverColumns:
    vectors = (tuple(_strided(columns[letter + side][:, axis]) for axis in range(3)) for letter in "xva")
    return _structs.MoverColumns(*vectors, _strided(columns["r" + side]))


def meet(
    *,
    r1: ArrayLike,
    x1: ArrayLike = ZERO,
    v1: ArrayLike = ZERO,
    a1: ArrayLike = ZERO,
    r2: ArrayLike,
    x2: ArrayLike = ZERO,
    v2: ArrayLike = ZERO,
    a2: ArrayLike = ZERO,
    until: ArrayLike = math.inf,
    backend: Backend = "auto",
    device: int | str | None = None,
) -> Meetings:
    """Decides whether pairs of spheres touch by the time `until`, when, and how close they come.

    Each sphere has a radius r, and at the time t its centre is at x + v t + a t² / 2. The last axis of x, v and a has
    their three components, and all other axes broadcast. The verdicts are those of exact arithmetic.
    """
    numbers = {name: floats_of(value, name) for name, value in {"r1": r1, "r2": r2, "until": until}.items()}
    given = {"x1": x1, "v1": v1, "a1": a1, "x2": x2, "v2": v2, "a2": a2}
    vectors = {name: floats_of(value, name) for name, value in given.items()}
    shape = _common_shape(numbers, vectors)
    found = np.empty(math.prod(shape), np.dtype(_structs.Meeting))
    columns: dict[str, Floats] = {name: np.broadcast_to(array, shape).reshape(-1) for name, array in numbers.items()}
    columns |= {name: np.broadcast_to(array, (*shape, 3)).reshape(-1, 3) for name, array in vectors.items()}
    meeter = _meeter_for(**choice_of(backend, device))

    def decide() -> None:
        sides = (byref(_mover_columns(columns, side)) for side in "12")
        meeter.call("meet_columns", *sides, _strided(columns["until"]), len(found), found.ctypes.data)

    if len(found) > BRIEF_PAIRS:
        interruptibly(decide)
    else:
        decide()
    return Meetings(*(found[name].reshape(shape)[()] for name in ("meets", "time", "closest_time", "closest_gap")))


def meet_crowd(
    *,
    position: ArrayLike,
    radius: ArrayLike,
    velocity: ArrayLike = ZERO,
    acceleration: ArrayLike = ZERO,
    until: float,
    backend: Backend = "auto",
    device: int | str | None = None,
) -> np.recarray[Any, Any]:
    """Finds every pair of a crowd that touches by the time `until`, which must be finite.

    `position` has a row for each sphere, and the others have as many, or one for all. The result has `first` and
    `second`, which index the crowd, and the `time` of their first touch, in order of time.
    """
    places, end = floats_of(position, "position"), number_of(until, "until")
    if places.ndim != 2 and places.size:
        raise InputError(f"position has the shape {places.shape}; it must have a row of three for each sphere")
    crowd = np.empty(len(places), np.dtype(_structs.Mover))
    for name, values in {"position": places, "velocity": velocity, "acceleration": acceleration}.items():
        crowd[name] = rows_of(values, name, len(crowd), 3)
    crowd["radius"] = rows_of(radius, "radius", len(crowd), 1)
    meeter = _meeter_for(**choice_of(backend, device))

    def search() -> np.recarray[Any, Any]:
        address, count = c_void_p(), c_size_t()
        with meeter.lock:
            meeter.call("meet_crowd", crowd.ctypes.data, len(crowd), end, byref(address), byref(count))
            return copied_pairs(address.value, count.value, _structs.Encounter)

    return interruptibly(search)
