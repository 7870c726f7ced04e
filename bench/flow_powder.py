#!/usr/bin/env python3
"""Pours a powder of 50 um at Bond numbers from 1 to 1,000, and measures how densely it settles.

A loose cloud falls from rest onto a floor, between periodic sides. With --liggghts, LIGGGHTS pours the same cloud under
sjkr, with the same step. The packing fraction is that of a slab, away from the floor and the surface.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import Table, flow_parser, load_figures, new_figure, read_table, run_scene, save_figures, slab_fraction

DIAMETER = 50e-6
SIDE, HEIGHT = 16 * DIAMETER, 42 * DIAMETER
GRAIN = {"density": 2500, "young": 5e6, "poisson": 0.3, "restitution": 0.5, "friction": 0.5}
DT, STEPS = 4e-7, 80000  # an eighth of the Rayleigh time
# Each cohesion's key, and the power of it that the pull-off force goes with.
KEYS = {"jkr": ("work_of_adhesion", 1), "sjkr": ("cohesion_energy_density", 3)}


def scene_of(cohesion: str, coefficient: float, seed: int) -> dict[str, Any]:
    box = {"min": [0, 0, 0], "max": [SIDE, SIDE, HEIGHT]}
    return {
        "solver": "force",
        "dt": DT,
        "seed": seed,
        "gravity": [0, 0, -9.81],
        "domain": {**box, "boundary": ["periodic", "periodic", ["wall", "none"]]},
        "contact": {"cohesion": cohesion},
        "materials": {"powder": {**GRAIN, KEYS[cohesion][0]: coefficient}},
        "spheres": [{"fill": box, "fraction": 0.2, "radius": DIAMETER / 2}],
    }


def coefficient_for(program: Path, folder: Path, cohesion: str, bond: float) -> float:
    trial = 1e-3 if cohesion == "jkr" else 1e4
    (folder / "trial.json").write_text(json.dumps(scene_of(cohesion, trial, 1)))
    checked = subprocess.run([program, "check", folder / "trial.json", "--json"], check=True, capture_output=True)
    return float(trial * (bond / json.loads(checked.stdout)["cohesion"][0]["bond_number"]) ** (1 / KEYS[cohesion][1]))


def fraction_of(spheres: Table) -> float:
    return slab_fraction(spheres, 2 * DIAMETER, 1.6 * float(np.mean(spheres["z"])), SIDE**2)


def pour_in_liggghts(folder: Path, start: Table, energy_density: float) -> float:
    atoms = "".join(f"{i} 1 {DIAMETER} {GRAIN['density']} {s['x']} {s['y']} {s['z']}\n" for i, s in enumerate(start, 1))
    bounds = f"0 {SIDE} xlo xhi\n0 {SIDE} ylo yhi\n0 {2 * HEIGHT} zlo zhi"
    (folder / "cloud.data").write_text(f"cloud\n\n{len(start)} atoms\n1 atom types\n{bounds}\n\nAtoms\n\n{atoms}")
    law = "model hertz tangential history cohesion sjkr"
    (folder / "in.pour").write_text(
        "units si\natom_style granular\natom_modify map array\nboundary p p f\nnewton off\ncommunicate single vel yes\n"
        f"read_data cloud.data\nneighbor {0.3 * DIAMETER} bin\nneigh_modify delay 0\n"
        f"fix young all property/global youngsModulus peratomtype {GRAIN['young']}\n"
        f"fix poisson all property/global poissonsRatio peratomtype {GRAIN['poisson']}\n"
        f"fix bounce all property/global coefficientRestitution peratomtypepair 1 {GRAIN['restitution']}\n"
        f"fix rub all property/global coefficientFriction peratomtypepair 1 {GRAIN['friction']}\n"
        f"fix stick all property/global cohesionEnergyDensity peratomtypepair 1 {energy_density}\n"
        f"pair_style gran {law}\npair_coeff * *\nfix floor all wall/gran {law} primitive type 1 zplane 0\n"
        f"timestep {DT}\nfix fall all gravity 9.81 vector 0 0 -1\nfix move all nve/sphere\n"
        f"dump end all custom {STEPS} end*.dump z radius\nrun {STEPS}\n"
    )
    subprocess.run(["liggghts", "-in", "in.pour", "-log", "none"], cwd=folder, check=True, capture_output=True)
    return fraction_of(np.genfromtxt(folder / f"end{STEPS}.dump", skip_header=9, names=["z", "radius"]))


def pour(program: Path, cohesion: str, bond: float, seed: int, asks_liggghts: bool) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        coefficient = coefficient_for(program, folder, cohesion, bond)
        scene = scene_of(cohesion, coefficient, seed)
        run_scene(program, folder, scene, "--steps", 0)
        start = read_table(folder / "final.csv")
        result = run_scene(program, folder, scene, "--steps", STEPS)
        found = {"cohesion": cohesion, "bond": bond, "coefficient": coefficient, "seed": seed}
        found |= {key: result[key] for key in ("spheres", "kinetic_energy")}
        found["fraction"] = fraction_of(read_table(folder / "final.csv"))
        if asks_liggghts and cohesion == "sjkr":
            found["liggghts"] = pour_in_liggghts(folder, start, coefficient)
    print(found, flush=True)
    return found


def plot(results: Path, picture: Path) -> None:
    figure, axes = new_figure(1)
    runs = load_figures(results / "powder.json")["runs"]
    for label, cohesion, key, style in (
        ("jkr", "jkr", "fraction", "o-"),
        ("sjkr", "sjkr", "fraction", "s-"),
        ("sjkr in LIGGGHTS", "sjkr", "liggghts", "kx"),
    ):
        points = [(run["bond"], run[key]) for run in runs if run["cohesion"] == cohesion and key in run]
        axes.semilogx(*zip(*points, strict=True), style, label=label)
    axes.set(xlabel="Bond number", ylabel="packing fraction")
    axes.legend()
    figure.savefig(picture)


def main() -> None:
    parser = flow_parser(__doc__)
    parser.add_argument("--bonds", type=float, nargs="+", default=[1, 10, 100, 1000])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--liggghts", action="store_true", help="needs the package of that name")
    options = parser.parse_args()
    if options.plot:
        plot(options.results, options.plot)
        return
    cases = [(cohesion, bond) for cohesion in KEYS for bond in options.bonds]
    runs = [pour(options.program, cohesion, bond, options.seed, options.liggghts) for cohesion, bond in cases]
    save_figures(options.results / "powder.json", {"runs": runs})


if __name__ == "__main__":
    main()
