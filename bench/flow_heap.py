#!/usr/bin/env python3
"""Measures the angle of repose against rolling friction, in prill or, with --lammps, in Debian's LAMMPS.

A wedge of loose spheres, too steep to stand, leans on a smooth wall and slumps over the edge of a rough ledge. The
angle is that of the line that best fits the surface that is left. Both programs start from the same spheres, of mean
diameter and mass about 1, under gravity 1. LAMMPS's rolling and twisting springs are given the stiffness and the
damping that prill's has between two mean spheres; it caps them one by one, and prill caps them together.
"""

import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import UNIT_MASS_DENSITY, Table, flow_parser, load_figures, new_figure, read_table, run_scene, save_figures

ROLLING_FRICTIONS = (0.0, 0.05, 0.1, 0.2)
LENGTH, WIDTH, HEIGHT = 26, 5, 30
BASE_SPHERES = 90
STIFFNESS, DAMPING, FRICTION = 5000, 40, 0.5
DT, STEPS = 2e-3, 60000


def make_wedge(program: Path, folder: Path, seed: int) -> Table:
    radii = [0.45, 0.55]
    scene = {
        "seed": seed,
        "dt": DT,
        "steps": 0,
        "domain": {"min": [0, 0, 0], "max": [LENGTH, WIDTH, HEIGHT], "boundary": ["wall", "periodic", "wall"]},
        "walls": [{"plane": {"point": [LENGTH, 0, 3], "normal": [-1, 0, -1]}}],
        "spheres": [
            {"fill": {"min": [0, 0, 0], "max": [LENGTH, WIDTH, 1.6]}, "count": BASE_SPHERES, "radius": radii},
            {"fill": {"min": [0, 0, 0], "max": [LENGTH, WIDTH, HEIGHT]}, "count": 1900, "radius": radii},
        ],
    }
    run_scene(program, folder, scene, "--backend", "reference")
    return read_table(folder / "final.csv")


def write_data(path: Path, spheres: Table) -> None:
    rows = [
        f"{i + 1} {1 + (i < BASE_SPHERES)} {2 * row['radius']} {UNIT_MASS_DENSITY} {row['x']} {row['y']} {row['z']}\n"
        for i, row in enumerate(spheres)
    ]
    box = f"0 {LENGTH} xlo xhi\n0 {WIDTH} ylo yhi\n0 {HEIGHT} zlo zhi\n"
    path.write_text(f"wedge\n\n{len(rows)} atoms\n2 atom types\n{box}\nAtoms\n\n" + "".join(rows))


def slump_in_prill(program: Path, folder: Path, rolling: float) -> Table:
    scene = {
        "solver": "force",
        "dt": DT,
        "steps": STEPS,
        "gravity": [0, 0, -1],
        "domain": {"boundary": [["wall", "open"], "periodic", ["wall", "none"]], "material": "smooth"},
        "materials": {"grain": {"friction": FRICTION, "rolling_friction": rolling}, "smooth": {"friction": 0}},
        "contact": {"law": "hooke", "stiffness": STIFFNESS, "damping": DAMPING},
        "spheres": [{"file": "wedge.data", "fixed_types": [2]}],
    }
    run_scene(program, folder, scene)
    return read_table(folder / "final.csv")


def slump_in_lammps(folder: Path, rolling: float) -> Table:
    spring = 2.25 * STIFFNESS * rolling**2
    damping = 1.2 * math.sqrt(spring / 5)
    arm = 0.25  # the reduced radius
    law = f"hooke {STIFFNESS} {DAMPING} damping mass_velocity tangential linear_history {STIFFNESS * 2 / 7} 0.5"
    turning = (
        f"rolling sds {spring} {damping} {rolling} twisting sds {spring * arm**2} {damping * arm**2} {rolling * arm}"
    )
    (folder / "in.heap").write_text(
        "units lj\natom_style sphere\nboundary f p f\nnewton on\ncomm_modify vel yes\nread_data wedge.data\n"
        f"pair_style granular\npair_coeff * * {law} {FRICTION} {turning if rolling else ''}\n"
        "group base type 2\ngroup loose subtract all base\n"
        "neighbor 0.15 bin\nneigh_modify every 1 delay 0 exclude group base base\n"
        "fix fall all gravity 1 vector 0 0 -1\n"
        f"fix back loose wall/gran granular {law} 0 xplane 0 NULL\n"
        f"fix floor loose wall/gran granular {law} 0 zplane 0 NULL\n"
        f"fix hold base freeze\nfix move loose nve/sphere\ntimestep {DT}\nthermo_modify lost ignore\nrun {STEPS}\n"
        "write_dump all custom final.dump x y z radius vx vy vz\n"
    )
    subprocess.run(["lmp", "-in", "in.heap", "-screen", "none"], check=True, cwd=folder)
    return np.genfromtxt(folder / "final.dump", skip_header=9, names="x,y,z,radius,vx,vy,vz")


def describe(spheres: Table) -> dict[str, Any]:
    """The surface is the top of each unit square's highest sphere. The fit leaves out the crest and the toe."""
    tops = np.zeros((LENGTH + 1, WIDTH))
    squares = (spheres["x"].astype(int), np.floor(spheres["y"]).astype(int) % WIDTH)
    np.maximum.at(tops, squares, spheres["z"] + spheres["radius"])
    surface = tops[:LENGTH].mean(axis=1)
    slope = np.polyfit(np.arange(3, LENGTH - 3), surface[3:-3], 1)[0]
    speeds = np.sqrt(spheres["vx"] ** 2 + spheres["vy"] ** 2 + spheres["vz"] ** 2)
    return {"degrees": -math.degrees(math.atan(slope)), "spheres": len(spheres), "mean_speed": float(speeds.mean())}


def angles(runs: list[dict[str, Any]], rolling: float) -> list[float]:
    return [run["degrees"] for run in runs if run["rolling_friction"] == rolling]


def plot(results: Path, picture: Path) -> None:
    figure, axes = new_figure(1)
    for name, marker in (("prill", "o"), ("LAMMPS", "x")):
        runs = load_figures(results / f"heap_{name.lower()}.json")["runs"]
        means = [np.mean(angles(runs, rolling)) for rolling in ROLLING_FRICTIONS]
        (line,) = axes.plot(ROLLING_FRICTIONS, means, label=name)
        each = [[run[key] for run in runs] for key in ("rolling_friction", "degrees")]
        axes.plot(*each, marker, color=line.get_color(), fillstyle="none")
        print(name, " ".join(f"{mean:.1f}" for mean in means))
    axes.set(xlabel="rolling friction", ylabel="angle of repose, degrees")
    axes.legend()
    figure.savefig(picture)


def main() -> None:
    parser = flow_parser(__doc__)
    parser.add_argument("--lammps", action="store_true")
    parser.add_argument("--seeds", type=int, default=5, help="how many wedges")
    options = parser.parse_args()
    if options.plot:
        plot(options.results, options.plot)
        return
    runs = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed in range(1, options.seeds + 1):
            write_data(folder / "wedge.data", make_wedge(options.program, folder, seed))
            for rolling in ROLLING_FRICTIONS:
                left = (
                    slump_in_lammps(folder, rolling)
                    if options.lammps
                    else slump_in_prill(options.program, folder, rolling)
                )
                runs.append({"rolling_friction": rolling, "seed": seed, **describe(left)})
                print(runs[-1], flush=True)
                save_figures(options.results / f"heap_{'lammps' if options.lammps else 'prill'}.json", {"runs": runs})


if __name__ == "__main__":
    main()
