#!/usr/bin/env python3
"""Times prill against Debian's LIGGGHTS on a turning drum: a mesh, with spheres under Hertz-Mindlin.

prill fills the drum and turns it by a quarter, after which the mesh looks as it did. Both programs start from those
spheres, with no contact history. A short trial picks LIGGGHTS's fastest set-up among ranks and skins; the ranks split
the drum along its axis. Then the two programs take turns.

Needs the packages liggghts and openmpi-bin.
"""

import argparse
import csv
import itertools
import json
import math
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from alternating import BUILD, MPIRUN, Figures, alternate, report, run_prill

FOLDER = BUILD / "bench"
RADIUS, SEGMENTS, RING_LENGTH, RPM = 0.15, 64, 0.025, 30
SPHERES_PER_RING, RADII = 6500, [0.002, 0.0025]
GRAIN = {"density": 2500, "young": 5e6, "poisson": 0.3, "restitution": 0.5, "friction": 0.5}
DT = 2e-5

Point = tuple[float, float, float]


def drum_triangles(rings: int) -> Iterator[tuple[Point, Point, Point]]:
    """A closed drum about the y axis."""

    def rim(segment: int, ring: int) -> Point:
        angle = 2 * math.pi * (segment % SEGMENTS) / SEGMENTS
        return RADIUS * math.cos(angle), RING_LENGTH * ring, RADIUS * math.sin(angle)

    for k in range(SEGMENTS):
        for ring in range(rings):
            yield rim(k, ring), rim(k + 1, ring), rim(k + 1, ring + 1)
            yield rim(k, ring), rim(k + 1, ring + 1), rim(k, ring + 1)
        for ring in (0, rings):
            yield (0, RING_LENGTH * ring, 0), rim(k, ring), rim(k + 1, ring)


class Drum:
    def __init__(self, rings: int, device: list[str]) -> None:
        self.length, self.device = RING_LENGTH * rings, device
        self.mesh, self.scene, self.start, self.data = (
            FOLDER / f"drum-{rings}.{ending}" for ending in ("stl", "json", "csv", "data")
        )
        corners = ("".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle) for triangle in drum_triangles(rings))
        facets = "".join(f"facet normal 0 0 0\nouter loop\n{each}endloop\nendfacet\n" for each in corners)
        self.mesh.write_text(f"solid drum\n{facets}endsolid drum\n")
        if not self.start.exists():
            box = {"min": [-0.7 * RADIUS, 0, -0.7 * RADIUS], "max": [0.7 * RADIUS, self.length, 0.7 * RADIUS]}
            self.write_scene({"fill": box, "count": SPHERES_PER_RING * rings, "radius": RADII})
            run_prill(self.scene, "--time", 0.25 * 60 / RPM, "--final", self.start, *device)
        self.write_scene({"file": str(self.start)})
        self.write_data()

    def write_scene(self, spheres: dict[str, object]) -> None:
        wall = {"name": "drum", "mesh": str(self.mesh), "spin": {"axis": [0, 1, 0], "point": [0, 0, 0], "rpm": RPM}}
        scene = {"solver": "force", "dt": DT, "gravity": [0, 0, -9.81], "materials": {"grain": GRAIN}}
        self.scene.write_text(json.dumps({**scene, "walls": [wall], "spheres": [spheres]}))

    def write_data(self) -> None:
        rows = read_rows(self.start)
        atoms = (f"{r['id']} 1 {2 * float(r['radius'])} {GRAIN['density']} {r['x']} {r['y']} {r['z']}\n" for r in rows)
        speeds = (" ".join(row[name] for name in ("id", "vx", "vy", "vz", "wx", "wy", "wz")) + "\n" for row in rows)
        edge = 1.05 * RADIUS
        self.data.write_text(
            f"drum\n\n{len(rows)} atoms\n1 atom types\n{-edge} {edge} xlo xhi\n-0.005 {self.length + 0.005} ylo yhi\n"
            f"{-edge} {edge} zlo zhi\n\nAtoms\n\n{''.join(atoms)}\nVelocities\n\n{''.join(speeds)}"
        )

    def run_prill(self, steps: int) -> Figures:
        result = run_prill(self.scene, "--steps", steps, "--backend", "opencl", *self.device)
        return {
            "rate": result["sphere_steps_per_second"],
            "kinetic energy": result["kinetic_energy"],
            "rotational energy": result["rotational_energy"],
        }

    def run_liggghts(self, ranks: int, skin: float, steps: int) -> Figures:
        set_up = (
            "units si\natom_style granular\natom_modify map array sort 1000 0.005\nboundary f f f\nnewton off\n"
            f'communicate single vel yes\nprocessors 1 * 1\nread_data "{self.data}"\n'
            f"neighbor {skin} bin\nneigh_modify delay 0\n"
            f"fix young all property/global youngsModulus peratomtype {GRAIN['young']}\n"
            f"fix poisson all property/global poissonsRatio peratomtype {GRAIN['poisson']}\n"
            f"fix bounce all property/global coefficientRestitution peratomtypepair 1 {GRAIN['restitution']}\n"
            f"fix rub all property/global coefficientFriction peratomtypepair 1 {GRAIN['friction']}\n"
            f"pair_style gran model hertz tangential history\npair_coeff * *\ntimestep {DT}\n"
            "fix fall all gravity 9.81 vector 0 0 -1\nfix move all nve/sphere\n"
            f'fix drum all mesh/surface file "{self.mesh}" type 1\n'
            "fix wall all wall/gran model hertz tangential history mesh n_meshes 1 meshes drum\n"
            f"fix turn all move/mesh mesh drum rotate origin 0 0 0 axis 0 1 0 period {60 / RPM}\n"
        )
        return time_liggghts(FOLDER, set_up, ranks, steps)


