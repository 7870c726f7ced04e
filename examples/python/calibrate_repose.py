"""Finds the rolling friction that gives a measured angle of repose, by the ledge test.

A slab of grains stands on a rough floor with one side open, and drains until its slope holds. Units are SI.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.stats import linregress

import prill

DIAMETER = 0.005
LENGTH, DEPTH, HEIGHT = DIAMETER * np.array([22, 3.5, 26])
GRAINS = {"radius": [0.4 * DIAMETER, 0.6 * DIAMETER], "material": "gravel"}

SCENE = {
    "gravity": [0, 0, -9.81],
    "domain": {
        "min": [0, 0, 0],
        "max": [LENGTH, DEPTH, HEIGHT],
        "boundary": [["wall", "open"], "periodic", ["wall", "none"]],
    },
    "materials": {"gravel": {"density": 2650, "restitution": 0.2, "friction": 0.6}},
    "walls": [{"name": "gate", "plane": {"point": [LENGTH, 0, 0], "normal": [-1, 0, 0]}, "until": 0.2}],
    "spheres": [
        {"fill": {"min": [0, 0, 0], "max": [LENGTH, DEPTH, 1.5 * DIAMETER]}, "fraction": 0.3, "fixed": True, **GRAINS},
        {"fill": {"min": [0, 0, 1.5 * DIAMETER], "max": [LENGTH, DEPTH, HEIGHT]}, "fraction": 0.45, **GRAINS},
    ],
}


def angle_of_repose(rolling_friction: float) -> float:
    """In degrees: the slope of the grains' mass along the floor, which is less noisy than that of their top."""
    with prill.World(SCENE, set={"materials.gravel.rolling_friction": rolling_friction}) as world:
        world.run(time=1.5)
        x, z = world.position[:, 0], world.position[:, 2]
    # The centre of mass of a wedge lies a third of the way along each of its two sides.
    above_floor = z > 1.5 * DIAMETER
    return float(np.degrees(np.arctan2(np.mean(z[above_floor] - 1.5 * DIAMETER), np.mean(x[above_floor]))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("degrees", type=float, nargs="?", default=30, help="the measured angle; by default 30")
    wanted = parser.parse_args().degrees

    # One small heap's angle is good to about a degree, so a fit through several does better than a search for a root.
    trials = [0.02, 0.1, 0.2, 0.3]
    with ThreadPoolExecutor() as pool:
        angles = list(pool.map(angle_of_repose, trials))
    for rolling_friction, angle in zip(trials, angles, strict=True):
        print(f"rolling friction {rolling_friction:.3f} gives {angle:.1f} degrees")
    if not min(angles) <= wanted <= max(angles):
        parser.error("that angle is beyond these trials; change the sliding friction too")
    line = linregress(trials, angles)
    calibrated = max((wanted - line.intercept) / line.slope, 0)
    print(f"calibrated: rolling friction {calibrated:.3f}, which gives {angle_of_repose(calibrated):.1f} degrees")


if __name__ == "__main__":
    main()
