#!/usr/bin/env python3
"""What the Python package costs beside the C interface: one step, a loop over columns, and meeting queries."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from alternating import BUILD, Figures, alternate, report
from meet_library import ACCELERATION, MEETING, POSITION, RADIUS, VELOCITY, Meeter, load_library

if not TYPE_CHECKING:  # the package of this checkout, on its build
    os.environ["PRILL_NATIVE"] = str(BUILD)
    sys.path.insert(0, str(BUILD.parent / "python"))

import prill

STEPS_IN_LOOP = 10


def seconds_of(work: Callable[[], object], times: int) -> float:
    began = time.perf_counter()
    for _ in range(times):
        work()
    return time.perf_counter() - began


def time_single_steps(rounds: int) -> None:
    """The library times its own steps, so the rest of the loop's time is Python's."""
    world = prill.World("gas", set={"spheres.0.count": 100})
    world.step(100)

    def measure() -> Figures:
        before, calls = world.stats.seconds, 5000
        whole = seconds_of(world.step, calls)
        inside = world.stats.seconds - before
        return {"inside": 1e6 * inside / calls, "more": 1e6 * (whole - inside) / calls}

    found = alternate({"step(1)": measure}, rounds)["step(1)"]
    print(f"step(1) takes {found['inside']:.1f} µs in C, and {found['more']:.1f} µs more from Python")


def time_columns(rounds: int) -> None:
    plain, driven = prill.World("bed"), prill.World("bed")

    def drive() -> None:
        driven.external_force = -1e-4 * driven.position
        driven.step(STEPS_IN_LOOP)

    def rate_of(work: Callable[[], object]) -> Callable[[], Figures]:
        seconds_of(work, 5)
        return lambda: {"rate": 10 * STEPS_IN_LOOP * len(plain) / seconds_of(work, 10)}

    rivals = {"steps alone": rate_of(lambda: plain.step(STEPS_IN_LOOP)), "the loop": rate_of(drive)}
    report("bed: reading all positions, setting all external forces and taking 10 steps", alternate(rivals, rounds))


def time_meeting(count: int, rounds: int) -> None:
    """prill.meet returns new arrays, whose pages the system must clear. C may do the same, or reuse its own."""
    pairs = np.random.default_rng(1).normal(size=(count, 2, 10))
    pairs[..., POSITION] *= 5
    pairs[..., RADIUS] = 0.5 + np.abs(pairs[..., RADIUS])
    (x1, x2), (v1, v2), (a1, a2), (r1, r2) = (
        [pairs[:, side, part].copy() for side in (0, 1)] for part in (POSITION, VELOCITY, ACCELERATION, RADIUS)
    )
    meeter, meetings = Meeter(load_library(), "opencl"), np.zeros(count, MEETING)

    def rate_of(work: Callable[[], object]) -> Callable[[], Figures]:
        work()
        return lambda: {"rate": 3 * count / seconds_of(work, 3)}

    rivals = {
        "prill.meet": rate_of(lambda: prill.meet(r1=r1, x1=x1, v1=v1, a1=a1, r2=r2, x2=x2, v2=v2, a2=a2)),
        "C": rate_of(lambda: meeter.meet_pairs(pairs, np.empty(count, MEETING))),
        "C, reusing": rate_of(lambda: meeter.meet_pairs(pairs, meetings)),
    }
    report(f"{count} meeting queries", alternate(rivals, rounds), "pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--pairs", type=int, default=2_000_000)
    arguments = parser.parse_args()
    time_single_steps(arguments.rounds)
    time_columns(arguments.rounds)
    time_meeting(arguments.pairs, arguments.rounds)


if __name__ == "__main__":
    main()
