#!/usr/bin/env python3
"""Measures what a wall that yields, wear, and a domain that deforms each add to a step.

Each is timed against the same scene without it. The wall is the floor of `bed` or `pile`, as a plane or as a mesh, and
where it yields a force holds it up. The domains are `gas`, and a soft one that is denser.
"""

import argparse
import functools

from alternating import BUILD, Figures, alternate, run_prill

FLOOR_MESH = BUILD / "bench" / "floor.obj"
PACKING = BUILD / "bench" / "packing.yaml"
NO_FLOOR = "domain.boundary=[periodic, periodic, none]"
WEIGHT = 1.01 * 131072  # of the spheres

Scenes = dict[str, list[str]]  # the settings of each; the first is what the others are compared with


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


def floors(shape: str) -> Scenes:
    kinds = {
        "a still floor": "",
        "mass": f", mass: 1e4, free: [z], force: [0, 0, {WEIGHT + 1e4}]",
        "a servo": f", servo: {{direction: [0, 0, 1], force: {WEIGHT}, max_speed: 0.1}}",
        "wear": ", wear: {archard: 1e-9, finnie: 1e-9}",
    }
    return {name: [NO_FLOOR, f"walls=[{{{shape}{keys}}}]"] for name, keys in kinds.items()}


def cells(stress: float) -> Scenes:
    return {
        "a fixed domain": [],
        "shear": ["domain.deform={xz: {rate: 0.001}}"],
        "shear, at a stress": [f"domain.deform={{xz: {{rate: 0.001}}, zz: {{stress: {stress}}}, max_rate: 0.001}}"],
    }


def step_time(source: str, steps: int, settings: list[str]) -> Figures:
    return {"seconds": run_prill(source, "--steps", steps, *(f"--set={each}" for each in settings))["seconds"]}


def main() -> None:
    plane, mesh = "plane: {point: [0, 0, 0], normal: [0, 0, 1]}", f"mesh: '{FLOOR_MESH}'"
    comparisons = {
        "soft plane": ("bed", 500, floors(plane)),
        "rigid plane": ("pile", 60, floors(plane)),
        "soft mesh": ("bed", 500, floors(mesh)),
        "rigid mesh": ("pile", 60, floors(mesh)),
        "soft domain": (str(PACKING), 500, cells(3)),
        "rigid domain": ("gas", 60, cells(2.28)),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=comparisons, action="append", help="repeatable")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    write_files()
    for title in options.only or comparisons:
        source, steps, scenes = comparisons[title]
        rivals = {name: functools.partial(step_time, source, steps, settings) for name, settings in scenes.items()}
        (base, without), *others = alternate(rivals, options.rounds).items()
        for name, figures in others:
            print(f"{title}: {name} takes {figures['seconds'] / without['seconds']:.2f} times as long as {base}", flush=True)


if __name__ == "__main__":
    main()
