#!/usr/bin/env python3
"""Measures what a wall that yields, wear, and a domain that deforms each add to a step.

Each is timed against the same scene without it. The wall is the floor of `bed` or `pile`, as a plane or as a mesh, and
where it yields a force holds it up. The domains are `gas`, and a soft one that is denser. Whole runs are too noisy, so
the worlds are all kept open, and after a warm-up they take turns at a few steps.
"""

import argparse
import functools
import statistics

from alternating import BUILD
from python_cost import seconds_of  # which also finds this checkout's package

import prill

FLOOR_MESH = BUILD / "bench" / "floor.obj"
PACKING = BUILD / "bench" / "packing.yaml"
WEIGHT = 1.01 * 131072  # of the spheres

WARM_UP = 6  # turns

Scenes = dict[str, dict[str, object]]  # the settings of each; the first is what the others are compared with


def write_files() -> None:
    side = 64
    lines = [f"v {80 * i / side} {80 * j / side} 0" for j in range(side + 1) for i in range(side + 1)]
    corners = [1 + i + j * (side + 1) for j in range(side) for i in range(side)]
    FLOOR_MESH.parent.mkdir(exist_ok=True)
    FLOOR_MESH.write_text("\n".join(lines + [f"f {k} {k + 1} {k + side + 2} {k + side + 1}" for k in corners]) + "\n")
    PACKING.write_text(
        "solver: force\ndt: 5e-4\ncontact: {law: hooke, stiffness: 2e4}\nmaterials: {grain: {density: 1.91}}\n"
        "domain: {min: [0, 0, 0], max: &top [48, 48, 48], boundary: periodic}\n"
        "spheres: [{fill: {min: [0, 0, 0], max: *top}, fraction: 0.55, radius: 0.5, random_speed: 1}]\n"
    )


def floors(shape: dict[str, object]) -> Scenes:
    kinds: Scenes = {
        "a still floor": {},
        "mass": {"mass": WEIGHT, "free": ["z"], "force": [0, 0, 2 * WEIGHT]},
        "a servo": {"servo": {"direction": [0, 0, 1], "force": WEIGHT, "max_speed": 0.1}},
        "wear": {"wear": {"archard": 1e-9, "finnie": 1e-9}},
    }
    return {name: {"domain.boundary.2": "none", "walls": [shape | keys]} for name, keys in kinds.items()}


def cells(stress: float) -> Scenes:
    shear = {"xz": {"rate": 0.001}}
    return {
        "a fixed domain": {},
        "shear": {"domain.deform": shear},
        "shear at a stress": {"domain.deform": {**shear, "zz": {"stress": stress}, "max_rate": 0.001}},
    }


def compare(title: str, source: str, steps: int, scenes: Scenes, rounds: int) -> None:
    worlds = {name: prill.World(source, set=own) for name, own in scenes.items()}
    for world in worlds.values():
        world.step(WARM_UP * steps)
    turns = [[seconds_of(functools.partial(world.step, steps), 1) for world in worlds.values()] for _ in range(rounds)]
    base, *others = worlds
    for index, name in enumerate(others, 1):
        ratio = statistics.median(turn[index] / turn[0] for turn in turns)
        whole = sum(turn[index] for turn in turns) / sum(turn[0] for turn in turns)
        print(
            f"{title}: {name} takes {ratio:.2f} times as long as {base} in the median, {whole:.2f} in all", flush=True
        )


def main() -> None:
    plane: dict[str, object] = {"plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}
    mesh: dict[str, object] = {"mesh": str(FLOOR_MESH)}
    comparisons = {
        "soft plane": ("bed", 128, floors(plane)),
        "rigid plane": ("pile", 16, floors(plane)),
        "soft mesh": ("bed", 128, floors(mesh)),
        "rigid mesh": ("pile", 16, floors(mesh)),
        "soft domain": (str(PACKING), 128, cells(3)),
        "rigid domain": ("gas", 16, cells(2.28)),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=comparisons, action="append", help="repeatable")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    write_files()
    for title in options.only or comparisons:
        compare(title, *comparisons[title], options.rounds)


if __name__ == "__main__":
    main()
