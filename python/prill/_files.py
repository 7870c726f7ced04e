"""Reading particle files, and runs' folders."""

import csv
import os
from collections.abc import Iterator, Sequence
from ctypes import byref, c_char_p, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prill import _structs
from prill._arrays import as_column, copied, number_of
from prill._errors import InputError, warn
from prill._handle import Handle, Owned
from prill._native import function, text_of
from prill._record import Record
from prill._text import PathLike, anchored, encoded


class Frame:
    """The spheres of a file at one moment, in order of id. Each column is an attribute.

    Attributes:
        columns: All of them, by name: `id`, `position`, `velocity`, `spin`, `acceleration`, `radius`, `mass`,
            `material`, `fixed`, and any optional ones. A mass that the file does not give is NaN.
        materials: The file's names or numbers for its kinds of sphere, which the column `material` indexes.
        box: The two corners of its box, or None.
        tilt: The box's xy, xz and yz, as LAMMPS has them.
        step: This and `time` are 0 if the file does not say.
    """

    def __init__(
        self,
        columns: Record,
        materials: list[str],
        box: NDArray[Any] | None,
        step: int,
        time: float,
        tilt: ArrayLike = (0, 0, 0),
    ) -> None:
        self.columns, self.materials, self.box, self.step, self.time = columns, materials, box, step, time
        self.tilt = np.array(tilt, float)

    def __getattr__(self, name: str) -> Any:
        return Record.__getattr__(vars(self).get("columns", Record()), name)  # there are none while it is unpickled

    def __dir__(self) -> Iterator[str]:
        yield from super().__dir__()
        yield from self.columns

    def __len__(self) -> int:
        return len(self.columns["id"])

    def __repr__(self) -> str:
        return f"<prill.Frame: {len(self):,} spheres at time {self.time:g}>"


def _further_columns(particles: Owned, count: int) -> Iterator[tuple[str, NDArray[Any]]]:
    name, width, address = c_char_p(), c_size_t(), c_void_p()
    index = 0
    while function("particles_column")(particles, index, byref(name), byref(width), byref(address)):
        values = copied(address.value, count * width.value, c_double)
        yield text_of(name.value or b""), values.reshape(count, width.value) if width.value > 1 else values
        index += 1


def _frame_of(particles: Owned) -> Frame:
    found = _structs.Particles.from_address(particles.value or 0)
    spheres = copied(found.spheres, found.count, _structs.Sphere)
    spheres["mass"][spheres["mass"] == 0] = np.nan
    columns = {name: spheres[name] for name in spheres.dtype.names or ()} | dict(
        _further_columns(particles, found.count)
    )
    box = np.array([found.box.min, found.box.max])
    for message in found.warnings[: found.warning_count]:
        warn(text_of(message))
    return Frame(
        Record({name: as_column(name, values) for name, values in columns.items()}),
        [text_of(name) for name in found.types[: found.type_count]],
        box if box.any() else None,
        found.step,
        found.time,
        found.tilt[:],
    )


def _read_stats(path: Path) -> Record:
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = list(csv.reader(file)) or [[]]
    table = np.empty((len(rows), len(names)))
    for index, row in enumerate(rows):
        try:
            table[index] = [float(cell) for cell, _ in zip(row, names, strict=True)]
        except ValueError:
            raise InputError(f"{path}:{index + 2}: expected {len(names)} numbers, as prill wrote them") from None
    return Record({name: table[:, k].astype(int if name == "step" else float) for k, name in enumerate(names)})


class Recording(Sequence[Frame]):
    """The frames of a file or of a run's folder, which are read as they are asked for. `prill.read` makes one."""

    def __init__(self, path: PathLike, definition: _structs.ParticlesDef) -> None:
        self._path = Path(os.fsdecode(path))
        self._stats = (self._path / "stats.csv").absolute()
        self._handle, count = Handle("recording"), c_size_t()
        function("recording_open")(byref(definition), byref(self._handle.pointer), byref(count))
        self._count = count.value

    @property
    def stats(self) -> Record:
        """The columns of a run's stats.csv, by name. `pandas.DataFrame` takes them as they are."""
        if not self._stats.is_file():
            raise InputError(f"{self._path} is not a run's folder, so it has no statistics")
        return _read_stats(self._stats)

    def close(self) -> None:
        """Closes the file now. Frames that have been read stay as they are."""
        self._handle.close()

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self[k] for k in range(self._count)[index]]
        if not -self._count <= index < self._count:
            raise IndexError(f"there is no frame {index}; {self._path} has {self._count}")
        particles = Owned(function("particles_destroy"))
        self._handle.call("recording_read", range(self._count)[index], byref(particles))
        return _frame_of(particles)

    def __repr__(self) -> str:
        return f"<prill.Recording {str(self._path)!r}: {self._count:,} frame{'s' * (self._count != 1)}>"


def read(path: PathLike, *, format: str | None = None, radius: float | None = None) -> Recording:
    """Opens a particle file in any format that prill knows, a checkpoint, a .pvd index or a run's folder.

    Index the result for a frame, as in `prill.read("final.csv")[0].position`, or loop over it.

    Args:
        format: Such as "csv" or "dump", where the extension and the first lines do not tell.
        radius: For a file that has none.
    """
    definition = _structs.ParticlesDef(
        path=anchored(path, "a path"),
        format=None if format is None else encoded(format, "format"),
        frame=-1,
        radius=0 if radius is None else number_of(radius, "radius"),
    )
    return Recording(path, definition)
