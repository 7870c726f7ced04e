"""Walls that move or wear, a domain that deforms, and the further probes. The reference serves, since the C tests
compare the back ends."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import prill

HOOKE = {"solver": "force", "contact": {"law": "hooke", "stiffness": 1e4}, "dt": 1e-3}
FLOOR = {"name": "floor", "plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}


def world_of(scene, **more):
    return prill.World(scene | more, backend="reference")


def ball(*position, **more):
    return {"position": position, "radius": 0.5, "mass": 2} | more


def test_a_domain_is_strained_by_an_update_and_reports_its_shape():
    box = {"min": [0, 0, 0], "max": [10, 10, 10], "boundary": "periodic"}
    world = world_of(HOOKE, domain=box, spheres=[ball(5, 5, 5)])
    with pytest.raises(prill.InputError, match="neither deformed nor tilted"):
        _ = world.domain
    world.update({"domain.deform": {"yy": {"rate": -0.5}, "xz": {"rate": 0.2}}})
    world.run(time=1)
    domain = world.domain
    straight = (0.5 * 128 * world.dt) ** 2 / 8  # the most by which an edge leaves the exponential within a stretch
    assert_allclose(domain.max, [10, 10 * np.exp(-0.5), 10], rtol=straight)
    assert_allclose(domain.tilt, [0, 2, 0], atol=1e-9)
    assert_allclose([domain.rate, domain.strain], [[0, -0.5, 0, 0, 0.2, 0]] * 2, atol=1e-9)
    assert domain.fraction == pytest.approx(np.pi / 6 / domain.max.prod())
    assert_allclose(domain.stress, 0, atol=1e-6)
    world.save("sheared.data")
    assert_allclose(prill.read("sheared.data")[0].tilt, [0, 2, 0], atol=1e-9)


def test_a_wall_with_mass_reports_where_its_force_has_taken_it():
    lid = FLOOR | {"mass": 4, "free": ["z"], "force": [0, 0, -2]}
    world = world_of(HOOKE, walls=[lid], spheres=[ball(0, 0, 5)])
    world.run(time=1)
    assert_allclose([world.walls.floor.pivot, world.walls.floor.velocity], [[0, 0, -0.25], [0, 0, -0.5]], atol=1e-3)


def test_a_belt_reports_its_power_and_the_triangle_that_wears():
    """Friction is half of the weight of 2, so the slip is 10 - 7 t / 4. Archard's law takes the load times the slip."""
    Path("belt.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3\nf 1 3 4\n")
    belt = {"name": "belt", "mesh": "belt.obj", "surface_velocity": [10, 0, 0], "wear": {"archard": 1e-3}}
    world = world_of({"dt": 0.01, "gravity": [0, 0, -1]}, walls=[belt], spheres=[ball(-4, 4, 0.5)])
    world.sum_triangle_loads()
    world.run(time=1)
    state, loads = world.walls.belt, world.triangle_loads("belt")
    assert (state.power, state.work) == pytest.approx((10, 10), rel=0.02)
    assert_allclose(loads.impulse, [[0, 0, 0], [-1, 0, -2]], rtol=0.02, atol=1e-9)
    assert_allclose([loads.normal_impulse, loads.shear_impulse], [[0, 2], [0, 1]], rtol=0.02)
    assert_allclose(loads.wear, [0, state.wear])
    assert state.wear == pytest.approx(1e-3 * 2 * (10 - 1.75 / 2), rel=0.02)
    with pytest.raises(prill.InputError, match="no wall 'blet'; there are: belt"):
        world.triangle_loads("blet")


def test_wall_contacts_name_their_sphere_and_wall():
    side = {"name": "side", "plane": {"point": [9, 0, 0], "normal": [-1, 0, 0]}}
    world = world_of(HOOKE, walls=[FLOOR, side], spheres=[ball(0, 0, 5), ball(1, 2, 0.499), ball(8.502, 0, 3)])
    with pytest.warns(prill.PrillWarning, match="starts inside"):
        found = world.wall_contacts()
    assert found.id.tolist() == [2, 3]
    assert [list(world.walls)[index] for index in found.wall] == ["floor", "side"]
    assert_allclose(found.point, [[1, 2, 0], [9, 0, 3]], atol=1e-9)
    assert_allclose(found.force, [[0, 0, 10], [-20, 0, 0]], atol=1e-6)
    assert_allclose(found.force, found.normal * found.normal_force[:, None] + found.tangential_force)


def test_a_grids_axes_are_x_y_and_z():
    grid = {"name": "field", "grid": {"min": [0, 0, 0], "max": [8, 12, 16], "cells": [2, 3, 4]}}
    pair = [ball(5, 1, 9, velocity=[1, 0, 3]), ball(7, 3, 11, velocity=[1, 0, -3])]
    world = world_of(HOOKE, probes=[grid], spheres=pair)
    field = world.grid("field")
    assert (field.fraction.shape, field.velocity.shape, field.stress.shape) == ((2, 3, 4), (2, 3, 4, 3), (2, 3, 4, 6))
    assert np.argwhere(field.fraction).tolist() == [[1, 0, 2]]
    assert field.fraction[1, 0, 2] == pytest.approx(2 * np.pi / 6 / 64)
    assert_allclose(field.velocity[1, 0, 2], [1, 0, 0])
    assert field.granular_temperature[1, 0, 2] == pytest.approx(9 / 3)
    assert_allclose(field.stress[1, 0, 2], [0, 0, 4 * 9 / 64, 0, 0, 0], atol=1e-12)
    with pytest.raises(prill.InputError, match="no probe 'feld'; there are: field"):
        world.grid("feld")


def test_a_heap_of_two_layers_has_its_slope_and_no_mixing():
    x, y, z = np.mgrid[-30:31, -30:31, 0:16].reshape(3, -1)
    inside = z < (30 - np.hypot(x, y)) * np.tan(np.radians(25))
    probes = [
        {"name": "heap", "heap": {"point": [0, 0, -0.5]}},
        {"name": "mix", "mixing": {"between": ["red", "blue"], "cell": 4}},
    ]
    world = world_of({"dt": 0.01, "materials": {"red": {}, "blue": {}}, "spheres": [], "probes": probes})
    world.add(position=np.c_[x, y, z][inside], radius=0.45, material=np.where(z[inside] < 4, "red", "blue"))
    assert world.probes.heap.degrees == pytest.approx(25, abs=1)
    assert world.probes.mix.lacey == pytest.approx(0, abs=0.05)
