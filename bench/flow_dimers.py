#!/usr/bin/env python3
"""Compresses a gas of frictionless dimers slowly, and measures the packing that it jams in.

The periodic box holds a pressure on all three sides, at an inertial number of no more than 1e-3. Units are the members'
diameter, their density and that pressure.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import flow_parser, read_table, run_scene, save_figures

UNIT_TIME = np.sqrt(np.pi / 6)  # the inertial number is a strain rate times this
AT_REST = 1e-8  # the kinetic energy of a dimer


def compress(program: Path, count: int, aspect: float) -> dict[str, Any]:
    apart = aspect - 1
    volume = np.pi / 6 * (1 + 1.5 * apart - 0.5 * apart**3)
    box = {"min": [0, 0, 0], "max": [np.cbrt(count * volume / 0.3)] * 3}
    deform = {part: {"stress": 1} for part in ("xx", "yy", "zz")}
    scene = {
        "solver": "force",
        "dt": 2e-3 * UNIT_TIME,  # a dozen steps for the briefest contact, since only the packing matters
        "domain": {**box, "boundary": "periodic", "deform": {part: {"rate": -0.02 / UNIT_TIME} for part in deform}},
        "materials": {"grain": {"density": 1, "young": 1e5, "restitution": 0.9, "friction": 0}},
        "clumps": {"dimer": {"spheres": [[0, 0, -apart / 2, 0.5], [0, 0, apart / 2, 0.5]]}},
        "spheres": [{"fill": box, "clump": "dimer", "count": count, "random_speed": 0.3}],
        # The gas is brought quickly to a fraction of 0.55, at which it still flows freely.
        "stages": [
            {"duration": np.log(0.55 / 0.3) / 0.06 * UNIT_TIME},
            {
                "duration": 400 * UNIT_TIME,
                "set": {"materials.grain.restitution": 0.5, "domain.deform": deform | {"max_rate": 1e-3 / UNIT_TIME}},
                "until": {"column": "kinetic_energy", "below": AT_REST * count},
            },
        ],
        "output": {"every": 10 * UNIT_TIME},
    }
    with tempfile.TemporaryDirectory() as name:
        result = run_scene(program, Path(name), scene, "--out", Path(name) / "run")
        last = read_table(Path(name) / "run" / "stats.csv")[-1]
    return {
        "aspect": aspect,
        **{key: result[key] for key in ("device", "clumps")},
        "pressure": last["domain_stress_zz"],
        "energy": last["kinetic_energy"] / count,
        "fraction": last["domain_fraction"],
        "contacts": 2 * result["contacts"] / count,
    }


def main() -> None:
    parser = flow_parser(__doc__, plots=False)
    parser.add_argument("--dimers", type=int, default=500)
    parser.add_argument("--aspects", nargs="+", type=float, default=[1.35], help="length over width")
    options = parser.parse_args()
    runs = []
    for aspect in options.aspects:
        runs.append(compress(options.program, options.dimers, aspect))
        print(runs[-1], flush=True)
    save_figures(options.results / "dimers.json", {"runs": runs})


if __name__ == "__main__":
    main()
