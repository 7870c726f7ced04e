"""A fluid and a force of one's own, from Python. The C tests have the physics."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import prill

BALL = {"spheres": [{"position": [0, 0, 0], "radius": 0.5, "mass": 2}], "dt": 0.01}


def test_an_update_puts_a_world_in_a_fluid_and_a_checkpoint_keeps_it():
    world = prill.World(BALL, backend="reference")
    with pytest.raises(prill.InputError, match="a fluid needs a viscosity"):
        world.update({"fluid.density": 1})
    world.update({"fluid": {"density": 1, "viscosity": 2 / (3 * np.pi), "drag": "stokes", "velocity": [4, 0, 0]}})
    world.step(50)
    world.save("half.h5")
    resumed = prill.World("half.h5", backend="reference")
    resumed.step(50)
    assert_allclose(resumed.velocity, [[4 * (1 - np.exp(-1)), 0, 0]], rtol=1e-12)


def test_a_force_comes_from_its_file():
    Path("thrust.cl").write_text(
        "float3 force(const prill_body sphere, const float time) { return (float3)(growth * time, 0, 0); }"
    )
    forces = [{"source": "thrust.cl", "on": ["iron"], "parameters": {"growth": 8}}]
    world = prill.World(BALL | {"materials": {"iron": {}}, "forces": forces})
    world.step(100)
    assert_allclose(world.velocity, [[8 / 2 / 2, 0, 0]], rtol=1e-5)
