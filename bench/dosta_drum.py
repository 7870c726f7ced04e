#!/usr/bin/env python3
"""Dosta et al.'s drum: 30,000 spheres of 2 mm lie on 8,000 of 4 mm, and it turns at 2 rad/s.

The number of small spheres with x and z below zero, every 0.5 s up to 3 s, must be within 1,000 rms of both LIGGGHTS's
and MUSEN's. --liggghts needs the packages liggghts and openmpi-bin.
"""

import argparse
import math
import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from against_liggghts import time_liggghts
from alternating import Figures, alternate
from flows import Table, new_figure, read_table
from published import (
    MATERIALS,
    PEER_STYLES,
    POISSON,
    Figure,
    Run,
    conclude,
    dosta_scene,
    draw_peers,
    peer_curve,
    published_parser,
    sample,
    steel_mesh,
    surface,
)

CASE, END, SOFT_DT, SPIN = "case2", 3.0, 8e-7, 2.0
RADII = {"M1": 0.001, "M2": 0.002}
ZONE = {"min": [-0.2, -0.2, -0.2], "max": [0, 0.2, 0]}


def starting_spheres() -> list[tuple[str, str]]:
    """Each one's material, and its centre as text."""
    named = {radius: name for name, radius in RADII.items()}
    rows = read_table(sample("dosta/drum_spheres.csv.gz"))
    return [(named[row["radius"]], f"{row['x']} {row['y']} {row['z']}") for row in rows]


def drum_scene(folder: Path, solver: str, end: float) -> dict[str, Any]:
    rows = (f"{centre.replace(' ', ',')},{RADII[name]},{name}\n" for name, centre in starting_spheres())
    (folder / "start.csv").write_text("x,y,z,radius,material\n" + "".join(rows))
    spin = {"axis": [0, -1, 0], "point": [0, 0, 0], "rpm": SPIN * 30 / math.pi}
    return dosta_scene(
        solver,
        SOFT_DT,
        time=end,
        walls=[{**steel_mesh("drum"), "spin": spin}],
        spheres=[{"file": str(folder / "start.csv")}],
        probes=[{"name": "zone", "box": ZONE}],
        output={"every": 0.1, "frames": "none"},
    )


def small_in_zone(rows: Table) -> Table:
    """There are two sizes, so the zone's count and its solid volume give the number of each."""
    small, large = (4 / 3 * math.pi * radius**3 for radius in RADII.values())
    solid = rows["zone_fraction"] * np.prod(np.subtract(ZONE["max"], ZONE["min"]))
    return np.asarray(np.rint((rows["zone_count"] * large - solid) / (large - small)))


def liggghts_script(folder: Path, skin: float) -> str:
    names, spheres = list(MATERIALS), starting_spheres()
    atoms = (
        f"{number} {names.index(name) + 1} {2 * RADII[name]} {MATERIALS[name]['density']} {centre}\n"
        for number, (name, centre) in enumerate(spheres, 1)
    )
    (folder / "start.data").write_text(
        f"drum\n\n{len(spheres)} atoms\n{len(names)} atom types\n-0.11 0.11 xlo xhi\n-0.035 0.035 ylo yhi\n"
        f"-0.11 0.11 zlo zhi\n\nAtoms\n\n{''.join(atoms)}"
    )

    moduli = " ".join(str(own["young"]) for own in MATERIALS.values())

    def table(key: str) -> str:
        return f"peratomtypepair {len(names)} " + " ".join(str(surface(a, b)[key]) for a in names for b in names)

    return (
        "units si\nhard_particles yes\natom_style granular\natom_modify map array sort 1000 0.004\nboundary f f f\n"
        f'newton off\ncommunicate single vel yes\nprocessors 1 * 1\nread_data "{folder / "start.data"}"\n'
        f"neighbor {skin} bin\nneigh_modify delay 0\n"
        f"fix young all property/global youngsModulus peratomtype {moduli}\n"
        f"fix poisson all property/global poissonsRatio peratomtype{f' {POISSON}' * len(names)}\n"
        f"fix bounce all property/global coefficientRestitution {table('restitution')}\n"
        f"fix rub all property/global coefficientFriction {table('friction')}\n"
        f"pair_style gran model hertz tangential history\npair_coeff * *\ntimestep {SOFT_DT}\n"
        "fix fall all gravity 9.81 vector 0 0 -1\nfix move all nve/sphere\n"
        f'fix drum all mesh/surface file "{sample("dosta/drum.stl")}" type {names.index("steel") + 1}\n'
        "fix wall all wall/gran model hertz tangential history mesh n_meshes 1 meshes drum\n"
        f"fix turn all move/mesh mesh drum rotate origin 0 0 0 axis 0 -1 0 period {2 * math.pi / SPIN}\n"
    )


