#!/usr/bin/env python3
"""Times a bed of three-sphere clumps against LAMMPS's `rigid/small`, against `bed`, and at ten times its size.

It has the law, the step and nearly the number of spheres of `bed`. The members just touch, so that LAMMPS, which adds
up their masses and moments, has the same bodies. A tile is poured once, and kept in the build folder.

Needs the packages lammps and openmpi-bin.
"""

import argparse
import json
import os
from typing import Any

import numpy as np
from against_lammps import FOLDER, HOOKE, Workload, fastest_setup, prill_figures, run_lammps
from alternating import alternate, report, run_prill
from numpy.typing import NDArray

SIDE, IN_A_TILE, DENSITY, STEPS = 20, 2730, 1.909859, 200
TILE = FOLDER / "clump_tile.csv"
TRIANGLE = [[np.cos(angle) / np.sqrt(3), np.sin(angle) / np.sqrt(3), 0, 0.5] for angle in np.radians([0, 120, 240])]


def write_scene(name: str, tiles: tuple[int, int], spheres: dict[str, Any]) -> str:
    scene = {
        "solver": "force",
        "dt": 5e-4,
        "gravity": [0, 0, -1],
        "domain": {
            "min": [0, 0, 0],
            "max": [SIDE * tiles[0], SIDE * tiles[1], 60],
            "boundary": ["periodic", "periodic", ["wall", "none"]],
        },
        "contact": {"law": "hooke", "stiffness": 20000, "damping": 50},
        "materials": {"grain": {"density": DENSITY, "friction": 0.5}},
        "clumps": {"triangle": {"spheres": TRIANGLE}},
        "spheres": [spheres],
    }
    path = FOLDER / f"{name}.json"
    path.write_text(json.dumps(scene))
    return str(path)


def settled_tile() -> NDArray[np.float64]:
    """The members' centres, by clump. None is wrapped apart from its fellows."""
    if not TILE.exists():
        cloud = {"fill": {"min": [0, 0, 0], "max": [SIDE, SIDE, 45]}, "clump": "triangle", "count": IN_A_TILE}
        run_prill(write_scene("clump_pour", (1, 1), cloud), "--time", 30, "--final", TILE)
    table = np.genfromtxt(TILE, delimiter=",", names=True)
    centres = np.stack([table[axis] for axis in "xyz"], axis=1).reshape(-1, 3, 3)
    centres[:, :, :2] -= SIDE * np.rint((centres - centres[:, :1])[:, :, :2] / SIDE)
    return centres


def members_of(tiles: tuple[int, int]) -> NDArray[np.float64]:
    """Rows of an id, a position and a clump."""
    tile = settled_tile()
    centres = np.concatenate([tile + np.array([SIDE * x, SIDE * y, 0]) for x, y in np.ndindex(tiles)]).reshape(-1, 3)
    return np.column_stack([np.arange(len(centres)) + 1, centres, np.arange(len(centres)) // 3 + 1])


def bed_of(name: str, tiles: tuple[int, int]) -> str:
    table = FOLDER / f"{name}.csv"
    np.savetxt(table, members_of(tiles), "%d,%.10f,%.10f,%.10f,%d,0.5", header="id,x,y,z,clump,radius", comments="")
    return write_scene(name, tiles, {"file": str(table)})


def rigid_small(tiles: tuple[int, int]) -> Workload:
    members, data = members_of(tiles), FOLDER / "clumps.data"
    bounds = f"0 {SIDE * tiles[0]} xlo xhi\n0 {SIDE * tiles[1]} ylo yhi\n0 {members[:, 3].max() + 1} zlo zhi"
    heading = f"clumps\n\n{len(members)} atoms\n1 atom types\n{bounds}\n\nAtoms\n"
    np.savetxt(data, members[:, :4], f"%d 1 1 {DENSITY} %.10f %.10f %.10f", header=heading, comments="")
    commands = (
        "fix label all property/atom mol ghost yes\nvariable clump atom floor((id+2.5)/3)\nset group all mol v_clump\n"
        f"pair_style gran/hooke/history {HOOKE}\npair_coeff * *\nneigh_modify exclude molecule/intra all\n"
        f"fix floor all wall/gran hooke/history {HOOKE} zplane 0 NULL\nfix fall all gravity 1 vector 0 0 -1\n"
        "fix move all rigid/small molecule\ntimestep 5e-4\n"
        # It takes the members' spins from a count of freedoms that never had them, and refuses a negative one.
        f"compute_modify thermo_temp extra/dof {-3 * len(members)}\n"
    )
    return Workload("clumps", [], data, commands, STEPS, "atom_modify map array\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=("lammps", "bed", "scaling"), action="append", help="repeatable")
    parser.add_argument("--ranks", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    wanted, scene = options.only or ("lammps", "bed", "scaling"), bed_of("clumps", (4, 4))
    rivals = {"clumps": lambda: prill_figures(scene, "--steps", STEPS)}
    if "bed" in wanted:
        rivals["bed"] = lambda: prill_figures("bed", "--steps", STEPS)
    if "scaling" in wanted:
        larger = bed_of("more_clumps", (20, 8))
        rivals["ten times"] = lambda: prill_figures(larger, "--steps", STEPS)
    if "lammps" in wanted:
        work = rigid_small((4, 4))
        setup = fastest_setup(work, options.ranks)
        rivals["LAMMPS"] = lambda: run_lammps(work, setup, STEPS)
    report(f"{STEPS} steps", alternate(rivals, options.rounds))


if __name__ == "__main__":
    main()
