"""What a world reports, as records."""

import math
from ctypes import byref, c_size_t, c_void_p
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prill import _structs
from prill._arrays import as_column, copied_pairs
from prill._devices import BACKENDS
from prill._handle import Handle
from prill._native import listed, text_of
from prill._record import Record

SOLVERS = ("impulse", "force")  # as prill_solver has them

# The members of prill_stats that `prill run --json` gives as they are.
PLAIN_STATS = (
    "spheres",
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
    "max_overlap",
    "mean_overlap",
    "worst_overlap",
    "energy_made",
    "collisions",
    "device_bytes",
)


def _vector(numbers: Any) -> NDArray[Any]:
    return as_column("vector", np.array(numbers))


def walls_of(world: Handle) -> Record:
    walls = Record()
    state = _structs.WallState()
    with world.lock, world.pointer:
        index = 0
        while world.call("world_wall", index, byref(state)):
            motion = {name: _vector(getattr(state.motion, name)) for name in ("pivot", "velocity", "spin")}
            walls[text_of(state.name)] = Record(force=_vector(state.force), torque=_vector(state.torque), **motion)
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
        **({"stages": ends} if stages else {}),
    )


def probes_of(world: Handle) -> Record:
    probes = Record()
    with world.lock, world.pointer:
        for index, name in enumerate(listed(partial(world.call, "world_probe_name"))):
            reading = _structs.ProbeReading()
            world.call("world_read_probe", index, byref(reading))
            probes[name] = Record(
                count=reading.count,
                fraction=reading.fraction,
                velocity=_vector(reading.velocity),
                stress=_vector(reading.stress),
                crossed=reading.crossed,
            )
    return probes


def contacts_of(world: Handle, with_forces: bool) -> np.recarray[Any, Any]:
    name, kind = (
        ("world_contact_forces", _structs.ContactForce) if with_forces else ("world_contacts", _structs.Contact)
    )
    address, count = c_void_p(), c_size_t()
    with world.lock, world.pointer:
        world.call(name, byref(address), byref(count))
        return copied_pairs(address.value, count.value, kind)
