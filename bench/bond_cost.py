#!/usr/bin/env python3
"""Measures what a sphere of a bonded block costs in a step, beside one of `bed`, and in a block ten times the size.

The block is a random packing in a periodic box, with about six bonds to a sphere, which are damped and may break but
do not. Its spheres start with random velocities. The worlds are all kept open, and after a warm-up they take turns at a
few steps. Neither Debian's LAMMPS nor conda-forge's has `bpm/rotational`, so there is no peer.
"""

import argparse
import functools
import math
import statistics

from python_cost import seconds_of  # which also finds this checkout's package

import prill

FRACTION = 0.55
WARM_UP = 2  # turns


def block(spheres: int) -> prill.World:
    box = {"min": [0, 0, 0], "max": [(spheres * math.pi / 6 / FRACTION) ** (1 / 3)] * 3}
    strengths = {"tensile_strength": 2e3, "shear_strength": 2e3}
    return prill.World(
        {
            "solver": "force",
            "dt": 2.5e-4,
            "domain": {**box, "boundary": "periodic"},
            "contact": {"law": "hooke", "stiffness": 2e4, "damping": 50},
            "materials": {"grain": {"density": 6 / math.pi, "friction": 0.5}},
            "spheres": [{"fill": box, "count": spheres, "radius": 0.5, "random_speed": 0.1}],
            "bonds": [{"gap": 0.22, "young": 2.5e4, "damping_ratio": 0.1, **strengths}],
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--spheres", type=int, default=131072, help="in the smaller block; the default is bed's number")
    parser.add_argument("--steps", type=int, default=64, help="in a turn")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    worlds = {"bed": prill.World("bed"), "block": block(options.spheres), "large block": block(10 * options.spheres)}
    for world in worlds.values():
        world.step(WARM_UP * options.steps)
    sizes = {name: len(world) for name, world in worlds.items()}
    costs: dict[str, list[float]] = {name: [] for name in worlds}
    for _ in range(options.rounds):
        for name, world in worlds.items():
            seconds = seconds_of(functools.partial(world.step, options.steps), 1)
            costs[name].append(seconds / (options.steps * sizes[name]))
    for name, world in worlds.items():
        stats = world.stats
        print(
            f"{name}: {sizes[name]} spheres, {stats.bonds} bonds, {stats.broken_bonds} broken; "
            f"{1e9 * statistics.median(costs[name]):.1f} ns for a sphere's step"
        )
    for name, base in (("block", "bed"), ("large block", "block")):
        ratio = statistics.median(own / other for own, other in zip(costs[name], costs[base], strict=True))
        print(f"a sphere of the {name} costs {ratio:.2f} times as much as one of the {base}")


if __name__ == "__main__":
    main()
