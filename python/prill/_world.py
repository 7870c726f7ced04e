"""A world of spheres."""

import json
import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from ctypes import byref, c_double, pointer
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prill import _bonds, _clumps, _columns, _picture, _readings, _structs
from prill._arrays import Floats, count_of, ids_of, number_of
from prill._devices import Backend, choice_of
from prill._errors import Error, InputError, warn
from prill._handle import Handle, interruptibly
from prill._meeting import drop_meeters
from prill._native import function, listed, text_of
from prill._record import Record
from prill._run import Run
from prill._stepping import Pace, Progress
from prill._text import PathLike, anchored, as_yaml, encoded, settings_of, text_array

MOST_STEPS = 2**53


def _source_of(scene: PathLike | Mapping[str, Any]) -> dict[str, bytes]:
    """As fields of a prill_load_def."""
    if isinstance(scene, Mapping):
        return {"text": encoded(as_yaml(scene, indent=1), "the scene")}
    if isinstance(scene, str) and ("\n" in scene or scene.startswith("{")):
        return {"text": encoded(scene, "the scene")}
    path = encoded(scene, "a scene that is not a dictionary")
    checkpoint = os.path.join(path, b"checkpoint.h5")
    return {"path": checkpoint if os.path.isfile(checkpoint) else path}


def _means_stop(verdict: object) -> bool:
    return verdict is False or verdict is np.False_


