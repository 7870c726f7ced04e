#!/usr/bin/env python3
"""Pours frictionless equal spheres, and measures how densely they settle.

The scene is examples/packing.yaml. The packing fraction is the exact share of a slab that spheres cover, away from the
floor and the surface.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import ROOT, Table, flow_parser, load_figures, new_figure, read_table, run_file, save_figures, slab_fraction

DIAMETER, SIDE = 0.01, 0.16  # as in the scene
MARGIN = 5  # diameters left out at the bottom and at the top


def fraction_between(spheres: Table, low: float, high: float) -> float:
    return slab_fraction(spheres, low * DIAMETER, high * DIAMETER, SIDE**2)


def pour(program: Path, solver: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        result = run_file(program, Path(name), ROOT / "examples" / "packing.yaml", "--set", f"solver={solver}")
        spheres = read_table(Path(name) / "final.csv")
    height = int(spheres["z"].max() / DIAMETER)
    return {
        "solver": solver,
        **{key: result[key] for key in ("device", "spheres", "mean_overlap", "kinetic_energy")},
        "fraction": fraction_between(spheres, MARGIN, height - MARGIN),
        "profile": [fraction_between(spheres, level, level + 1) for level in range(height + 2)],
    }


def plot(results: Path, picture: Path) -> None:
    figure, axes = new_figure(1)
    axes.axhspan(0.63, 0.65, color="0.88", label="0.63 to 0.65")
    for run in load_figures(results / "packing.json")["runs"]:
        axes.plot(np.arange(len(run["profile"])) + 0.5, run["profile"], label=f"{run['solver']}: {run['fraction']:.3f}")
    axes.set(xlabel="height, diameters", ylabel="packing fraction", ylim=(0.5, 0.7))
    axes.legend(loc="lower center")
    figure.savefig(picture)


def main() -> None:
    parser = flow_parser(__doc__)
    parser.add_argument("--solvers", nargs="+", choices=("impulse", "force"), default=["impulse"])
    options = parser.parse_args()
    if options.plot:
        plot(options.results, options.plot)
        return
    runs = [pour(options.program, solver) for solver in options.solvers]
    save_figures(options.results / "packing.json", {"runs": runs})
    for run in runs:
        print(f"{run['solver']}: {run['fraction']:.4f}")


if __name__ == "__main__":
    main()
