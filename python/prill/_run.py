"""A run to an end, with its folder and the steps at which it is watched."""

import math
from contextlib import suppress
from ctypes import byref, c_uint64

from prill import _structs
from prill._errors import Error
from prill._handle import Handle, Owned
from prill._native import function

TIME_ROUNDING = 1e-12  # as the library's, so that a callback comes at the steps that have frames


def step_at(time: float, dt: float) -> int:
    return math.ceil(time / dt * (1 - TIME_ROUNDING))


def _round_interval(steps: float) -> float:
    fewest = max(steps / 100, 1)
    power = 10.0 ** math.floor(math.log10(fewest))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= fewest)


def usual_interval(first: int, last: int, dt: float) -> float:
    """As the library's: 1, 2 or 5 times a power of ten steps, so that the run between these steps has at most 100."""
    return dt * _round_interval(last - first + first % _round_interval(last - first))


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
    """A prill_run. It keeps its world alive. Call `end` even if `begin` is interrupted."""

    def __init__(self, world: Handle) -> None:
        lock, end = world.lock, function("run_end")

        def end_quietly(address: int, keeping: Owned = world.pointer) -> None:
            with lock, suppress(Error):
                end(address)

        self._world = world
        self._pointer = Owned(end_quietly)  # for when an interrupt keeps `end` from being called
        self._has_ended = False

    def begin(self, definition: _structs.RunDef) -> int:
        """Returns the last step."""
        last = c_uint64()
        with self._world.lock:
            if not self._has_ended:
                self._world.call("run_begin", byref(definition), byref(self._pointer), byref(last))
        return last.value

    def step(self, steps: int) -> None:
        with self._world.lock, self._world.pointer:
            if not self._has_ended:
                function("run_step")(self._pointer, steps)

    def end(self) -> None:
        with self._world.lock:
            address, self._pointer.value, self._has_ended = self._pointer.value, None, True
            function("run_end")(address)
