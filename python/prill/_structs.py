"""The structs of the public C headers, in their order. A struct that starts with `size` may lack its newest fields."""

from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_ssize_t,
    c_uint32,
    c_uint64,
    c_void_p,
    sizeof,
)
from typing import Any

Vec3 = c_double * 3
Tensor = c_double * 6  # xx, yy, zz, xy, xz, yz


def fields(*groups: tuple[str, Any]) -> list[tuple[str, Any]]:
    """Each group is some names with spaces between them, and their type."""
    return [(name, kind) for names, kind in groups for name in names.split()]


class Sized(Structure):
    def __init__(self, **values: object) -> None:
        super().__init__(size=sizeof(self), **values)


SIZE = ("size", c_size_t)


class Error(Structure):
    _fields_ = fields(("message", c_char * 2048))


class DeviceInfo(Sized):
    _fields_ = fields(
        SIZE,
        ("name platform", c_char * 256),
        ("driver", c_char * 128),
        ("kind", c_char_p),
        ("compute_units lanes", c_uint32),
        ("memory_bytes", c_uint64),
        ("is_default", c_bool),
    )


class Domain(Structure):
    _fields_ = fields(("min max", Vec3), ("boundary", c_int * 2 * 3), ("material", c_uint32))


class WorldDef(Sized):
    _fields_ = fields(
        SIZE,
        ("backend", c_int),
        ("device", c_char_p),
        ("dimensions", c_uint32),
        ("dt", c_double),
        ("seed", c_uint64),
        ("gravity", Vec3),
        ("domain", Domain),
        ("solver law", c_int),
        ("sums_wall_impulses", c_bool),
        ("opencl_queue", c_void_p),
        ("lanes max_buckets", c_uint32),
        ("all_pairs", c_bool),
        ("tilt", Vec3),
        ("cohesion", c_int),
    )


class Sphere(Structure):
    _fields_ = fields(
        ("position velocity spin acceleration", Vec3),
        ("radius mass", c_double),
        ("id material", c_uint32),
        ("fixed", c_bool),
    )


class TemplateDef(Sized):
    _fields_ = fields(
        SIZE,
        ("name", c_char_p),
        ("members", c_void_p),
        ("member_count", c_size_t),
        ("triangles", c_void_p),
        ("triangle_count", c_size_t),
        ("mass", c_double),
        ("inertia", Tensor),
    )


class Member(Structure):
    _fields_ = fields(("centre", Vec3), ("radius", c_double))


class Template(Sized):
    _fields_ = fields(
        SIZE,
        ("name", c_char_p),
        ("members", c_void_p),
        ("member_count", c_size_t),
        ("centre", Vec3),
        ("volume", c_double),
        ("moments", Vec3),
        ("coverage", c_double),
    )


class Clump(Structure):
    _fields_ = fields(
        ("id first_id shape material", c_uint32),
        ("fixed", c_bool),
        ("size mass", c_double),
        ("position velocity acceleration spin", Vec3),
        ("orientation", c_double * 4),
    )


class WallMotion(Structure):
    _fields_ = fields(("pivot velocity spin amplitude", Vec3), ("hertz", c_double))


class WallState(Sized):
    _fields_ = fields(
        SIZE,
        ("name", c_char_p),
        ("motion", WallMotion),
        ("force torque impulse angular_impulse turn", Vec3),
        ("power work wear temperature heat_flow heat", c_double),
    )


class TriangleLoad(Structure):
    _fields_ = fields(("impulse", Vec3), ("normal_impulse shear_impulse wear", c_double))


class Stats(Sized):
    _fields_ = fields(
        SIZE,
        ("spheres steps", c_uint64),
        ("time dt", c_double),
        ("emitted removed", c_uint64),
        ("removed_mass", c_double),
        ("backend", c_int),
        ("substeps", c_uint32),
        ("device", c_char_p),
        ("seconds sphere_steps_per_second kinetic_energy rotational_energy potential_energy", c_double),
        ("momentum", Vec3),
        ("contacts", c_uint64),
        ("max_overlap mean_overlap", c_double),
        ("collisions", c_uint64),
        ("pressure", c_double),
        ("device_bytes state_hash pair_tests", c_uint64),
        ("solver", c_int),
        ("worst_overlap energy_made mean_temperature", c_double),
        ("bonds broken_bonds", c_uint64),
        ("clumps", c_uint64),
    )


