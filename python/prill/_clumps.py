"""A world's clumps, and their templates."""

import math
from collections.abc import Mapping
from ctypes import byref, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prill import _columns, _structs
from prill._arrays import Floats, as_column, copied, count_of, floats_of, number_of, rows_of
from prill._errors import InputError
from prill._handle import Handle
from prill._native import text_of
from prill._record import Record
from prill._text import encoded

CLUMP = np.dtype(_structs.Clump)
GIVEN_COLUMNS = ("position", "orientation", "size", "velocity", "spin", "acceleration", "mass", "material", "fixed")


def _table_of(values: ArrayLike | None, name: str, row: tuple[int, ...]) -> Floats:
    table = np.empty((0, *row)) if values is None else floats_of(values, name)
    if table.shape[1:] != row:
        raise InputError(f"{name} has the shape {table.shape}; each of its rows must have {row}")
    return np.ascontiguousarray(table)


def _inertia_of(values: ArrayLike) -> list[float]:
    parts = floats_of(values, "inertia")
    if parts.shape not in ((3,), (6,)) or not (parts[:3] > 0).all():
        raise InputError("inertia must be xx, yy and zz, which are positive, and may go on with xy, xz and yz")
    return [float(part) for part in parts]


def add_template(world: Handle, name: str, given: Mapping[str, Any]) -> None:
    members = _table_of(given["spheres"], "spheres", (4,))
    triangles = _table_of(given["triangles"], "triangles", (3, 3))
    if given["count"] is not None and (given["spheres"] is not None or given["triangles"] is None):
        raise InputError("count is how many spheres to fit inside the triangles, so it goes with those alone")
    definition = _structs.TemplateDef(
        name=encoded(name, "a template's name"),
        members=members.ctypes.data if len(members) else None,
        member_count=len(members) if given["count"] is None else count_of(given["count"], "count"),
        triangles=triangles.ctypes.data if len(triangles) else None,
        triangle_count=len(triangles),
    )
    if given["mass"] is not None:
        definition.mass = number_of(given["mass"], "mass")
        if not definition.mass > 0:
            raise InputError("a mass must be positive; leave it out to take it from the density")
    if given["inertia"] is not None:
        definition.inertia = _structs.Tensor(*_inertia_of(given["inertia"]))
    world.call("world_add_template", byref(definition), None)


def templates_of(world: Handle) -> Record:
    templates, found = Record(), _structs.Template()
    with world.lock, world.pointer:
        while world.call("world_template", len(templates), byref(found)):
            members = copied(found.members, found.member_count, _structs.Member)
            templates[text_of(found.name)] = Record(
                spheres=as_column("spheres", np.column_stack([members["centre"], members["radius"]])),
                centre=as_column("centre", np.array(found.centre)),
                volume=found.volume,
                moments=as_column("moments", np.array(found.moments)),
                coverage=None if math.isnan(found.coverage) else found.coverage,
            )
    return templates


def clumps_of(world: Handle) -> Record:
    address, count = c_void_p(), c_size_t()
    with world.lock, world.pointer:
        world.call("world_clumps", byref(address), byref(count))
        clumps = copied(address.value, count.value, _structs.Clump)
    names = {"template" if field == "shape" else field: field for field in CLUMP.names or ()}
    return Record({name: as_column(name, clumps[field]) for name, field in names.items()})


def _checked_rows(world: Handle, name: str, values: ArrayLike, count: int) -> Floats:
    """In a prill_clump, a zero means "not given"."""
    if name not in GIVEN_COLUMNS:
        raise InputError(f"a clump has no {name}; it takes: {', '.join(GIVEN_COLUMNS)} and temperature")
    width = 4 if name == "orientation" else 1 if name == "size" else _columns.width_of(name)
    rows = rows_of(_columns.numbers_for(world, name, values), name, count, width)
    _columns.check_for_adding(world, name, rows)
    if name == "size" and not (rows > 0).all():
        raise InputError("a size must be positive")
    if name == "orientation" and not rows.any(axis=1).all():
        raise InputError("an orientation is a zero quaternion; [1, 0, 0, 0] is no turn")
    return rows


def add_clumps(world: Handle, template: str, columns: Mapping[str, ArrayLike]) -> NDArray[np.int64]:
    templates, position = templates_of(world), floats_of(columns["position"], "position")
    if not isinstance(template, str) or template not in templates:
        raise InputError(f"there is no template {template!r}; there are: {', '.join(templates) or 'none'}")
    clumps = np.zeros(len(position) if position.ndim > 1 or not position.size else 1, CLUMP)
    clumps["shape"] = list(templates).index(template)
    temperature = None
    for name, values in columns.items():
        if name == "temperature":
            temperature = _columns.checked_temperatures(values, len(clumps))
        else:
            clumps[name] = _checked_rows(world, name, values, len(clumps))
    if not len(clumps):
        return np.empty(0, np.int64)
    with world.lock:
        world.call("world_add_clumps", clumps.ctypes.data, len(clumps))
        if temperature is not None:
            of_members = np.repeat(temperature, len(templates[template].spheres))
            newest = _columns.get_column(world, "id", None)[-len(of_members) :]
            _columns.set_column(world, "temperature", of_members, newest)
        ids: NDArray[np.int64] = clumps_of(world).id[-len(clumps) :].copy()
    return ids
