"""Simulates millions of spheres, on a GPU or a CPU, with NumPy arrays in and out.

>>> import prill
>>> world = prill.World("gas", set={"spheres.0.count": 1000})
>>> world.step(100)
>>> world.position.shape
(1000, 3)
"""

from importlib.metadata import version as _version

from prill._devices import devices
from prill._errors import DivergedError, Error, InputError, PrillWarning, SystemFailure
from prill._files import Frame, Recording, read
from prill._meeting import Meetings, meet, meet_crowd
from prill._picture import Picture
from prill._record import Record
from prill._world import World

__all__ = [
    "DivergedError",
    "Error",
    "Frame",
    "InputError",
    "Meetings",
    "Picture",
    "PrillWarning",
    "Record",
    "Recording",
    "SystemFailure",
    "World",
    "devices",
    "meet",
    "meet_crowd",
    "read",
]


def __getattr__(name: str) -> str:
    if name == "__version__":
        return _version("prill")
    raise AttributeError(f"module 'prill' has no attribute {name!r}")
