"""A run to an end, with its folder and the steps at which it is watched."""

import math
from contextlib import suppress
from ctypes import byref, c_uint64

from prill import _structs
from prill._errors import Error
from prill._handle import Handle, Owned, interruptibly
from prill._native import function

TIME_ROUNDING = 1e-12  # as the library's, so that a callback comes at the steps that have frames


def step_at(time: float, dt: float) -> int:
    return math.ceil(time / dt * (1 - TIME_ROUNDING))


def next_due(step: int, interval: float, dt: float) -> float:
    """The first step after this one that is the first at or past a multiple of the interval."""
    if interval <= dt:
        return step + 1
    if interval / dt > 2**53:
        return math.inf
    multiple = math.floor(step * dt / interval)
    while step_at(multiple * interval, dt) <= step:
        multiple += 1
    return step_at(multiple * interval, dt)


class Run:
    """A prill_run. It keeps its world alive, and is ended even if an interrupt cuts `end` short."""

    def __init__(self, world: Handle, definition: _structs.RunDef) -> None:
        self._world, world_pointer, lock, end = world, world.pointer, world.lock, function("run_end")

        def end_quietly(address: int, keeping: Owned = world_pointer) -> None:
            with lock, suppress(Error):
                end(address)

        self._pointer = pointer = Owned(end_quietly)
        last = c_uint64()
        interruptibly(lambda: world.call("run_begin", byref(definition), byref(pointer), byref(last)))
        self.last_step = last.value

    def step(self, steps: int) -> None:
        with self._world.lock:
            if self._world.pointer and self._pointer:
                function("run_step")(self._pointer, steps)

    def end(self) -> None:
        with self._world.lock:
            address, self._pointer.value = self._pointer.value, None
            function("run_end")(address)
