"""What an installed Python package must do. scripts/fresh-debian runs it, in a system that it has prepared.

installed.py reference            with no driver, the reference runs and the warning says what to install
installed.py opencl PLATFORM...   just these drivers are there, and each runs a scene alike from Python and the command
installed.py no-picture           with no OpenGL, a picture's failure says what to install
installed.py picture              OpenGL draws a ball
"""

import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np

import prill

COMMAND = Path(sys.executable).with_name("prill")
SMALL_GAS = {"spheres.0.count": 500, "domain.max": [10, 10, 10], "spheres.0.fill.max": [10, 10, 10]}


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True)


def printed(*arguments):
    done = command(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def run_both_ways(backend, **choice):
    world = prill.World("gas", set=SMALL_GAS, **choice)
    energy = world.stats.kinetic_energy
    world.step(20)
    options = [f"--set={key}={value}" for key, value in SMALL_GAS.items()]
    stats = printed("run", "gas", "--steps=20", *options, *(f"--{key}={value}" for key, value in choice.items()))
    assert stats["backend"] == world.stats.backend == backend
    assert stats["state_hash"] == world.stats.state_hash
    assert stats["collisions"] > 0
    np.testing.assert_allclose(world.stats.kinetic_energy, energy, rtol=1e-4)  # the gas is elastic
    print(f"{backend} on {stats['device']}: {stats['state_hash']}")


def reference():
    assert prill.devices() == []
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        run_both_ways("reference")
    assert any("prill[cpu]" in str(warning.message) for warning in warned), warned


def opencl(*platforms):
    before = dict(os.environ)
    found = prill.devices()
    assert dict(os.environ) == before
    assert [device.name for device in found] == [device["name"] for device in printed("devices")["devices"]]
    assert len(found) == len(platforms), found
    for platform in platforms:
        (index,) = (device.index for device in found if platform in device.platform)
        run_both_ways("opencl", device=index)


def no_picture():
    done = command("view", "gas", "--set=spheres.0.count=10", "--backend=reference", "--screenshot=gas.png")
    assert done.returncode == 3, done
    assert "install your GPU's driver, or libegl-mesa0" in done.stderr, done.stderr


def picture():
    world = prill.World({"dt": 0.01, "spheres": [{"position": [0, 0, 0], "radius": 1}]}, backend="reference")
    pixels = world.picture(size=(64, 48)).astype(int)
    assert pixels.shape == (48, 64, 3)
    assert np.abs(pixels[24, 32] - pixels[0, 32]).max() > 20, "the ball does not stand out from the sky"


assert prill.__version__ in command("--version").stdout
checks = {"reference": reference, "opencl": opencl, "no-picture": no_picture, "picture": picture}
checks[sys.argv[1]](*sys.argv[2:])
