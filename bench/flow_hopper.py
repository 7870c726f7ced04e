#!/usr/bin/env python3
"""Drains a flat-bottomed silo through three round outlets from two fill heights, and compares with Beverloo's law.

Grains have a mean diameter and mass of about 1, under gravity 1. They settle on a gate, which then vanishes. The rate
is the slope of the mass that has left against time, once the flow is steady; the bulk density is that of a probe in the
settled bed. The law is rate = 0.58 * bulk density * sqrt(g) * (D - 1.4 d)^2.5.
"""

import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from flows import UNIT_MASS_DENSITY, flow_parser, load_figures, new_figure, read_table, run_scene, save_figures

OUTLETS, HEIGHTS, RADIUS = (7, 9, 11), (28, 42), 12
SETTLING, STARTING, MEASURING = 22, 8, 20  # times
SIDES = 64


def beverloo(outlet: Any) -> Any:
    """The rate for a unit of bulk density."""
    return 0.58 * (outlet - 1.4) ** 2.5


def write_floor(path: Path, outlet: float, radius: float) -> None:
    """A ring, whose hole has the area of the outlet."""
    hole = outlet / 2 * math.sqrt(2 * math.pi / SIDES / math.sin(2 * math.pi / SIDES))
    angles = [2 * math.pi * k / SIDES for k in range(SIDES)]
    corners = [f"v {r * math.cos(angle)} {r * math.sin(angle)} 0\n" for angle in angles for r in (hole, radius + 1)]
    faces = [
        f"f {k + 1} {k + 2} {(k + 3) % (2 * SIDES) + 1} {(k + 2) % (2 * SIDES) + 1}\n" for k in range(0, 2 * SIDES, 2)
    ]
    path.write_text("".join(corners + faces))


def drain(program: Path, outlet: float, height: float, radius: float, solver: str, friction: float) -> dict[str, Any]:
    silo = {"point": [0, 0, 0], "axis": [0, 0, 1], "radius": radius, "length": height * 0.6 / 0.3}
    core = {"min": [-radius / 2, -radius / 2, 0.15 * height], "max": [radius / 2, radius / 2, 0.75 * height]}
    scene = {
        "solver": solver,
        "dt": 1.6e-3 if solver == "force" else 0.02,
        "time": SETTLING + STARTING + MEASURING,
        "gravity": [0, 0, -1],
        "domain": {"min": [0, 0, -3], "max": [1, 1, 1], "boundary": ["none", "none", ["open", "none"]]},
        "materials": {"grain": {"density": UNIT_MASS_DENSITY, "restitution": 0.5, "friction": friction}},
        "contact": {"law": "hooke", "stiffness": 5000},
        "walls": [
            {"cylinder": silo},
            {"mesh": "floor.obj"},
            {"plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}, "until": SETTLING},
        ],
        "spheres": [{"fill": {"cylinder": silo}, "fraction": 0.3, "radius": [0.45, 0.55]}],
        "probes": [{"name": "core", "box": core}],
        "output": {"every": 2, "frames": "none"},
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_floor(folder / "floor.obj", outlet, radius)
        result = run_scene(program, folder, scene, "--out", folder / "run")
        rows = read_table(folder / "run" / "stats.csv")
    settled = rows[np.argmin(np.abs(rows["time"] - SETTLING))]
    steady = rows[rows["time"] >= SETTLING + STARTING - 0.1]
    density = float(settled["core_fraction"] * UNIT_MASS_DENSITY)
    rate = float(np.polyfit(steady["time"], steady["removed_mass"], 1)[0])
    return {
        "outlet": outlet,
        "height": height,
        "spheres": result["spheres"] + result["removed"],
        "bulk_density": density,
        "rate": rate,
        "of_beverloo": rate / (density * beverloo(outlet)),
        **{key: result[key] for key in ("device", "seconds")},
        "drained": rows["removed_mass"][rows["time"] >= SETTLING - 0.1].tolist(),
    }


def exponent(runs: list[dict[str, Any]]) -> float:
    return float(np.polyfit(np.log([run["outlet"] - 1.4 for run in runs]), np.log([run["rate"] for run in runs]), 1)[0])


def plot(path: Path, picture: Path) -> None:
    runs = load_figures(path)["runs"]
    figure, (drained, rates) = new_figure(2)
    outlets = np.linspace(runs[0]["outlet"] - 1, runs[-1]["outlet"] + 1)
    rates.fill_between(outlets - 1.4, 0.85 * beverloo(outlets), 1.15 * beverloo(outlets), color="0.88")
    rates.loglog(outlets - 1.4, beverloo(outlets), color="0.4", label="Beverloo, within 15%")
    for height, colour, marker in zip(sorted({run["height"] for run in runs}), ("C0", "C1"), "ox", strict=True):
        own = [run for run in runs if run["height"] == height]
        points = [run["outlet"] - 1.4 for run in own], [run["rate"] / run["bulk_density"] for run in own]
        rates.plot(
            *points, marker, color=colour, fillstyle="none", label=f"{height} d deep: exponent {exponent(own):.2f}"
        )
        for run in own:
            drained.plot(2 * np.arange(len(run["drained"])), run["drained"], color=colour)
    for run in runs[::2]:
        drained.annotate(
            f"D = {run['outlet']} d", (2 * len(run["drained"]) - 2, run["drained"][-1]), ha="right", va="bottom"
        )
    drained.set(xlabel="time since opening, √(d/g)", ylabel="mass drained, grains")
    rates.set(xlabel="D/d - 1.4", ylabel="rate / bulk density")
    rates.xaxis.set_minor_formatter("{x:g}")
    rates.xaxis.set_major_formatter("{x:g}")
    rates.legend()
    figure.savefig(picture)


def main() -> None:
    parser = flow_parser(__doc__)
    parser.add_argument("--solver", choices=("force", "impulse"), default="force")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the silo's sizes, for a quick trial")
    parser.add_argument("--friction", type=float, default=0.5)
    options = parser.parse_args()
    path = options.results / f"hopper_{options.solver}_{options.friction:g}.json"
    if options.plot:
        plot(path, options.plot)
        return
    runs, scale = [], options.scale
    for outlet in OUTLETS:
        for height in HEIGHTS:
            runs.append(
                drain(options.program, outlet * scale, height * scale, RADIUS * scale, options.solver, options.friction)
            )
            print({key: value for key, value in runs[-1].items() if key != "drained"}, flush=True)
            save_figures(path, {"runs": runs})
    print(f"exponent {exponent(runs):.3f}")


if __name__ == "__main__":
    main()