class World:
    """Spheres and walls, which can be stepped, read and changed.

    Each column of the spheres is an attribute. Reading one gives a read-only copy, in order of id, and assigning to one
    changes all the spheres. A change that is refused changes nothing. Worlds are independent, and threads may step
    several at once.

    Args:
        scene: A scene's file or text, the name of a built-in one, a dictionary of its keys, a particle file, a
            checkpoint, or a run's folder to go on from.
        set: Changes to the scene, by the paths of `--set`, such as `{"materials.grain.friction": 0.3}`.
        backend: "opencl", "reference", or "auto" for OpenCL where there is a device.
        device: An index into `prill.devices()`, or part of a name.
    """

    __slots__ = ("__weakref__", "_choice", "_handle", "_name", "_pace", "_plan", "_warned")

    id: NDArray[np.int64]
    position: Floats
    velocity: Floats
    spin: Floats
    acceleration: Floats
    radius: Floats
    mass: Floats
    material: NDArray[np.int64]
    fixed: NDArray[np.bool_]
    external_force: Floats
    external_torque: Floats
    temperature: Floats
    clump: NDArray[np.int64]

    def __init__(
        self,
        scene: PathLike | Mapping[str, Any],
        *,
        set: Mapping[str, object] | None = None,
        backend: Backend = "auto",
        device: int | str | None = None,
    ) -> None:
        source, settings = _source_of(scene), text_array(settings_of({} if set is None else set))
        choice = _structs.WorldDef(dimensions=3, **choice_of(backend, device))
        load = _structs.LoadDef(settings=settings, setting_count=len(settings), world=pointer(choice), **source)
        drop_meeters()
        handle, plan = Handle("world"), _structs.RunDef()
        interruptibly(partial(function("world_load"), byref(load), byref(handle.pointer), byref(plan)))
        self._handle, self._plan, self._pace = handle, plan, Pace()
        self._name = text_of(source.get("path", b""))
        self._choice = [f"--backend={backend}"] * (backend != "auto") + [f"--device={device}"] * (device is not None)
        self._warned: list[str] = []
        self._warn()

    def step(self, steps: int = 1, *, progress: bool | None = None) -> None:
        """Takes so many steps. Ctrl-C stops it between two of them, and leaves the world fit to go on.

        A bar shows the progress of a long call in a terminal or a notebook; `progress` turns that on or off.
        """
        if type(steps) is not int or not 0 <= steps <= MOST_STEPS:
            steps = count_of(steps, "steps", MOST_STEPS)
        if self._pace.is_brief(steps):
            self._pace.take_batch(steps, self._take_steps)
        else:
            with closing(Progress(steps, progress)) as bar:
                self._pace.take(steps, self._take_steps, bar)
        self._warn()

    def run(
        self,
        *,
        time: float | None = None,
        steps: int | None = None,
        out: PathLike | None = None,
        every: float | None = None,
        callback: "Callable[[World], object] | None" = None,
        force: bool = False,
        progress: bool | None = None,
    ) -> None:
        """Steps to an end, as `prill run` does. After Ctrl-C or an error in the callback, `out` has a checkpoint.

        Args:
            time: The end, counted from the world's beginning. With neither this nor `steps`, it is the scene's,
                or that of its stages.
            steps: Likewise.
            out: A folder for frames, statistics and checkpoints. A later run of the same world adds to it.
            every: The time between frames, and between calls of `callback`. By default the scene's `output.every`,
                or that of the last run with `out`.
            callback: It is given the world after each such interval and at the end, and may change it. Returning False
                ends the run.
            force: Replaces another run that is in the folder.
            progress: As for `step`.
        """
        definition = self._run_definition(time, steps, out, every, force)
        if callback is not None and not callable(callback):
            raise InputError("callback must be a function that takes the world")
        if every is not None and callback is None and out is None:
            raise InputError("every has no effect without out or callback")
        self._start()
        run = Run(self._handle)
        try:
            last = interruptibly(partial(run.begin, definition))
            if out is not None:
                self._plan.every = definition.every  # as the folder's checkpoint remembers it
            if time is None and steps is None and not run.steps_to_frame():
                warn("the run has reached its end; time or steps can set a later one")
            is_complete = self._follow(run, last, callback, progress)
        finally:
            interruptibly(run.end)
        if out is not None and is_complete:
            Path(os.fsdecode(definition.folder), "summary.json").write_text(json.dumps(self.stats, indent=2) + "\n")
        self._warn(of_changes=True)

    @property
    def time(self) -> float:
        """The simulated time so far."""
        return float(self._handle.call("world_time"))

    @property
    def dt(self) -> float:
        """The time step. Reading it starts the world, which fixes a `dt: auto`."""
        return self._start()

    @property
    def stats(self) -> Record:
        """The fields of `prill run --json`, such as `kinetic_energy` and `state_hash`. It copies the whole state."""
        self._start()
        return _readings.stats_of(self._handle)

    @property
    def walls(self) -> Record:
        """Each wall by its name: `force`, `torque` and `power` over the last step; where its `pivot` is, its `turn`,
        `velocity` and `spin`; and its `work` and `wear` so far."""
        return _readings.walls_of(self._handle)

    @property
    def probes(self) -> Record:
        """Each probe by its name: a box's or a cylinder's `count`, `fraction`, `velocity` and `stress`, a plane's
        `crossed`, a heap's `degrees`, or the `lacey` index of mixing."""
        self._start()
        return _readings.probes_of(self._handle)

    @property
    def domain(self) -> Record:
        """Of a domain that deforms or is tilted: `min`, `max`, `tilt` and `fraction`, and its `rate`, `strain` and
        `stress` in the order xx, yy, zz, xy, xz, yz."""
        self._start()
        return _readings.domain_of(self._handle)

    @property
    def stages(self) -> Record:
        """Each stage by its name: its `duration`, the `step` and `time` of its end or None, and whether its condition
        `is_met`."""
        return _readings.stages_of(self._handle)

    @property
    def materials(self) -> list[str]:
        """The materials' names, which the column `material` indexes."""
        return _columns.material_names(self._handle)

    @property
    def templates(self) -> Record:
        """Each template of clumps by its name: its `spheres` as rows of x, y, z and radius, its `centre` of mass,
        `volume` and principal `moments` at a density of 1, and the `coverage` of its mesh or None."""
        return _clumps.templates_of(self._handle)

    @property
    def clumps(self) -> Record:
        """Arrays with a row for each clump, in order of `id`: the `first_id` of its members, its `template` by its
        place in `templates`, and all that `add_clumps` takes but the temperature."""
        return _clumps.clumps_of(self._handle)

    def contacts(self, *, forces: bool = False) -> np.recarray[Any, Any]:
        """The pairs of spheres that touch: their ids `first` and `second`, and `overlap`.

        With `forces`, also `normal` and the `force` on the first, and under the impulse solver the pairs that carried
        a load in the last step but have parted.
        """
        self._start()
        if forces:
            return _readings.records_of(self._handle, "world_contact_forces", _structs.ContactForce)
        return _readings.records_of(self._handle, "world_contacts", _structs.Contact)

    def bonds(self) -> np.recarray[Any, Any]:
        """The bonds: their ids `first` and `second`, `radius` and `length`, and `state`, which is 0 while intact, 1
        once broken by tension and 2 by shear. A broken one has the time `broken_at`. An intact one has the `force` and
        `moment` on the first, `tensile_stress`, `shear_stress` and `energy`."""
        self._start()
        return _readings.records_of(self._handle, "world_bonds", _structs.Bond)

    def add_bonds(self, **keys: object) -> None:
        """Bonds the spheres that are near enough, now or at the time `at`. The keywords are those of an entry of a
        scene's `bonds`, and `young` must be given. A `dt` that has been chosen does not change."""
        _bonds.add_bonds(self._handle, keys)
        self._pace.forget()
        self._warn()

    def wall_contacts(self) -> np.recarray[Any, Any]:
        """Where spheres touch walls: the sphere's `id`, the `wall` by its place in `walls`, `overlap`, `point` and
        `normal`, and the `force` on the sphere with its parts `normal_force` and `tangential_force`."""
        self._start()
        return _readings.records_of(self._handle, "world_wall_contacts", _structs.WallContact)

    def sum_triangle_loads(self) -> None:
        """Has the loads on the walls' triangles summed from now on. It changes no result."""
        self._handle.call("world_sum_triangle_loads")

    def triangle_loads(self, wall: str) -> np.recarray[Any, Any]:
        """What each triangle of a mesh has taken so far, in its file's order: `impulse`, `normal_impulse`,
        `shear_impulse` and the volume of its `wear`. The wall must wear, or its loads must be being summed."""
        return _readings.triangle_loads_of(self._handle, wall)

    def grid(self, name: str) -> Record:
        """A grid probe's cells as they are now: `fraction`, `velocity`, `granular_temperature` and `stress`, as arrays
        whose first three axes are x, y and z."""
        self._start()
        return _readings.grid_of(self._handle, name)

    def get(self, column: str, *, ids: ArrayLike | None = None) -> NDArray[Any]:
        """A column of all the spheres, or of those with these ids. Only that much is copied from the device."""
        return _columns.get_column(self._handle, column, ids)

    def set(self, column: str, values: ArrayLike, *, ids: ArrayLike | None = None) -> None:
        """Sets a column of all the spheres, or of those with these ids. One row alone is given to them all."""
        _columns.set_column(self._handle, column, values, ids)

    def add(self, *, position: ArrayLike, radius: ArrayLike, **columns: ArrayLike) -> NDArray[np.int64]:
        """Adds spheres, overlapping or not, and returns their ids.

        The other columns are `velocity`, `spin`, `acceleration`, `mass`, `material`, `fixed`, `temperature` and `id`.
        Each has a row for every position, or one for all.
        """
        self._pace.forget()
        return _columns.add_spheres(self._handle, {"position": position, "radius": radius, **columns})

    def add_template(
        self,
        name: str,
        *,
        spheres: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        count: int | None = None,
        mass: float | None = None,
        inertia: ArrayLike | None = None,
    ) -> None:
        """Adds a shape for clumps, as an entry of a scene's `clumps` does.

        Args:
            name: By which `add_clumps` takes it.
            spheres: Rows of x, y, z and radius.
            triangles: A closed mesh, of the shape (n, 3, 3), which gives the volume and the inertia.
            count: In place of `spheres`, how many to fit inside the mesh.
            mass: By default from the material's density.
            inertia: xx, yy and zz, and optionally xy, xz and yz, about the centre of mass. It needs a mass.
        """
        given = {"spheres": spheres, "triangles": triangles, "count": count, "mass": mass, "inertia": inertia}
        _clumps.add_template(self._handle, name, given)
        self._warn()

    def add_clumps(self, template: str, *, position: ArrayLike, **columns: ArrayLike) -> NDArray[np.int64]:
        """Adds clumps with their centres of mass at these positions, and returns their ids in the column `clump`.

        The other columns are `orientation`, `size`, `velocity`, `spin`, `acceleration`, `mass`, `material`, `fixed` and
        `temperature`. Each has a row for every position, or one for all.
        """
        self._pace.forget()
        return _clumps.add_clumps(self._handle, template, {"position": position, **columns})

    def remove(self, ids: ArrayLike) -> None:
        """Takes out the spheres with these ids, and with a member its whole clump."""
        checked = ids_of(ids)
        self._handle.call("world_remove_spheres", checked.ctypes.data, len(checked))

    def update(self, changes: Mapping[str, object]) -> None:
        """Changes gravity, materials, pairs, walls, emitters, the domain's strain or `frozen`, by the scene's keys.

        For example, `{"gravity": [0, 0, -1], "walls.gate.velocity": [1, 0, 0]}`.
        """
        settings = text_array(settings_of(changes))
        self._handle.call("world_update", settings, len(settings))
        self._warn()

    def save(self, path: PathLike, *, format: str | None = None) -> None:
        """Writes a checkpoint if the name ends in .h5, and else a particle file, by its extension or `format`."""
        name = encoded(path, "a path")
        if format is None and name.lower().endswith(b".h5"):
            interruptibly(partial(self._handle.call, "world_write_checkpoint", name))
        else:
            chosen = None if format is None else encoded(format, "format")
            interruptibly(partial(self._handle.call, "world_write_particles", name, chosen))
        self._warn()

    def picture(self, size: tuple[int, int] = (800, 600), **view: object) -> _picture.Picture:
        """Draws the world, as `prill view` does. The keywords are those of a scene's `view`, such as `colour`."""
        options = [*_picture.view_options(size, view), *self._choice]
        with TemporaryDirectory(prefix="prill-") as folder:
            self.save(Path(folder, "world.h5"))
            return _picture.draw(Path(folder, "world.h5"), options)

    def close(self) -> None:
        """Frees the world's memory and its device now. Dropping the last reference to it does so too."""
        self._handle.close()

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __len__(self) -> int:
        return _columns.count_spheres(self._handle)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        try:
            state = f"{len(self):,} spheres at time {self.time:g}"
        except Error:
            state = "closed" if self._handle.is_closed else "failed"
        return f"<prill.World{f' {self._name!r}' if self._name else ''}: {state}>"

    def __reduce__(self) -> str:
        raise TypeError("a world cannot be copied or pickled; save a checkpoint, and make a world of that")

    def __dir__(self) -> Iterator[str]:
        yield from super().__dir__()
        yield from _columns.widths()

    def __getattr__(self, name: str) -> Any:
        if name not in _columns.widths():
            raise AttributeError(f"a world has no {name!r}, and {_columns.unknown_column(name)}")
        return self.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(World, name):
            super().__setattr__(name, value)
        elif name in _columns.widths():
            self.set(name, value)
        else:
            raise AttributeError(_columns.unknown_column(name))

    def _take_steps(self, steps: int) -> int:
        self._handle.call("world_step", steps)
        return steps

    def _start(self) -> float:
        dt = c_double()
        start = partial(self._handle.call, "world_start", byref(dt))
        if self.time:
            start()
        else:
            interruptibly(start)  # it may compile
        self._warn()
        return dt.value

    def _run_definition(
        self, time: float | None, steps: int | None, out: PathLike | None, every: float | None, force: bool
    ) -> _structs.RunDef:
        definition = _structs.RunDef.from_buffer_copy(self._plan)
        if time is not None and steps is not None:
            raise InputError("give steps or time, not both")
        if time is not None or steps is not None:
            definition.time = 0 if time is None else number_of(time, "time")
            if not 0 <= definition.time < math.inf:
                raise InputError(f"a run's end must be finite, and zero or more, not {time!r}")
            definition.steps = 0 if steps is None else count_of(steps, "steps")
            if not definition.time and not definition.steps and self.stages:
                raise InputError("a run of a world with stages cannot end at step 0")
        elif not definition.time and not definition.steps and not self.stages:
            raise InputError("the run has no end; give time or steps, here or in the scene")
        if every is not None:
            definition.every = number_of(every, "every")
            if not definition.every > 0:
                raise InputError(f"every must be a positive time, not {every!r}")
        if force and out is None:
            raise InputError("force goes with out")
        definition.folder, definition.force = None if out is None else anchored(out, "out"), bool(force)
        return definition

    def _follow(self, run: Run, last: int, callback: "Callable[[World], object] | None", progress: bool | None) -> bool:
        """Returns whether the run has reached its end."""
        dt = self._start()
        left = last - round(self.time / dt)

        def take_steps(steps: int) -> int:
            began = self.time
            run.step(steps)
            return round((self.time - began) / dt)

        with closing(Progress(left, progress)) as bar:
            steps = left if callback is None else run.steps_to_frame()
            while steps:
                self._pace.take(steps, take_steps, bar)
                self._warn()
                steps = run.steps_to_frame()
                if callback is not None and _means_stop(callback(self)):
                    return not steps
        return True

    def _warn(self, of_changes: bool = False) -> None:
        """Passes on new warnings. Those that give the worst of the run change, and are repeated only `of_changes`."""
        first = 0 if of_changes else len(self._warned)
        if self._handle.call("world_warning", first) is None:
            return
        with self._handle.lock:
            now = [*self._warned[:first], *listed(partial(self._handle.call, "world_warning"), first)]
            fresh = [text for index, text in enumerate(now) if self._warned[index : index + 1] != [text]]
            self._warned = now
        for text in fresh:
            warn(text)
