"""Pictures of a world. The program draws them, which keeps OpenGL and its drivers out of the interpreter."""

import struct
import subprocess
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from prill._arrays import count_of
from prill._command import command_line
from prill._errors import InputError, error_for, warn
from prill._text import as_yaml, settings_of

WARNING = "prill: warning: "
SHORT_FORMS = {"camera": "degrees", "cut": "normal"}  # what each means by a plain list


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """Pixels as an array of (height, width, 3) bytes, red first and from the top row down. A notebook shows it."""

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.dtype != np.uint8 or not self.size:
            return None
        height, width, _ = self.shape
        rows = np.pad(np.asarray(self).reshape(height, -1), ((0, 0), (1, 0)))  # each begins with its filter: none
        chunks = [
            b"IHDR" + struct.pack(">IIBBxxx", width, height, 8, 2),
            b"IDAT" + zlib.compress(rows.tobytes()),
            b"IEND",
        ]
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
        )

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from a picture is a plain array or number."""
        return array.view(np.ndarray)[()] if array.ndim == 0 else array.view(np.ndarray)


def view_options(size: tuple[int, int], view: Mapping[str, object]) -> list[str]:
    if np.shape(size) != (2,):
        raise InputError(f"size must be a width and a height, not {size!r}")
    options = ["--size=" + "x".join(str(count_of(side, "a side of a picture")) for side in size)]
    for key, value in view.items():
        if key == "colour" and "range" not in view:  # the option also drops the range that suited the scene's colour
            options.append(f"--colour={value}")
        elif key in SHORT_FORMS:
            whole = value if isinstance(value, Mapping) else {SHORT_FORMS[key]: value}
            options.append(f"--{key}={as_yaml(whole)}")
        else:
            options += [f"--set={setting}" for setting in settings_of({f"view.{key}": value})]
    return options


def draw(checkpoint: Path, options: list[str]) -> Picture:
    file = checkpoint.with_suffix(".ppm")
    arguments, environment = command_line("view", str(checkpoint), f"--screenshot={file}", *options)
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True, errors="replace")
    lines = done.stderr.splitlines()
    if done.returncode:
        reasons = [line.removeprefix("prill: ") for line in lines if not line.startswith(WARNING)]
        raise error_for(done.returncode, "\n".join(reasons) or f"prill view ended with {done.returncode}")
    for line in lines:
        if line.startswith(WARNING):
            warn(line.removeprefix(WARNING))
    content = file.read_bytes()
    width, height = map(int, content[:32].split()[1:3])
    pixels = np.frombuffer(content[-3 * width * height :], np.uint8)
    return pixels.reshape(height, width, 3).copy().view(Picture)
