"""Heat, from Python."""

import math

import pytest

import prill

# The sphere's m c / H is 2.5.
ON_A_PLATE = {
    "dt": 1e-4,
    "materials": {"grain": {"conductivity": 1, "heat_capacity": 1}, "plate": {"conductivity": "infinite"}},
    "walls": [
        {"name": "plate", "plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}, "material": "plate", "temperature": 400}
    ],
    "spheres": [{"position": [0, 0, 0.99], "radius": 1, "mass": 1, "fixed": True, "temperature": 0}],
}


def test_a_frozen_sphere_takes_its_heat_from_a_wall():
    world = prill.World(ON_A_PLATE, backend="reference")
    world.temperature = 300
    world.update({"frozen": True, "walls.plate.temperature": 500})
    world.step(25000)
    gained = 200 * (1 - math.exp(-1))
    assert world.temperature[0] - 300 == pytest.approx(gained, rel=1e-3)
    assert world.stats.mean_temperature == world.temperature[0]
    assert world.stats.wall_heat == {"plate": pytest.approx(gained, rel=1e-3)}
    assert world.walls.plate.temperature == 500
    assert world.walls.plate.heat_flow == pytest.approx((200 - gained) / 2.5, rel=2e-3)


def test_spheres_are_added_with_their_temperatures_or_not_at_all():
    world = prill.World(ON_A_PLATE, backend="reference")
    world.add(position=[[5, 0, 5], [9, 0, 5]], radius=1, temperature=[310, 320], id=[9, 4])
    with pytest.raises(prill.InputError, match="finite"):
        world.add(position=[0, 9, 5], radius=1, temperature=math.nan)
    assert world.temperature.tolist() == [0, 320, 310]
