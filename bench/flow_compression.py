#!/usr/bin/env python3
"""Compresses a gas of glass beads slowly to 10 kPa, and measures the packing that it jams in.

The method is that of Agnolin and Roux, Phys. Rev. E 76, 061302 (2007): equal spheres under Hertz's law, in a periodic
box whose three sides each hold the pressure, at an inertial number of no more than 1e-3.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import Table, flow_parser, read_table, run_scene, save_figures

DIAMETER, DENSITY, PRESSURE = 1e-3, 2500, 1e4
AT_REST = 3e-9  # the kinetic energy of a sphere, over the pressure times its diameter cubed
UNIT_TIME = DIAMETER * np.sqrt(DENSITY * np.pi / 6 / PRESSURE)  # the inertial number is a strain rate times this


def contacts_without_rattlers(contacts: Table, fewest: int) -> float:
    pairs = np.c_[contacts["id1"], contacts["id2"]].astype(int)
    while True:
        counts = np.bincount(pairs.ravel())
        held = (counts[pairs] >= fewest).all(axis=1)
        if held.all():
            return float(pairs.size / np.count_nonzero(counts))
        pairs = pairs[held]


def compress(program: Path, count: int, friction: float, restitution: float) -> dict[str, Any]:
    side = DIAMETER * np.cbrt(count * np.pi / 6 / 0.45)
    box = {"min": [0, 0, 0], "max": [side] * 3}
    deform = {part: {"stress": PRESSURE} for part in ("xx", "yy", "zz")} | {"max_rate": 1e-3 / UNIT_TIME}
    glass = {"density": DENSITY, "young": 7e10, "poisson": 0.3, "restitution": 1, "friction": 0}
    lossy = {"restitution": restitution, "friction": friction}
    scene = {
        "solver": "force",
        "dt": 4e-4 * UNIT_TIME,  # a dozen steps for the briefest contact, since only the packing matters
        "domain": {**box, "boundary": "periodic"},
        "materials": {"glass": glass},
        "spheres": [{"fill": box, "count": count, "radius": DIAMETER / 2, "random_speed": DIAMETER / UNIT_TIME}],
        # An elastic gas first forgets the lattice that it was placed on.
        "stages": [
            {"duration": 20 * UNIT_TIME},
            {
                "duration": 900 * UNIT_TIME,
                "set": {"materials.glass": lossy, "domain.deform": deform},
                "until": {"column": "kinetic_energy", "below": AT_REST * count * PRESSURE * DIAMETER**3},
            },
        ],
        "output": {"every": 50 * UNIT_TIME, "frames": "csv", "contacts": True},
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = run_scene(program, folder, scene, "--out", folder / "run")
        last = read_table(folder / "run" / "stats.csv")[-1]
        contacts = read_table(max((folder / "run" / "frames").glob("contacts_*.csv")))
    return {
        "friction": friction,
        "restitution": restitution,
        **{key: result[key] for key in ("device", "spheres")},
        "pressure": last["domain_stress_zz"],
        "energy": last["kinetic_energy"] / (count * PRESSURE * DIAMETER**3),
        "fraction": last["domain_fraction"],
        "contacts": contacts_without_rattlers(contacts, 2 if friction else 4),
    }


def main() -> None:
    parser = flow_parser(__doc__, plots=False)
    parser.add_argument("--spheres", type=int, default=4000)
    parser.add_argument("--frictions", nargs="+", type=float, default=[0, 0.3])
    parser.add_argument("--restitution", type=float, default=0.5)
    options = parser.parse_args()
    runs = []
    for friction in options.frictions:
        runs.append(compress(options.program, options.spheres, friction, options.restitution))
        print(runs[-1], flush=True)
    save_figures(options.results / "compression.json", {"runs": runs})


if __name__ == "__main__":
    main()
