#!/usr/bin/env python3
"""Shears spheres steadily under a constant pressure, and measures their bulk friction beside LAMMPS's.

The scene is examples/shear.yaml. LAMMPS's `fix deform` holds no stress, so it is given prill's last spheres, at the mean
packing fraction that prill found. Needs the package lammps.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import ROOT, Table, flow_parser, read_table, run_file, save_figures

STIFFNESS, RESTITUTION, FRICTION, DENSITY = 1e4, 0.7, 0.5, 1.91  # as in the scene
STRAIN, SETTLED = 4.0, 1.0  # in all, and before the means begin
SAMPLES = 400


def summary(shear: Table, normal: Table) -> dict[str, float]:
    """The error is the standard one of six blocks' means."""
    first = int(len(shear) * SETTLED / STRAIN)
    blocks = [-block[:, 0].sum() / block[:, 1].sum() for block in np.array_split(np.c_[shear, normal][first:], 6)]
    return {
        "friction": -shear[first:].sum() / normal[first:].sum(),
        "error": float(np.std(blocks, ddof=1) / np.sqrt(len(blocks))),
        "pressure": normal[first:].mean(),
    }


def shear_lammps(folder: Path, rate: float, dt: float, fraction: float) -> dict[str, float]:
    # Its damping is a rate, as prill's is, and this one gives the restitution between two mean spheres.
    decay = np.log(RESTITUTION)
    damping = -2 * decay * np.sqrt(2 * STIFFNESS / (np.pi**2 + decay**2))
    every = round(STRAIN / rate / dt / SAMPLES)
    (folder / "in.shear").write_text(
        "units lj\natom_style sphere\nnewton off\ncomm_modify vel yes\nread_data last.data\n"
        "neighbor 0.15 bin\nneigh_modify every 1 delay 0\n"
        f"pair_style gran/hooke/history {STIFFNESS} NULL {damping} NULL {FRICTION} 1\npair_coeff * *\n"
        "variable m atom mass\ncompute m all reduce sum v_m\nthermo_style custom step c_m\nthermo_modify norm no\n"
        f"run 0\nchange_box all z scale $(c_m/{DENSITY}/vol/{fraction}) remap\n"
        f"timestep {dt}\nfix move all nve/sphere\nfix shear all deform 1 xz erate {rate} remap v\n"
        "compute heat all temp/deform\ncompute p all pressure heat\n"
        f'fix out all print {every} "$(c_p[5]) $(c_p[3])" file stress.txt screen no\n'
        f"thermo_style custom step c_p[5] c_p[3]\nthermo {every}\nrun {every * SAMPLES}\n"
    )
    subprocess.run(["lmp", "-in", "in.shear", "-screen", "none"], cwd=folder, check=True)
    return summary(*np.loadtxt(folder / "stress.txt").T)


def compare(program: Path, rate: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder, time = Path(name), STRAIN / rate
        settings = [f"domain.deform.xz.rate={rate}", f"output={{every: {time / SAMPLES}, frames: none}}"]
        options = ["--time", time, "--out", folder / "run", *(part for each in settings for part in ("--set", each))]
        result = run_file(program, folder, ROOT / "examples" / "shear.yaml", *options)
        rows = read_table(folder / "run" / "stats.csv")
        fraction = rows["domain_fraction"][rows["domain_strain_xz"] > SETTLED].mean()
        subprocess.run([program, "convert", folder / "run" / "checkpoint.h5", folder / "last.data"], check=True)
        return {
            "inertial_number": rate,
            "device": result["device"],
            "fraction": fraction,
            "prill": summary(rows["domain_stress_xz"], rows["domain_stress_zz"]),
            "lammps": shear_lammps(folder, rate, result["dt"], fraction),
        }


def main() -> None:
    parser = flow_parser(__doc__, plots=False)
    parser.add_argument("--rates", nargs="+", type=float, default=[0.1, 0.01], help="these are the inertial numbers")
    options = parser.parse_args()
    runs = []
    for rate in options.rates:
        runs.append(compare(options.program, rate))
        print(runs[-1], flush=True)
    save_figures(options.results / "shear.json", {"runs": runs})


if __name__ == "__main__":
    main()
