"""The C libraries, which are loaded when they are first needed. A call into them releases the GIL."""

import os
from collections.abc import Callable, Iterator
from ctypes import CDLL, byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from prill import _drivers, _structs
from prill._errors import SystemFailure, error_for

FOLDER = Path(os.environ.get("PRILL_NATIVE") or Path(__file__).parent / "native").absolute()

POINTER = c_void_p
STATUS = c_int  # such a function also takes a prill_error, which is left out below

# Each function's result, and then its arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "device_count": (c_size_t,),
    "device_describe": (STATUS, c_size_t, POINTER),
    "column_name": (c_char_p, c_size_t),
    "column_width": (c_size_t, c_char_p),
    "world_load": (STATUS, POINTER, POINTER, POINTER),
    "world_destroy": (None, POINTER),
    "world_start": (STATUS, POINTER, POINTER),
    "world_step": (STATUS, POINTER, c_uint64),
    "world_time": (c_double, POINTER),
    "world_count": (STATUS, POINTER, POINTER),
    "world_get_column": (STATUS, POINTER, c_char_p, POINTER, c_size_t, POINTER),
    "world_set_column": (STATUS, POINTER, c_char_p, POINTER, c_size_t, POINTER),
    "world_add_spheres": (STATUS, POINTER, POINTER, c_size_t),
    "world_remove_spheres": (STATUS, POINTER, POINTER, c_size_t),
    "world_add_template": (STATUS, POINTER, POINTER, POINTER),
    "world_template": (c_bool, POINTER, c_uint32, POINTER),
    "world_add_clumps": (STATUS, POINTER, POINTER, c_size_t),
    "world_clumps": (STATUS, POINTER, POINTER, POINTER),
    "world_update": (STATUS, POINTER, POINTER, c_size_t),
    "world_material_name": (c_char_p, POINTER, c_uint32),
    "world_wall": (c_bool, POINTER, c_size_t, POINTER),
    "world_sum_triangle_loads": (STATUS, POINTER),
    "world_triangle_loads": (STATUS, POINTER, c_size_t, POINTER, POINTER),
    "world_stage": (c_bool, POINTER, c_size_t, POINTER),
    "world_warning": (c_char_p, POINTER, c_size_t),
    "world_stats": (STATUS, POINTER, POINTER),
    "world_contacts": (STATUS, POINTER, POINTER, POINTER),
    "world_contact_forces": (STATUS, POINTER, POINTER, POINTER),
    "world_add_bonds": (STATUS, POINTER, POINTER),
    "world_bonds": (STATUS, POINTER, POINTER, POINTER),
    "world_wall_contacts": (STATUS, POINTER, POINTER, POINTER),
    "world_read_domain": (STATUS, POINTER, POINTER),
    "world_read_grid": (STATUS, POINTER, c_size_t, POINTER, POINTER),
    "world_probe_name": (c_char_p, POINTER, c_size_t),
    "world_read_probe": (STATUS, POINTER, c_size_t, POINTER),
    "world_write_checkpoint": (STATUS, POINTER, c_char_p),
    "world_write_particles": (STATUS, POINTER, c_char_p, c_char_p),
    "run_begin": (STATUS, POINTER, POINTER, POINTER, POINTER),
    "run_step": (STATUS, POINTER, c_uint64),
    "run_steps_to_frame": (c_uint64, POINTER),
    "run_end": (STATUS, POINTER),
    "recording_open": (STATUS, POINTER, POINTER, POINTER),
    "recording_read": (STATUS, POINTER, c_size_t, POINTER),
    "recording_destroy": (None, POINTER),
    "particles_column": (c_bool, POINTER, c_size_t, POINTER, POINTER, POINTER),
    "particles_destroy": (None, POINTER),
    "meeter_create": (STATUS, POINTER, POINTER),
    "meeter_destroy": (None, POINTER),
    "meeter_get_stats": (c_bool, POINTER, POINTER),
    "meet_columns": (STATUS, POINTER, POINTER, POINTER, _structs.Strided, c_size_t, POINTER),
    "meet_crowd": (STATUS, POINTER, POINTER, c_size_t, c_double, POINTER, POINTER),
}


@cache
def _libraries() -> list[CDLL]:
    _drivers.prepare()
    try:
        return [CDLL(str(FOLDER / name)) for name in ("libprill.so.0", "libprill_io.so.0")]
    except OSError as cause:
        raise SystemFailure(f"cannot load prill's libraries: {cause}") from None


@cache
def function(name: str) -> Callable[..., Any]:
    """The C function prill_NAME. If it returns a status, a failure is raised instead."""
    result, *arguments = SIGNATURES[name]
    engine, io = _libraries()
    native = (engine if hasattr(engine, f"prill_{name}") else io)[f"prill_{name}"]
    native.restype, native.argtypes = result, [*arguments, POINTER] if result is STATUS else arguments
    if result is not STATUS:
        return native

    def checked(*values: object) -> None:
        error = _structs.Error()
        if status := native(*values, byref(error)):
            raise error_for(status, text_of(error.message))

    return checked


def text_of(raw: bytes) -> str:
    return raw.decode(errors="replace")


def listed(name_at: Callable[[int], bytes | None], first: int = 0) -> Iterator[str]:
    """The texts from a function that gives null past the last one."""
    while (raw := name_at(first)) is not None:
        yield text_of(raw)
        first += 1
