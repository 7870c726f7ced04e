"""Bonds, from Python. The C tests have the physics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import prill

PAIR = {
    "solver": "force",
    "dt": 1e-4,
    "contact": {"law": "hooke", "stiffness": 1000},
    "materials": {"rock": {}},
    "spheres": [{"position": [x, 0, 0], "radius": 0.5, "mass": 1e9} for x in (0, 1)],
}


def test_a_bond_is_added_stretched_saved_and_broken():
    world = prill.World(PAIR, backend="reference")
    world.step(5)
    world.add_bonds(between=("rock", "rock"), young=1000, tensile_strength=20)
    world.set("position", [[1.01, 0, 0]], ids=[2])
    world.save("stretched.h5")
    world = prill.World("stretched.h5", backend="reference")
    bonds = world.bonds()
    assert (bonds.first[0], bonds.second[0], bonds.state[0]) == (1, 2, 0)
    assert_allclose(bonds.force, [[1000 * np.pi / 4 * 0.01, 0, 0]], atol=1e-9)
    assert_allclose(bonds.tensile_stress, [10])
    world.set("position", [[1.03, 0, 0]], ids=[2])
    world.step(5)
    assert (world.stats.bonds, world.stats.broken_bonds, world.bonds().state[0]) == (0, 1, 1)
    assert_allclose(world.bonds().broken_at, [5.5e-4])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "young must be"),
        ({"young": 1, "strength": 1}, "no key 'strength'"),
        ({"young": 1, "between": ("rock", "sand")}, "two of the materials rock"),
        ({"young": 1, "contacts": "no"}, "True or False"),
    ],
)
def test_wrong_bonds_are_refused_and_change_nothing(keys, message):
    world = prill.World(PAIR, backend="reference")
    with pytest.raises(prill.InputError, match=message):
        world.add_bonds(**keys)
    assert len(world.bonds()) == 0
