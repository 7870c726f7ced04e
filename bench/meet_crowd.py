#!/usr/bin/env python3
"""Times a crowd query against one a tenth the size, and against one with a sphere a thousand times as fast.

Spheres of diameter 0.8 to 1.2 lie at random in a cube, and each moves about ten diameters on a gentle curve. The fast
one crosses the cube from corner to corner.

Needs NumPy, and a configured build folder.
"""

import argparse
import math
import time
from functools import partial

import numpy as np
from alternating import Figures, alternate
from meet_library import ACCELERATION, BACKENDS, POSITION, RADIUS, VELOCITY, Doubles, Meeter, load_library

UNTIL = 10


def gas(count: int, packing: float) -> Doubles:
    random = np.random.default_rng(1)
    crowd = np.empty((count, 10))
    crowd[:, POSITION] = random.uniform(0, (count * math.pi / 6 / packing) ** (1 / 3), (count, 3))
    crowd[:, VELOCITY] = random.uniform(-1, 1, (count, 3))
    crowd[:, ACCELERATION] = random.uniform(-0.05, 0.05, (count, 3))
    crowd[:, RADIUS] = random.uniform(0.4, 0.6, count)
    return crowd


def with_fast_sphere(crowd: Doubles) -> Doubles:
    changed = crowd.copy()
    changed[0, POSITION] = 0
    changed[0, VELOCITY] = 1000 / math.sqrt(3)
    return changed


def timed(meeter: Meeter, crowd: Doubles) -> Figures:
    start = time.perf_counter()
    meetings = meeter.count_encounters(crowd, UNTIL)
    return {"seconds": time.perf_counter() - start, "meetings": meetings}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--spheres", type=int, default=1_000_000)
    parser.add_argument("--packing", type=float, default=0.05, help="the share of the cube that spheres fill")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--backend", choices=BACKENDS, default="opencl")
    parser.add_argument("--device")
    options = parser.parse_args()
    meeter = Meeter(load_library(), options.backend, options.device)
    whole = gas(options.spheres, options.packing)
    crowds = {"tenth": gas(options.spheres // 10, options.packing), "whole": whole, "one fast": with_fast_sphere(whole)}
    timed(meeter, crowds["tenth"])
    medians = alternate({name: partial(timed, meeter, crowd) for name, crowd in crowds.items()}, options.rounds)
    seconds = {name: median["seconds"] for name, median in medians.items()}
    for name, crowd in crowds.items():
        print(f"{name:9}{len(crowd):9} spheres{medians[name]['meetings']:10.0f} meetings{seconds[name]:8.3f} s")
    print(f"ten times the spheres take {seconds['whole'] / seconds['tenth']:.1f} times as long")
    print(f"with one fast sphere they take {seconds['one fast'] / seconds['whole']:.2f} times as long again")


if __name__ == "__main__":
    main()
