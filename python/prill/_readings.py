"""What a world reports, as records."""

import math
from ctypes import byref, c_size_t, c_uint32, c_void_p
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prill import _structs
from prill._arrays import as_column, copied, copied_pairs
from prill._devices import BACKENDS
from prill._errors import InputError
from prill._handle import Handle
from prill._native import listed, text_of
from prill._record import Record

SOLVERS = ("impulse", "force")  # as prill_solver has them

# The members of prill_stats that `prill run --json` gives as they are.
PLAIN_STATS = (
    "spheres",
    "clumps",
    "removed",
    "removed_mass",
    "emitted",
    "steps",
    "time",
    "dt",
    "seconds",
    "sphere_steps_per_second",
    "kinetic_energy",
    "rotational_energy",
    "contacts",
    "bonds",
    "broken_bonds",
    "max_overlap",
    "mean_overlap",
    "worst_overlap",
    "energy_made",
    "collisions",
    "device_bytes",
)


def _vector(numbers: Any) -> NDArray[Any]:
    return as_column("vector", np.array(numbers))


def _record_of(struct: Any) -> Record:
    """Of a struct that has only numbers and arrays of them."""
    values = {name: getattr(struct, name) for name, _ in struct._fields_ if name != "size"}
    return Record({name: value if np.isscalar(value) else _vector(value) for name, value in values.items()})


def _index_of(name: str, kind: str, names: list[str]) -> int:
    if name not in names:
        raise InputError(f"there is no {kind} {name!r}; there are: {', '.join(names) or 'none'}")
    return names.index(name)


def walls_of(world: Handle) -> Record:
    walls = Record()
    state = _structs.WallState()
    with world.lock, world.pointer:
        index = 0
        while world.call("world_wall", index, byref(state)):
            motion = {name: _vector(getattr(state.motion, name)) for name in ("pivot", "velocity", "spin")}
            vectors = {name: _vector(getattr(state, name)) for name in ("force", "torque", "turn")}
            numbers = {name: getattr(state, name) for name in ("power", "work", "wear", "heat_flow", "heat")}
            temperature = None if math.isnan(state.temperature) else state.temperature
            walls[text_of(state.name)] = Record(vectors | motion | numbers, temperature=temperature)
            index += 1
    return walls


def stages_of(world: Handle) -> Record:
    stages = Record()
    state = _structs.StageState()
    with world.lock, world.pointer:
        while world.call("world_stage", len(stages), byref(state)):
            end = {name: getattr(state, name) if state.has_ended else None for name in ("step", "time")}
            stages[text_of(state.name)] = Record(duration=state.duration, is_met=state.is_met, **end)
    return stages


def _heat_of(mean_temperature: float, walls: Record) -> dict[str, Any]:
    if math.isnan(mean_temperature):
        return {}
    heated = {name: wall for name, wall in walls.items() if wall.temperature is not None}
    return {
        "mean_temperature": mean_temperature,
        "wall_heat_flows": {name: wall.heat_flow for name, wall in heated.items()},
        "wall_heat": {name: wall.heat for name, wall in heated.items()},
    }


def stats_of(world: Handle) -> Record:
    found = _structs.Stats()
    with world.lock, world.pointer:
        world.call("world_stats", byref(found))
        device, walls, stages = text_of(found.device), walls_of(world), stages_of(world)
    ends = [Record(name=name, step=stage.step, time=stage.time) for name, stage in stages.items() if stage.step]
    return Record(
        {name: getattr(found, name) for name in PLAIN_STATS},
        solver=SOLVERS[found.solver],
        backend=BACKENDS[found.backend],
        device=device,
        momentum=list(found.momentum),
        pressure=None if math.isnan(found.pressure) else found.pressure,
        wall_forces={name: wall.force.tolist() for name, wall in walls.items()},
        wall_torques={name: wall.torque.tolist() for name, wall in walls.items()},
        state_hash=f"{found.state_hash:016x}",
        **_heat_of(found.mean_temperature, walls),
        **({"stages": ends} if stages else {}),
    )


def probes_of(world: Handle) -> Record:
    probes = Record()
    with world.lock, world.pointer:
        for index, name in enumerate(listed(partial(world.call, "world_probe_name"))):
            reading = _structs.ProbeReading()
            world.call("world_read_probe", index, byref(reading))
            probes[name] = _record_of(reading)
    return probes


def grid_of(world: Handle, name: str) -> Record:
    address, counts = c_void_p(), (c_uint32 * 3)()
    with world.lock, world.pointer:
        index = _index_of(name, "probe", list(listed(partial(world.call, "world_probe_name"))))
        world.call("world_read_grid", index, byref(address), counts)
        cells = copied(address.value, math.prod(counts), _structs.GridCell).reshape(counts[:], order="F")
    return Record({field: _vector(cells[field]) for field in cells.dtype.names or ()})


def domain_of(world: Handle) -> Record:
    state = _structs.DomainState()
    world.call("world_read_domain", byref(state))
    return _record_of(state)


def records_of(world: Handle, function: str, kind: Any, *arguments: object) -> np.recarray[Any, Any]:
    """From a C function that gives an array of that struct."""
    address, count = c_void_p(), c_size_t()
    with world.lock, world.pointer:
        world.call(function, *arguments, byref(address), byref(count))
        return copied_pairs(address.value, count.value, kind)


def triangle_loads_of(world: Handle, wall: str) -> np.recarray[Any, Any]:
    index = _index_of(wall, "wall", list(walls_of(world)))
    return records_of(world, "world_triangle_loads", _structs.TriangleLoad, index)
