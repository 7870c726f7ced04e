"""A run to an end, with its folder."""

from contextlib import suppress
from ctypes import byref, c_uint64

from prill import _structs
from prill._errors import Error
from prill._handle import Handle, Owned
from prill._native import function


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
        """Returns the last step, unless a stage's condition ends the run sooner."""
        last = c_uint64()
        with self._world.lock:
            if not self._has_ended:
                self._world.call("run_begin", byref(definition), byref(self._pointer), byref(last))
        return last.value

    def step(self, steps: int) -> None:
        with self._world.lock, self._world.pointer:
            if not self._has_ended:
                function("run_step")(self._pointer, steps)

    def steps_to_frame(self) -> int:
        """Or to the end, if that comes first."""
        with self._world.lock, self._world.pointer:
            return 0 if self._has_ended else int(function("run_steps_to_frame")(self._pointer))

    def end(self) -> None:
        with self._world.lock:
            address, self._pointer.value, self._has_ended = self._pointer.value, None, True
            function("run_end")(address)
