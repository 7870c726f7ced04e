#!/usr/bin/env python3
"""Measures what a sphere of a bonded block costs in a step, beside one of `bed`, and in a block ten times the size.

The block is a random packing in a periodic box, with about six bonds to a sphere, which are damped and may break but
do not. Its spheres start with random velocities. The worlds are all kept open, and after a warm-up they take turns at a
few steps.

With --lammps, the block also takes turns with LAMMPS's `bpm/rotational`, which has the same spheres, bonds and
stiffnesses. Neither Debian's LAMMPS nor conda-forge's has that style. PyPI's `lammps[mpi]` does.
"""

import argparse
import functools
import math
import os
import re
import statistics
import subprocess
from pathlib import Path

import numpy as np
from alternating import BUILD, Figures, alternate, report
from python_cost import seconds_of  # which also finds this checkout's package

import prill

FRACTION = 0.55
WARM_UP = 2  # turns
DT, GAP, YOUNG, STRENGTH = 2.5e-4, 0.22, 2.5e4, 2e3
FOLDER = BUILD / "bench"


def side_for(spheres: int) -> float:
    return math.cbrt(spheres * math.pi / 6 / FRACTION)


def block(spheres: int) -> prill.World:
    box = {"min": [0, 0, 0], "max": [side_for(spheres)] * 3}
    strengths = {"tensile_strength": STRENGTH, "shear_strength": STRENGTH}
    return prill.World(
        {
            "solver": "force",
            "dt": DT,
            "domain": {**box, "boundary": "periodic"},
            "contact": {"law": "hooke", "stiffness": 2e4, "damping": 50},
            "materials": {"grain": {"density": 6 / math.pi, "friction": 0.5}},
            "spheres": [{"fill": box, "count": spheres, "radius": 0.5, "random_speed": 0.1}],
            "bonds": [{"gap": GAP, "young": YOUNG, "damping_ratio": 0.1, **strengths}],
        }
    )


def write_lammps_input(world: prill.World, steps: int) -> Path:
    """Its bonds all have the stiffness of one whose length is in the middle of prill's."""
    ids, side = np.arange(len(world)) + 1, side_for(len(world))
    with (FOLDER / "block.data").open("w") as data:
        data.write(f"block\n\n{len(ids)} atoms\n1 atom types\n1 bond types\n")
        data.writelines(f"0 {side} {axis}lo {axis}hi\n" for axis in "xyz")
        for section, row, values in (
            ("Atoms", f"%d 0 1 1 {6 / math.pi} %.9f %.9f %.9f", world.position),
            ("Velocities", "%d %.9f %.9f %.9f 0 0 0", world.velocity),
        ):
            np.savetxt(data, np.column_stack([ids, values]), row, header=f"\n{section}\n", comments="")
    area, moment, length, shear = math.pi / 4, math.pi / 64, 1 + GAP / 2, YOUNG / 2.5
    stiffnesses = [modulus / length for modulus in (YOUNG * area, shear * area, shear * 2 * moment, YOUNG * moment)]
    strengths = [STRENGTH * section for section in (area, area, 4 * moment, 2 * moment)]
    coefficients = " ".join(map(str, [*stiffnesses, *strengths, 20, 12, 1, 1]))
    script = FOLDER / "in.block"
    script.write_text(
        "atom_style bpm/sphere\nnewton on off\nspecial_bonds lj 0 1 1 coul 0 1 1\ncomm_modify vel yes cutoff 1.5\n"
        "read_data block.data extra/bond/per/atom 20 extra/special/per/atom 40\nneighbor 0.3 bin\n"
        "pair_style gran/hooke/history 20000 NULL 50 NULL 0.5 1\npair_coeff * *\n"
        f"create_bonds many all all 1 0 {1 + GAP}\nspecial_bonds lj 0 1 1 coul 1 1 1\nneighbor 0.1 bin\n"
        f"bond_style bpm/rotational smooth no\nbond_coeff 1 {coefficients}\nfix move all nve/bpm/sphere\n"
        f"timestep {DT}\nthermo_style custom step bonds\nrun {steps}\n"
    )
    return script


def compare_with_lammps(program: Path, spheres: int, steps: int, rounds: int) -> None:
    world = block(spheres)
    script = write_lammps_input(world, steps)
    world.step(WARM_UP * steps)

    def run_own() -> Figures:
        return {"rate": spheres * steps / seconds_of(lambda: world.step(steps), 1), "bonds": world.stats.bonds}

    def run_peer() -> Figures:
        command = [str(program.with_name("mpirun")), "-np", str(os.cpu_count()), str(program), "-in", script.name]
        log = subprocess.run(command, cwd=FOLDER, check=True, stdout=subprocess.PIPE, text=True).stdout
        bonds, seconds = re.findall(r"(\d+)\s+Loop time of (\S+)", log)[-1]
        return {"rate": spheres * steps / float(seconds), "bonds": int(bonds)}

    report(f"block: {steps} steps", alternate({"prill": run_own, "LAMMPS": run_peer}, rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--spheres", type=int, default=131072, help="in the smaller block; the default is bed's number")
    parser.add_argument("--steps", type=int, default=64, help="in a turn")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--lammps", type=Path, help="the full path of an lmp that has an mpirun beside it")
    options = parser.parse_args()
    if options.lammps:
        FOLDER.mkdir(exist_ok=True)
        compare_with_lammps(options.lammps, options.spheres, options.steps, options.rounds)
        return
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
