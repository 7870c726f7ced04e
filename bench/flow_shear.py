#!/usr/bin/env python3
"""Shears spheres steadily under a constant pressure, and measures their bulk friction beside LAMMPS's.

The scene is examples/shear.yaml, in a smaller box. LAMMPS goes on from prill's last spheres, and its `fix deform`
changes the height at a rate that is proportional to the error in the stress. Needs the package lammps.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import ROOT, Table, flow_parser, read_table, run_file, save_figures

STIFFNESS, RESTITUTION, FRICTION = 1e4, 0.7, 0.5  # as in the scene
STRAIN, SETTLED = 4.0, 1.0  # in all, and before the means begin
SAMPLES = 400


def summary(shear: Table, normal: Table, fraction: Table) -> dict[str, float]:
    """The error is the standard one of six blocks' means."""
    first = int(len(shear) * SETTLED / STRAIN)
    blocks = [-block[:, 0].sum() / block[:, 1].sum() for block in np.array_split(np.c_[shear, normal][first:], 6)]
    return {
        "friction": -shear[first:].sum() / normal[first:].sum(),
        "error": float(np.std(blocks, ddof=1) / np.sqrt(len(blocks))),
        "pressure": normal[first:].mean(),
        "fraction": fraction[first:].mean(),
    }


def shear_lammps(folder: Path, rate: float, dt: float, solid: float) -> dict[str, float]:
    # Its damping is a rate, as prill's is, and this one gives the restitution between two mean spheres.
    decay = np.log(RESTITUTION)
    damping = -2 * decay * np.sqrt(2 * STIFFNESS / (np.pi**2 + decay**2))
    every = round(STRAIN / rate / dt / SAMPLES)
    (folder / "in.shear").write_text(
        "units lj\natom_style sphere\nnewton off\ncomm_modify vel yes\nread_data last.data\n"
        "neighbor 0.15 bin\nneigh_modify every 1 delay 0\n"
        f"pair_style gran/hooke/history {STIFFNESS} NULL {damping} NULL {FRICTION} 1\npair_coeff * *\n"
        "compute heat all temp/deform\ncompute p all pressure heat\nfix p all ave/time 1 1 1 c_p[3]\n"
        f"variable rise equal 0.05*{rate}*lz*(f_p-1)/(1+0.1*f_p)\nvariable risen equal lz-$(lz)+v_rise*dt\n"
        f"timestep {dt}\nfix move all nve/sphere\n"
        f"fix shear all deform 1 xz erate {rate} z variable v_risen v_rise remap v\n"
        f'fix out all print {every} "$(c_p[5]) $(c_p[3]) $(vol)" file stress.txt screen no\n'
        f"thermo_style custom step c_p[5] c_p[3]\nthermo {every}\nrun {every * SAMPLES}\n"
    )
    subprocess.run(["lmp", "-in", "in.shear", "-screen", "none"], cwd=folder, check=True)
    shear, normal, volume = np.loadtxt(folder / "stress.txt").T
    return summary(shear, normal, solid / volume)


def compare(program: Path, rate: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder, time = Path(name), STRAIN / rate
        settings = [f"domain.deform.xz.rate={rate}", f"output={{every: {time / SAMPLES}, frames: none}}"]
        settings += [f"{box}.max=[9, 9, 10.5]" for box in ("domain", "spheres.0.fill")]
        options = ["--time", time, "--out", folder / "run", *(part for each in settings for part in ("--set", each))]
        result = run_file(program, folder, ROOT / "examples" / "shear.yaml", *options)
        rows = read_table(folder / "run" / "stats.csv")
        solid = 4 / 3 * np.pi * np.sum(read_table(folder / "final.csv")["radius"] ** 3)
        subprocess.run([program, "convert", folder / "run" / "checkpoint.h5", folder / "last.data"], check=True)
        return {
            "inertial_number": rate,
            "device": result["device"],
            "spheres": result["spheres"],
            "prill": summary(rows["domain_stress_xz"], rows["domain_stress_zz"], rows["domain_fraction"]),
            "lammps": shear_lammps(folder, rate, result["dt"], solid),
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
