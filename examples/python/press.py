"""Presses a bed of soft spheres with a lid, which a controller steers until it carries a given force. Units are SI."""

import numpy as np

import prill

WANTED_FORCE = 20.0
TOP_SPEED = 0.1
SIDE, HEIGHT = 0.03, 0.04

world = prill.World(
    {
        "solver": "force",
        "gravity": [0, 0, -9.81],
        "domain": {
            "min": [0, 0, 0],
            "max": [SIDE, SIDE, HEIGHT],
            "boundary": ["periodic", "periodic", ["wall", "none"]],
        },
        "materials": {"beads": {"density": 1200, "young": 5e6, "restitution": 0.3, "friction": 0.3}},
        "walls": [{"name": "lid", "plane": {"point": [0, 0, HEIGHT], "normal": [0, 0, -1]}}],
        "spheres": [
            {"fill": {"min": [0, 0, 0], "max": [SIDE, SIDE, HEIGHT]}, "fraction": 0.5, "radius": [0.0018, 0.0022]}
        ],
    }
)


def steer(world: prill.World) -> None:
    """A proportional controller: the lid slows as the force nears its target, and backs off beyond it."""
    shortfall = 1 - world.walls["lid"].force[2] / WANTED_FORCE
    world.update({"walls.lid.velocity": [0, 0, -TOP_SPEED * np.clip(shortfall, -1, 1)]})


world.run(time=0.25, every=2e-4, callback=steer)

print(f"force on the lid: {world.walls['lid'].force[2]:.3f}")
print(f"force on the floor: {-world.walls['zmin'].force[2]:.3f}")
print(f"weight of the bed: {9.81 * world.mass.sum():.3f}")
