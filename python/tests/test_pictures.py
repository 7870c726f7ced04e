"""Pictures as arrays."""

import io

import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_array_equal

import prill

SPHERES = [{"position": [0, 0, 0], "radius": 1}, {"position": [4, 0, 2], "radius": 0.5, "velocity": [1, 0, 0]}]


def test_a_picture_is_the_programs_and_a_notebook_can_show_it(program):
    world = prill.World({"dt": 0.1, "spheres": SPHERES}, backend="reference")
    world.step(3)
    picture = world.picture(size=(320, 200), colour="speed", camera=(30, 20), samples=1)
    world.save("state.h5")
    options = "--size=320x200", "--colour=speed", "--camera=30,20", "--set=view.samples=1", "--backend=reference"
    program("view", "state.h5", "--screenshot=expected.png", *options)
    assert (picture.shape, picture.dtype) == ((200, 320, 3), np.uint8)
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 50
    for png in "expected.png", io.BytesIO(picture._repr_png_()):
        assert_array_equal(np.rint(255 * imread(png))[..., :3], picture)
    assert picture[0]._repr_png_() is None
    assert type(picture.mean()) is np.float64


@pytest.mark.parametrize("choice", [{}, {"backend": "opencl", "device": 0}])
def test_any_choice_of_device_draws_and_a_wrong_key_has_the_programs_message(choice):
    world = prill.World({"dt": 0.1, "spheres": SPHERES}, **choice)
    assert world.picture(size=(64, 48), cut=(0, -1, 0)).shape == (48, 64, 3)
    with pytest.raises(prill.InputError, match='did you mean "colour"'):
        world.picture(color="speed")


def test_a_picture_shows_components_chains_and_the_loads_on_walls():
    scene = {
        "dt": 0.01,
        "gravity": [0, 0, -10],
        "domain": {"min": [-2, -2, 0], "max": [2, 2, 5]},
        "spheres": [{"position": [0, 0, z], "radius": 1} for z in (1, 3)],
        "view": {"wall_colour": "pressure", "text": False, "samples": 1},
    }
    world = prill.World(scene, backend="reference")
    world.step(20)

    def red_pixels(**view):
        picture = world.picture(size=(80, 60), **view).astype(int)
        return np.count_nonzero(picture[..., 0] > picture[..., 2] + 40)

    assert red_pixels(wall_colour="none", colour="vx") == 0
    assert red_pixels(wall_colour="none", colour="vx", chains=True) > 10
    assert red_pixels(colour="vx") > 100
