"""prill's meeting queries on NumPy arrays, through the C interface. A mover is a row of ten doubles."""

import ctypes
import subprocess
import sys
from typing import Any

import numpy as np
from alternating import BUILD
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

POSITION, VELOCITY, ACCELERATION, RADIUS = slice(0, 3), slice(3, 6), slice(6, 9), 9
MEETING = np.dtype([("meets", "?"), ("time", "f8"), ("closest_time", "f8"), ("closest_gap", "f8")], align=True)
BACKENDS = {"opencl": 1, "reference": 2}


class Definition(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("backend", ctypes.c_int),
        ("device", ctypes.c_char_p),
        ("lanes", ctypes.c_uint32),
    )


class Stats(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("backend", ctypes.c_int),
        ("device", ctypes.c_char_p),
        ("warning", ctypes.c_char_p),
        ("pairs", ctypes.c_uint64),
        ("host_pairs", ctypes.c_uint64),
    )


def load_library() -> ctypes.CDLL:
    subprocess.run(["cmake", "--build", str(BUILD), "--target", "prill_shared"], check=True, stdout=sys.stderr)
    return ctypes.CDLL(str(BUILD / "libprill.so"))


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    assert array.flags.c_contiguous
    return ctypes.c_void_p(array.ctypes.data)


class Meeter:
    def __init__(self, library: ctypes.CDLL, backend: str, device: str | None = None) -> None:
        self.library = library
        self.handle = ctypes.c_void_p()
        definition = Definition(ctypes.sizeof(Definition), BACKENDS[backend], device.encode() if device else None)
        self.call(library.prill_meeter_create, ctypes.byref(definition), ctypes.byref(self.handle))

    @staticmethod
    def call(function: Any, *arguments: object) -> None:
        error = ctypes.create_string_buffer(2048)
        if function(*arguments, error):
            sys.exit(error.value.decode())

    def meet_pairs(self, pairs: Doubles, meetings: NDArray[np.void]) -> None:
        count, until = ctypes.c_size_t(len(pairs)), ctypes.c_double(np.inf)
        self.call(self.library.prill_meet_pairs, self.handle, address(pairs), count, until, address(meetings))

    def count_encounters(self, crowd: Doubles, until: float) -> int:
        encounters, count = ctypes.c_void_p(), ctypes.c_size_t()
        question = address(crowd), ctypes.c_size_t(len(crowd)), ctypes.c_double(until)
        self.call(self.library.prill_meet_crowd, self.handle, *question, ctypes.byref(encounters), ctypes.byref(count))
        return count.value

    def stats(self) -> Stats:
        stats = Stats(ctypes.sizeof(Stats))
        self.library.prill_meeter_get_stats(self.handle, ctypes.byref(stats))
        return stats
