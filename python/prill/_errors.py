"""The library's statuses as exceptions, and its warnings as Python's."""

import sys
import warnings
from types import FrameType

from prill._drivers import ADVICE


class Error(Exception):
    """The base of all that prill raises for reasons of its own."""


class InputError(Error, ValueError):
    """A scene, a file or an argument is wrong. Nothing has been changed."""


class SystemFailure(Error, RuntimeError):
    """The device, the memory or the disk has failed, or something that prill needs is not installed."""


class DivergedError(Error, ArithmeticError):
    """The simulation has blown up. The world repeats this error from then on."""


class PrillWarning(UserWarning):
    """Something in a scene has no effect, or a run could not keep a promise."""


def error_for(status: int, message: str) -> Error:
    """`status` is a prill_status, or the program's exit code."""
    return {2: InputError, 4: DivergedError}.get(status, SystemFailure)(message)


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    if message.startswith("running on the much slower CPU reference"):
        message = f"{message.rstrip('.')}. {ADVICE}"
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == "prill":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, PrillWarning, stacklevel=level)
