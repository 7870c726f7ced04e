"""OpenCL devices, and choosing among them."""

import os
import signal
from ctypes import byref
from typing import Literal

from prill import _structs
from prill._errors import InputError, SystemFailure
from prill._handle import interruptibly
from prill._native import function, text_of
from prill._record import Record
from prill._text import encoded

Backend = Literal["auto", "opencl", "reference"]
BACKENDS = ("auto", "opencl", "reference")  # as prill_backend has them

_process_with_drivers: int | None = None


def _open_drivers() -> None:
    """A driver's threads inherit this signal mask, and so does PoCL's linker. PoCL aborts if Ctrl-C kills that."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        function("device_count")()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def claim_drivers() -> None:
    """Call it before anything that may open OpenCL. A driver's threads do not survive a fork, and it would hang."""
    global _process_with_drivers
    if _process_with_drivers not in (None, os.getpid()):
        raise SystemFailure(
            "this process was forked from one that had used OpenCL, which does not survive that; use threads, or "
            'multiprocessing.get_context("spawn")'
        )
    if _process_with_drivers is None:
        interruptibly(_open_drivers)
    _process_with_drivers = os.getpid()


def choice_of(backend: Backend, device: int | str | None) -> dict[str, object]:
    """The two as fields of a C definition."""
    if backend not in BACKENDS:
        raise InputError(f"backend must be auto, opencl or reference, not {backend!r}")
    if backend == "reference" and device is not None:
        raise InputError("the reference back end uses no device")
    if backend != "reference":
        claim_drivers()
    return {"backend": BACKENDS.index(backend), "device": None if device is None else encoded(str(device), "device")}


def devices() -> list[Record]:
    """The OpenCL devices that prill can use. A device's index, or part of its name, chooses it.

    Each has `index`, `name`, `platform`, `driver`, `kind`, `compute_units`, `lanes`, `memory_bytes` and `is_default`.
    """
    claim_drivers()
    found = []
    for index in range(function("device_count")()):
        info = _structs.DeviceInfo()
        function("device_describe")(index, byref(info))
        values = {name: getattr(info, name) for name, *_ in info._fields_[1:]}
        found.append(Record(index=index, **{k: text_of(v) if isinstance(v, bytes) else v for k, v in values.items()}))
    return found