def compare_with_liggghts(run: Run, options: argparse.Namespace) -> None:
    """Its best rate among a few skins counts. The bed has barely begun to move, so lists are seldom rebuilt."""
    rates = {}
    for skin in (0.0001, 0.00025, 0.0005):
        set_up = liggghts_script(run.folder, skin)
        rates[skin] = time_liggghts(run.folder, set_up, options.ranks, options.liggghts)["rate"]
    skin, result = max(rates, key=rates.__getitem__), run.result
    step = result["spheres"] / rates[skin]
    whole = step * result["time"] / SOFT_DT
    print(
        f"LIGGGHTS on {options.ranks} ranks, skin {skin}: {1000 * step:.2f} ms a step, over its first "
        f"{options.liggghts} steps only.\n  Extrapolated to {result['time']:.3g} s: {whole:.0f} s, "
        f"{whole / result['wall_seconds']:.0f} times prill's."
    )


def compare_with_older(run: Run, scene: dict[str, Any], options: argparse.Namespace) -> None:
    def timed(own: Run, program: Path) -> Figures:
        own.folder.mkdir(exist_ok=True)
        return {"seconds": own.perform(program, scene, options), "stepping": own.result["seconds"]}

    rivals = {
        "prill": partial(timed, run, options.program),
        "older": partial(timed, Run(run.folder / "older"), options.older),
    }
    new, old = alternate(rivals, options.rounds).values()
    for key, title in (("seconds", "By the clock"), ("stepping", "Stepping")):
        print(f"{title}: {new[key]:.1f} s, and the older program {old[key]:.1f} s: {new[key] / old[key]:.2f} times")


def main() -> None:
    parser = published_parser(__doc__, END)
    parser.add_argument("--older", type=Path, help="another build of prill, which takes turns with this one")
    parser.add_argument("--rounds", type=int, default=1, help="of those turns")
    parser.add_argument("--liggghts", type=int, metavar="STEPS", help="also time LIGGGHTS, over so many steps")
    parser.add_argument("--ranks", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    run = Run.named("dosta-drum", options)
    if options.older and not options.kept:
        compare_with_older(run, drum_scene(run.folder, options.solver, options.time), options)
    elif not options.kept:
        run.perform(options.program, drum_scene(run.folder, options.solver, options.time), options)
    if options.liggghts:
        compare_with_liggghts(run, options)
    times, counts = run.stats["time"], small_in_zone(run.stats)
    judged = 0.5 * np.arange(1, int(2 * min(run.scene["time"], END)) + 1)
    own = np.interp(judged, times, counts)
    print("small spheres in the zone:", *(f"{count:.0f} at {at:g} s;" for at, count in zip(judged, own, strict=True)))
    figures = []
    for peer in PEER_STYLES:
        curve = peer_curve(CASE, peer)
        errors = own - np.interp(judged, curve["t"], curve["z2_m1"])
        figures.append(Figure(f"rms difference from {peer}", np.mean(errors**2) ** 0.5 if len(own) else None, 0, 1000))
    drawing, axes = new_figure(1)
    draw_peers(axes, CASE, "z2_m1")
    axes.plot(times, counts, label=run.label)
    axes.set(xlabel="time, s", ylabel="small spheres with x, z < 0", xlim=(0, max(END, times[-1])))
    axes.legend()
    conclude(run, figures, run.scene["time"] < END, drawing, options)


if __name__ == "__main__":
    main()
