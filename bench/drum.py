#!/usr/bin/env python3
"""Times a turning drum of 100,000 triangles against the same drum as a cylinder, with 200,000 spheres.

A slice of the drum, periodic along its axis, is tumbled once, and the drum is copies of it.
"""

import argparse
import json
import math
import struct
from functools import partial
from pathlib import Path
from typing import Any

from alternating import BUILD, Figures, alternate, run_prill

FOLDER = BUILD / "bench" / "drum"
RADIUS, SLICE, COPIES, SPHERES = 50.0, 4.5, 16, 200_000
CYLINDER: dict[str, Any] = {"cylinder": {"point": [0, 0, 0], "axis": [0, 0, 1], "radius": RADIUS}}
SOLVERS: dict[str, dict[str, Any]] = {
    "impulse": {"solver": "impulse", "dt": 0.03, "steps": 20},
    "force": {
        "solver": "force",
        "dt": 5e-4,
        "steps": 300,
        "contact": {"law": "hooke", "stiffness": 2e4, "damping": 50},
    },
}


def write_mesh(sides: int, rings: int) -> Path:
    def corner(side: int, ring: int) -> tuple[float, float, float]:
        angle = 2 * math.pi * (side % sides) / sides
        return RADIUS * math.cos(angle), RADIUS * math.sin(angle), SLICE * COPIES * ring / rings

    records = [
        struct.pack("<12x9f2x", *corner(side, ring), *corner(side + half, ring + 1 - half), *corner(side + 1, ring + 1))
        for side in range(sides)
        for ring in range(rings)
        for half in (0, 1)
    ]
    path = FOLDER / "drum.stl"
    path.write_bytes(struct.pack("<80xI", len(records)) + b"".join(records))
    return path


def write_scene(name: str, shape: dict[str, Any], length: float, **keys: object) -> Path:
    scene = {
        "gravity": [0, -1, 0],
        "domain": {"min": [0, 0, 0], "max": [0, 0, length], "boundary": ["none", "none", "periodic"]},
        "materials": {"grain": {"density": 1.909859, "restitution": 0.5, "friction": 0.5}},
        "walls": [{**shape, "spin": {"axis": [0, 0, 1], "point": [0, 0, 0], "rpm": 0.2}}],
        **keys,
    }
    path = FOLDER / f"{name}.json"
    path.write_text(json.dumps(scene))
    return path


def tumbled_slice() -> Path:
    path = FOLDER / "slice.csv"
    if not path.exists():
        region = {"cylinder": {"point": [0, 0, 0], "axis": [0, 0, 1], "radius": RADIUS, "length": SLICE}}
        fill = {"fill": region, "count": SPHERES // COPIES, "radius": [0.45, 0.55]}
        run_prill(write_scene("slice", CYLINDER, SLICE, dt=0.03, time=45, spheres=[fill]), "--final", path)
    return path


def time_a_step(scene: Path) -> Figures:
    result = run_prill(scene)
    return {"ms": 1000 * result["seconds"] / result["steps"], "weight": -result["wall_forces"]["wall1"][1]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", type=int, default=500, help="round the drum; its length gets the rest")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--solver", choices=SOLVERS)
    given = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    box = {"min": [-RADIUS, -RADIUS, 0], "max": [RADIUS, RADIUS, SLICE]}
    spheres = [{"file": str(tumbled_slice()), "box": box, "replicate": [1, 1, COPIES]}]
    shapes = {"cylinder": CYLINDER, "mesh": {"mesh": str(write_mesh(given.sides, 50_000 // given.sides))}}
    for solver in [given.solver] if given.solver else SOLVERS:
        scenes = {
            name: write_scene(f"{name}-{solver}", shape, SLICE * COPIES, spheres=spheres, **SOLVERS[solver])
            for name, shape in shapes.items()
        }
        medians = alternate({name: partial(time_a_step, scene) for name, scene in scenes.items()}, given.rounds)
        cylinder, mesh = medians["cylinder"]["ms"], medians["mesh"]["ms"]
        print(f"{solver}: {cylinder:.2f} ms a step as a cylinder, {mesh:.2f} as a mesh: {mesh / cylinder:.2f} times")


if __name__ == "__main__":
    main()
