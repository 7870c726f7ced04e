"""Adding bonds to a world that exists."""

import math
from collections.abc import Mapping
from ctypes import byref
from typing import Any

import numpy as np

from prill import _columns, _structs
from prill._arrays import number_of
from prill._errors import InputError
from prill._handle import Handle

ANY_MATERIAL = 0xFFFFFFFF

# As prill_default_bond_def has them.
NUMBERS = {
    "young": math.nan,
    "gap": 0.0,
    "poisson": 0.25,
    "radius_ratio": 1.0,
    "damping_ratio": 0.0,
    "tensile_strength": math.inf,
    "shear_strength": math.inf,
    "at": 0.0,
}


def _materials_of(world: Handle, between: object) -> tuple[int, int]:
    if between is None:
        return ANY_MATERIAL, ANY_MATERIAL
    names = _columns.material_names(world)
    if not isinstance(between, (list, tuple)) or len(between) != 2 or not all(name in names for name in between):
        raise InputError(f"between must be two of the materials {', '.join(names)}, not {between!r}")
    return names.index(between[0]), names.index(between[1])


def add_bonds(world: Handle, keys: Mapping[str, Any]) -> None:
    known = [*NUMBERS, "between", "contacts"]
    for key in keys:
        if key not in known:
            raise InputError(f"bonds have no key {key!r}; there are: {', '.join(known)}")
    contacts = keys.get("contacts", False)
    if not isinstance(contacts, (bool, np.bool_)):
        raise InputError(f"contacts must be True or False, not {contacts!r}")
    numbers = {key: number_of(keys[key], key) if key in keys else usual for key, usual in NUMBERS.items()}
    definition = _structs.BondDef(between=_materials_of(world, keys.get("between")), contacts=bool(contacts), **numbers)
    world.call("world_add_bonds", byref(definition))
