"""Clumps, from Python."""

import itertools
import math

import numpy as np
import pytest

import prill

DIMER = [[0, 0, -0.5, 1], [0, 0, 0.5, 1]]
DIMER_VOLUME = 9 * math.pi / 4  # two unit spheres, less a lens of 5 pi / 12
SCENE = {"solver": "force", "dt": 1e-3, "materials": {"grain": {"density": 2, "young": 1e6}}, "spheres": []}
ONTO_X = [math.sqrt(0.5), 0, math.sqrt(0.5), 0]  # a quarter turn about y


@pytest.fixture
def world():
    made = prill.World(SCENE, backend="reference")
    made.add_template("pill", spheres=DIMER)
    return made


def test_a_template_is_read_back(world):
    pill = world.templates.pill
    assert pill.spheres.tolist() == DIMER
    assert pill.volume == pytest.approx(DIMER_VOLUME, rel=1e-4)
    assert pill.centre == pytest.approx([0, 0, 0], abs=1e-6)
    assert pill.coverage is None


def test_a_template_is_fitted_to_triangles(world):
    octahedron = [np.diag(signs) for signs in itertools.product((1, -1), repeat=3)]
    world.add_template("gem", triangles=octahedron, count=7)
    gem = world.templates["gem"]
    assert gem.volume == pytest.approx(4 / 3)
    assert gem.moments == pytest.approx([4 / 15] * 3)  # m a^2 / 5, with a from the centre to a corner
    assert len(gem.spheres) == 7
    assert 0.5 < gem.coverage < 1  # the inscribed sphere alone covers 0.60


def test_clumps_are_added_stepped_read_and_removed(world):
    world.add(position=[0, 20, 0], radius=1)
    ids = world.add_clumps("pill", position=[[0, 0, 0], [9, 0, 0]], size=[1, 2], orientation=ONTO_X, velocity=[0, 0, 3])
    assert ids.tolist() == [1, 2]
    assert world.clump.tolist() == [0, 1, 1, 2, 2]
    assert world.clump.dtype == np.int64
    assert world.position[1:, 0] == pytest.approx([-0.5, 0.5, 8, 10], abs=1e-5)
    world.step(100)
    clumps = world.clumps
    assert clumps.first_id.tolist() == [2, 4]
    assert clumps.template.tolist() == [0, 0]
    assert clumps.size.tolist() == [1, 2]
    assert clumps.mass == pytest.approx([2 * DIMER_VOLUME, 16 * DIMER_VOLUME], rel=1e-4)
    assert clumps.position == pytest.approx(np.array([[0, 0, 0.3], [9, 0, 0.3]]))
    assert clumps.orientation[1] == pytest.approx(ONTO_X)
    world.remove(2)
    assert world.stats.clumps == 1
    world.save("left.csv")
    assert prill.read("left.csv")[0].clump.tolist() == [0, 2, 2]


def test_each_member_takes_its_clumps_temperature(world):
    world.add_clumps("pill", position=[[0, 0, 0], [9, 0, 0]], temperature=[300, 400])
    assert world.temperature.tolist() == [300, 300, 400, 400]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"orientation": [0, 0, 0, 0]}, "zero quaternion"),
        ({"size": 0}, "size must be positive"),
        ({"mass": 0}, "mass must be positive"),
        ({"radius": 1}, "a clump has no radius"),
        ({"material": "steel"}, "no material"),
        ({"spin": [0, math.nan, 0]}, "finite"),
    ],
)
def test_a_bad_clump_is_refused_and_adds_nothing(world, columns, message):
    with pytest.raises(prill.InputError, match=message):
        world.add_clumps("pill", position=[0, 0, 0], **columns)
    assert len(world) == 0


def test_what_has_no_meaning_is_refused(world):
    with pytest.raises(prill.InputError, match="there are: pill"):
        world.add_clumps("rock", position=[0, 0, 0])
    with pytest.raises(prill.InputError, match="rows must have"):
        world.add_template("flat", spheres=[[0, 0, 1]])
    with pytest.raises(prill.InputError, match="count"):
        world.add_template("both", spheres=DIMER, count=3)
    world.add_clumps("pill", position=[0, 0, 0])
    with pytest.raises(prill.InputError, match="cannot be set"):
        world.clump = 0
    with pytest.raises(prill.InputError, match="add_clumps"):
        world.add(position=[9, 0, 0], radius=1, clump=1)
