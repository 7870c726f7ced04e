#!/usr/bin/env python3
"""Measures what heat adds to a step of each solver, and what a frozen bed costs.

`bed` and `pile` are timed with a hot floor and without heat. Whole runs are too noisy, so both worlds are kept open,
and after a warm-up they take turns at a few steps. The figure is the median of the turns' ratios.
"""

import argparse
import functools
import statistics

from python_cost import seconds_of  # which also finds this checkout's package

import prill

WARM_UP = 6  # turns
FLOOR = {"plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}
COLD: dict[str, object] = {"domain.boundary.2": "none", "walls": [FLOOR]}

# A grain takes its neighbours' temperature in about 10^5 steps, as one of steel does.
HOT: dict[str, object] = COLD | {
    "walls": [FLOOR | {"temperature": 400}],
    "spheres.0.temperature": 300,
    "materials.grain.conductivity": 1,
    "materials.grain.heat_capacity": 100,
}
SCENES: dict[str, tuple[str, int, dict[str, object]]] = {
    "force": ("bed", 128, HOT),
    "impulse": ("pile", 16, HOT | {"materials.grain.young": 1e8}),
}


def compare(solver: str, rounds: int) -> None:
    source, steps, settings = SCENES[solver]
    worlds = prill.World(source, set=COLD), prill.World(source, set=settings)
    for world in worlds:
        world.step(WARM_UP * steps)
    turns = [[seconds_of(functools.partial(world.step, steps), 1) for world in worlds] for _ in range(rounds)]
    ratio = statistics.median(hot / cold for cold, hot in turns)
    before, after = (world.stats.device_bytes / len(world) for world in worlds)
    print(
        f"{source}: heat adds {100 * (ratio - 1):.0f}% to a step, and {after - before:.0f} bytes to a sphere's "
        f"{before:.0f}; the floor gives {worlds[1].walls.wall1.heat_flow:.4g} per unit time",
        flush=True,
    )
    frozen_steps = 1000 * steps
    worlds[1].update({"frozen": True})
    seconds = seconds_of(functools.partial(worlds[1].step, frozen_steps), 1)
    moving = statistics.median(cold for cold, _ in turns) / steps
    print(f"{source}: the first {frozen_steps} frozen steps cost as much as {seconds / moving:.0f} others", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=SCENES, action="append", help="repeatable")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    for solver in options.only or SCENES:
        compare(solver, options.rounds)


if __name__ == "__main__":
    main()