class Contact(Structure):
    _fields_ = fields(("first second", c_uint32), ("overlap", c_double))


class ContactForce(Structure):
    _fields_ = fields(("first second", c_uint32), ("overlap", c_double), ("normal force", Vec3))


class BondDef(Sized):
    _fields_ = fields(
        SIZE,
        ("between", c_uint32 * 2),
        ("gap young poisson radius_ratio damping_ratio tensile_strength shear_strength at", c_double),
        ("contacts", c_bool),
    )


class Bond(Structure):
    _fields_ = fields(
        ("first second", c_uint32),
        ("state", c_int),
        ("broken_at radius length", c_double),
        ("force moment", Vec3),
        ("tensile_stress shear_stress energy", c_double),
    )


class WallContact(Structure):
    _fields_ = fields(
        ("id wall", c_uint32),
        ("overlap", c_double),
        ("point normal force", Vec3),
        ("normal_force", c_double),
        ("tangential_force", Vec3),
    )


class ProbeReading(Sized):
    _fields_ = fields(
        SIZE,
        ("count", c_uint64),
        ("fraction", c_double),
        ("velocity", Vec3),
        ("stress", Tensor),
        ("crossed lacey degrees", c_double),
    )


class GridCell(Structure):
    _fields_ = fields(
        ("fraction", c_double), ("velocity", Vec3), ("granular_temperature", c_double), ("stress", Tensor)
    )


class DomainState(Sized):
    _fields_ = fields(SIZE, ("min max tilt", Vec3), ("rate strain stress", Tensor), ("fraction", c_double))


class Mover(Structure):
    _fields_ = fields(("position velocity acceleration", Vec3), ("radius", c_double))


class Meeting(Structure):
    _fields_ = fields(("meets", c_bool), ("time closest_time closest_gap", c_double))


class Encounter(Structure):
    _fields_ = fields(("first second", c_uint32), ("time", c_double))


class Strided(Structure):
    _fields_ = fields(("first", c_void_p), ("stride", c_ssize_t))


class MoverColumns(Structure):
    _fields_ = fields(("position velocity acceleration", Strided * 3), ("radius", Strided))


class MeeterDef(Sized):
    _fields_ = fields(SIZE, ("backend", c_int), ("device", c_char_p), ("lanes", c_uint32))


class MeeterStats(Sized):
    _fields_ = fields(
        SIZE, ("backend", c_int), ("device warning", c_char_p), ("pairs host_pairs exact_pairs screen_tests", c_uint64)
    )


class LoadDef(Sized):
    _fields_ = fields(
        SIZE,
        ("path text", c_char_p),
        ("settings", POINTER(c_char_p)),
        ("setting_count", c_size_t),
        ("world", POINTER(WorldDef)),
    )


class RunDef(Sized):
    _fields_ = fields(
        SIZE,
        ("steps", c_uint64),
        ("time", c_double),
        ("folder frames", c_char_p),
        ("every checkpoint_every", c_double),
        ("contacts force", c_bool),
        ("extras", c_uint64),
    )


class StageState(Sized):
    _fields_ = fields(
        SIZE,
        ("name", c_char_p),
        ("duration", c_double),
        ("step", c_uint64),
        ("time", c_double),
        ("has_ended is_met", c_bool),
    )


class ParticlesDef(Sized):
    _fields_ = fields(SIZE, ("path format", c_char_p), ("frame", c_int64), ("radius", c_double))


class Particles(Sized):
    _fields_ = fields(
        SIZE,
        ("spheres", c_void_p),
        ("count", c_size_t),
        ("types", POINTER(c_char_p)),
        ("type_count", c_size_t),
        ("box", Domain),
        ("step", c_uint64),
        ("time", c_double),
        ("warnings", POINTER(c_char_p)),
        ("warning_count", c_size_t),
        ("tilt", Vec3),
    )
