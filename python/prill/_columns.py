"""A world's spheres, column by column."""

from collections.abc import Mapping
from ctypes import byref, c_size_t
from difflib import get_close_matches
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prill import _structs
from prill._arrays import array_of, as_column, floats_of, ids_of, rows_of
from prill._errors import InputError
from prill._handle import Handle
from prill._native import function, listed

SPHERE = np.dtype(_structs.Sphere)


@cache
def widths() -> dict[str, int]:
    return {name: function("column_width")(name.encode()) for name in listed(function("column_name"))}


def unknown_column(name: object) -> str:
    near = get_close_matches(str(name), widths(), 1)
    advice = f'did you mean "{near[0]}"?' if near else f"the columns are: {', '.join(widths())}"
    return f'there is no column "{name}"; {advice}'


def width_of(name: str) -> int:
    if not isinstance(name, str) or name not in widths():
        raise InputError(unknown_column(name))
    return widths()[name]


def count_spheres(world: Handle) -> int:
    count = c_size_t()
    world.call("world_count", byref(count))
    return count.value


def material_names(world: Handle) -> list[str]:
    with world.lock:
        return list(listed(partial(world.call, "world_material_name")))


def _chosen(world: Handle, ids: NDArray[np.uint32] | None) -> tuple[int | None, int]:
    """The two arguments by which C takes some spheres, or all."""
    return (None, count_spheres(world)) if ids is None else (ids.ctypes.data, len(ids))


def numbers_for(world: Handle, name: str, values: ArrayLike) -> ArrayLike:
    """Materials may be given by name."""
    if name != "material" or (given := array_of(values, name)).dtype.kind not in "UO":
        return values
    names = material_names(world)
    kinds, places = np.unique(given.astype(str), return_inverse=True)
    if unknown := set(kinds.tolist()) - set(names):
        raise InputError(f'there is no material "{min(unknown)}"; there are: {", ".join(names)}')
    indices: NDArray[np.int64] = np.array([names.index(kind) for kind in kinds], np.int64)[places]
    return indices.reshape(given.shape)


def get_column(world: Handle, name: str, ids: ArrayLike | None) -> NDArray[Any]:
    width, checked_ids = width_of(name), None if ids is None else ids_of(ids)
    with world.lock:
        address, count = _chosen(world, checked_ids)
        values = np.empty((count, width) if width > 1 else count)
        world.call("world_get_column", name.encode(), address, count, values.ctypes.data)
    column = as_column(name, values)
    return column[0] if ids is not None and np.isscalar(ids) else column


def set_column(world: Handle, name: str, values: ArrayLike, ids: ArrayLike | None) -> None:
    width, checked_ids = width_of(name), None if ids is None else ids_of(ids)
    with world.lock:
        address, count = _chosen(world, checked_ids)
        rows = rows_of(numbers_for(world, name, values), name, count, width)
        world.call("world_set_column", name.encode(), address, count, rows.ctypes.data)


def check_for_adding(world: Handle, name: str, rows: NDArray[np.float64]) -> None:
    """What C could not see once the numbers were in a prill_sphere, where a zero also means "not given"."""
    if name == "id":
        ids_of(rows)
    elif name == "mass" and not (rows > 0).all():
        raise InputError("a mass must be positive; leave it out to take it from the density")
    elif name == "fixed" and not np.isin(rows, (0, 1)).all():
        raise InputError("fixed must be True or False")
    elif name == "material" and not np.isin(rows, range(len(material_names(world)))).all():
        raise InputError(f"a material must be the index or the name of one of: {', '.join(material_names(world))}")


def checked_temperatures(values: ArrayLike, count: int) -> NDArray[np.float64]:
    """They are set after the spheres are added, and so must not be refused then."""
    rows = rows_of(values, "temperature", count, 1)
    if not (abs(rows) <= np.finfo(np.float32).max).all():
        raise InputError("a temperature must be finite")
    return rows


def add_spheres(world: Handle, columns: Mapping[str, ArrayLike]) -> NDArray[np.int64]:
    position = floats_of(columns["position"], "position")
    spheres = np.zeros(len(position) if position.ndim > 1 or not position.size else 1, SPHERE)
    temperature = None
    for name, values in columns.items():
        width = width_of(name)
        if name == "temperature":
            temperature = checked_temperatures(values, len(spheres))
            continue
        if name == "clump":
            raise InputError("a sphere cannot join a clump; add_clumps adds whole ones")
        if name not in (SPHERE.names or ()):
            raise InputError(f"add the spheres first, and then set their {name}")
        rows = rows_of(numbers_for(world, name, values), name, len(spheres), width)
        check_for_adding(world, name, rows)
        spheres[name] = rows
    with world.lock:
        world.call("world_add_spheres", spheres.ctypes.data, len(spheres))
        if "id" in columns or not len(spheres):
            ids = spheres["id"].astype(np.int64)
        else:
            ids = get_column(world, "id", None)[-len(spheres) :].copy()
        if temperature is not None:
            set_column(world, "temperature", temperature, ids)
    return ids
