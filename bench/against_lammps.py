#!/usr/bin/env python3
"""Times prill's force solver against Debian's LAMMPS on the same spheres, with list rebuilds counted.

A short trial picks LAMMPS's fastest set-up among ranks, `newton` and skin. Then the two programs take turns.

bed      the built-in scene, under Hooke's law
hertz    the same spheres under Hertz-Mindlin with rolling friction, against LAMMPS's `granular` style
jkr      the same again with adhesion, against that style's `jkr`; the Bond number is 10
chute    LAMMPS's own benchmark; give the path of its data file with --chute
scaling  prill alone: `bed` against ten times as much of it

Needs the packages lammps and openmpi-bin.
"""

import argparse
import csv
import itertools
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from alternating import BUILD, MPIRUN, Figures, alternate, report, run_prill

FOLDER = BUILD / "bench"
BED_DATA = FOLDER / "bed.data"
HOOKE = "20000 NULL 50 NULL 0.5 1"
HERTZ = "hertz/material 2.4e6 0.5 0.3 tangential mindlin NULL 1 0.5 rolling sds 700 5 0.1 damping tsuji"
JKR = "jkr 2.4e6 0.5 0.3 4.244 tangential mindlin NULL 1 0.5 rolling sds 700 5 0.1 damping tsuji"
ON_THE_BED = "fix fall all gravity 1 vector 0 0 -1\nfix move all nve/sphere\ntimestep 5e-4\n"


@dataclass(frozen=True)
class Workload:
    name: str
    scene: list[str]
    data: Path
    commands: str
    steps: int
    before_reading: str = ""


@dataclass(frozen=True)
class Setup:
    ranks: int
    newton: str
    skin: float


def bed() -> Workload:
    law = f"pair_style gran/hooke/history {HOOKE}\npair_coeff * *\n"
    floor = f"fix floor all wall/gran hooke/history {HOOKE} zplane 0 NULL\n"
    return Workload("bed", ["bed"], BED_DATA, law + floor + ON_THE_BED, 200)


def granular(name: str, style: str, contact: str) -> Workload:
    law = f"pair_style granular\npair_coeff * * {style}\nfix floor all wall/gran granular {style} zplane 0 NULL\n"
    grain = "materials.grain={density: 1.909859, young: 2.4e6, restitution: 0.5, friction: 0.5, rolling_friction: 0.1}"
    return Workload(name, ["bed", "--set", f"contact={{{contact}}}", "--set", grain], BED_DATA, law + ON_THE_BED, 100)


def chute(data: Path) -> Workload:
    scene = FOLDER / "chute.yaml"
    scene.write_text(
        "solver: force\ndt: 1e-4\ngravity: [0.4383711468, 0, -0.8987940463]\n"
        "domain: {boundary: [periodic, periodic, none]}\n"
        "contact: {law: hooke, stiffness: 2e5, damping: 50, tangential_damping: 0}\n"
        f"spheres: [{{file: '{data}', format: data, fixed_types: [2]}}]\n"
    )
    commands = (
        "pair_style gran/hooke/history 200000 NULL 50 NULL 0.5 0\npair_coeff * *\ntimestep 1e-4\n"
        "group base type 2\ngroup flowing subtract all base\nneigh_modify exclude group base base\n"
        "fix fall all gravity 1 chute 26\nfix hold base freeze\nfix move flowing nve/sphere\n"
    )
    return Workload("chute", [str(scene)], data, commands, 1000)


def write_bed_data() -> None:
    table = FOLDER / "bed.csv"
    run_prill("bed", "--steps", 0, "--backend", "reference", "--final", table)
    with table.open() as file:
        rows = [
            f"{row['id']} 1 {2 * float(row['radius'])} 1.909859 {row['x']} {row['y']} {row['z']}\n"
            for row in csv.DictReader(file)
        ]
    header = f"bed\n\n{len(rows)} atoms\n1 atom types\n0 80 xlo xhi\n0 80 ylo yhi\n0 22 zlo zhi\n\nAtoms\n\n"
    BED_DATA.write_text(header + "".join(rows))


def run_lammps(work: Workload, setup: Setup, steps: int) -> Figures:
    script = FOLDER / "in.lammps"
    script.write_text(
        f"units lj\natom_style sphere\nboundary p p fs\nnewton {setup.newton}\ncomm_modify vel yes\nprocessors * * 1\n"
        f'{work.before_reading}read_data "{work.data}"\n'
        f"neighbor {setup.skin} bin\nneigh_modify every 1 delay 0\n{work.commands}"
        f"thermo_style custom step ke\nthermo_modify norm no\nrun {steps}\n"
    )
    command = [*MPIRUN, str(setup.ranks), "lmp", "-in", str(script), "-log", "none"]
    log = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    found = re.search(r"(\S+)\s+Loop time of (\S+) on .* with (\d+) atoms", log)
    if not found:
        sys.exit(f"LAMMPS gave no timing:\n{log}")
    return {"rate": int(found[3]) * steps / float(found[2]), "kinetic energy": float(found[1])}


def fastest_setup(work: Workload, ranks: int) -> Setup:
    setups = [Setup(ranks, *choice) for choice in itertools.product(("off", "on"), (0.02, 0.1))] + [Setup(1, "on", 0.1)]
    rates = {setup: run_lammps(work, setup, work.steps // 5)["rate"] for setup in setups}
    for setup, rate in rates.items():
        print(f"  trial of {setup}: {rate:.3g} sphere-steps/s", file=sys.stderr)
    return max(rates, key=rates.__getitem__)


def prill_figures(*arguments: object) -> Figures:
    result = run_prill(*arguments, "--backend", "opencl")
    return {
        "rate": result["sphere_steps_per_second"],
        "kinetic energy": result["kinetic_energy"],
        "bytes a sphere": result["device_bytes"] / result["spheres"],
    }


def compare(work: Workload, options: argparse.Namespace) -> None:
    setup = fastest_setup(work, options.ranks)
    lanes = ["--lanes", options.lanes] if options.lanes else []
    rivals = {
        "prill": lambda: prill_figures(*work.scene, "--steps", work.steps, *lanes),
        "LAMMPS": lambda: run_lammps(work, setup, work.steps),
    }
    report(f"{work.name}: {work.steps} steps, {setup}", alternate(rivals, options.rounds))


def compare_sizes(rounds: int) -> None:
    larger = ["--set", "domain.max=[400, 160, 40]", "--set", "spheres[0].replicate=[20, 8, 1]"]
    rivals = {
        "bed": lambda: prill_figures("bed", "--steps", 100),
        "ten beds": lambda: prill_figures("bed", "--steps", 100, *larger),
    }
    report("scaling: 100 steps", alternate(rivals, rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=("bed", "hertz", "jkr", "chute", "scaling"))
    parser.add_argument("--chute", type=Path, help="data.chute, from LAMMPS's bench folder")
    parser.add_argument("--ranks", type=int, default=os.cpu_count())
    parser.add_argument("--lanes", type=int, help="prill's vector width; by default the processor's")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.only == "chute" and not options.chute:
        parser.error("the chute needs --chute")
    FOLDER.mkdir(exist_ok=True)
    write_bed_data()
    hertz = granular("hertz", HERTZ, "law: hertz")
    jkr = granular("jkr", JKR, "cohesion: jkr, work_of_adhesion: 8.488")
    for work in [bed(), hertz, jkr, *([chute(options.chute.resolve())] if options.chute else [])]:
        if options.only in (None, work.name):
            compare(work, options)
    if options.only in (None, "scaling"):
        compare_sizes(options.rounds)


if __name__ == "__main__":
    main()