def time_liggghts(folder: Path, set_up: str, ranks: int, steps: int) -> Figures:
    script = folder / "in.liggghts"
    script.write_text(
        f"{set_up}compute spin all erotate/sphere\nthermo_style custom step ke c_spin\nthermo_modify norm no\n"
        f"run {steps}\n"
    )
    command = [*MPIRUN, str(ranks), "liggghts", "-in", str(script), "-log", "none"]
    log = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True).stdout
    found = re.search(r"(\S+) +(\S+)\s+Loop time of (\S+) on .* with (\d+) atoms", log)
    if not found:
        sys.exit(f"LIGGGHTS gave no timing:\n{log}")
    rate = int(found[4]) * steps / float(found[3])
    return {"rate": rate, "kinetic energy": float(found[1]), "rotational energy": float(found[2])}


def read_rows(table: Path) -> list[dict[str, str]]:
    with table.open() as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--rings", type=int, default=4, help=f"the drum's length: each holds {SPHERES_PER_RING} spheres"
    )
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--ranks", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device")
    options = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    drum = Drum(options.rings, ["--device", options.device] if options.device else [])
    rates = {}
    for ranks, skin in [*itertools.product([options.ranks], (0.0005, 0.001, 0.002)), (1, 0.001)]:
        rates[ranks, skin] = drum.run_liggghts(ranks, skin, max(1, options.steps // 5))["rate"]
        print(f"  trial of {ranks} ranks, skin {skin}: {rates[ranks, skin]:.3g} sphere-steps/s", file=sys.stderr)
    ranks, skin = max(rates, key=rates.__getitem__)
    rivals = {
        "prill": lambda: drum.run_prill(options.steps),
        "LIGGGHTS": lambda: drum.run_liggghts(ranks, skin, options.steps),
    }
    title = f"drum: {len(read_rows(drum.start))} spheres, {options.steps} steps, {ranks} ranks, skin {skin}"
    report(title, alternate(rivals, options.rounds))


if __name__ == "__main__":
    main()
