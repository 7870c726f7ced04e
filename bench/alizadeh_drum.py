#!/usr/bin/env python3
"""Alizadeh et al.'s experiment: glass beads of 3 mm in a drum of 0.24 m, which turns at 11.6 rpm.

A slice, periodic along the axis, stands for the drum. Over the last 40% of the run, the bed's surface must stand at 27
degrees, within 2, and speeds down the middle of the bed must be within 0.04 m/s rms of the tracers'.
"""

import math
from typing import Any

import numpy as np
from flows import Table, new_figure, read_table
from published import Figure, Run, conclude, frame_vectors, published_parser, sample

RADIUS, LENGTH, BEADS, BEAD, RPM = 0.12, 0.36, 226_080, 0.003, 11.6
SLICE, END, UNSTEADY = 8 * BEAD, 5.0, 0.6
WALL_SPEED = RADIUS * RPM * math.pi / 30
CREDIT = "Measured by Alizadeh et al., doi 10.1002/aic.13982, as tabulated in Lethe's examples."


def drum_scene(end: float, rolling_friction: float) -> dict[str, Any]:
    solid = {"density": 2500, "young": 1e8, "poisson": 0.24, "rolling_friction": rolling_friction}
    tube = {"point": [0, 0, 0], "axis": [0, 1, 0], "radius": RADIUS}
    fill = {"fill": {"cylinder": {**tube, "length": SLICE}}, "count": round(BEADS * SLICE / LENGTH), "radius": BEAD / 2}
    return {
        "time": end,
        "domain": {"min": [0, 0, 0], "max": [0, SLICE, 0], "boundary": ["none", "periodic", "none"]},
        "materials": {"glass": {**solid, "restitution": 0.97, "friction": 0.3}, "wall": solid},
        "pairs": [{"between": ["glass", "wall"], "restitution": 0.85, "friction": 0.35}],
        "walls": [{"cylinder": tube, "material": "wall", "spin": {"axis": [0, -1, 0], "point": [0, 0, 0], "rpm": RPM}}],
        "spheres": [fill],
        "output": {"every": 0.05},
    }


def surface_angle(positions: Table) -> float:
    """The slope of the line above which the bed has under half its density, across the middle half of the drum."""
    across, upward = np.arange(-RADIUS / 2, RADIUS / 2, 2 * BEAD), np.arange(-RADIUS, RADIUS, BEAD / 10)
    tops = []
    for left in across:
        heights = np.sort(positions[np.abs(positions[:, 0] - left - BEAD) < BEAD, 2])
        nearby = np.searchsorted(heights, upward + BEAD) - np.searchsorted(heights, upward - BEAD)
        tops.append(upward[nearby >= nearby.max() / 2][-1])
    return math.atan(np.polyfit(across, tops, 1)[0])


def speed_profile(positions: Table, velocities: Table, angle: float) -> tuple[Table, Table]:
    """Heights above the axis and mean speeds uphill, in layers a bead thick, on the line normal to the surface."""
    cosine, sine = math.cos(angle), math.sin(angle)
    uphill, outward = np.array([cosine, 0, sine]), np.array([-sine, 0, cosine])
    near = np.abs(positions @ uphill) < 3 * BEAD
    heights, speeds, edges = positions[near] @ outward, velocities[near] @ uphill, np.arange(-RADIUS, RADIUS, BEAD)
    counts, height_sums, speed_sums = (np.histogram(heights, edges, weights=w)[0] for w in (None, heights, speeds))
    filled = counts > 0.05 * counts.max()  # a layer with only the odd bead in flight says nothing of the bed
    return height_sums[filled] / counts[filled], speed_sums[filled] / counts[filled]


def main() -> None:
    parser = published_parser(__doc__, END)
    parser.add_argument("--rolling-friction", type=float, default=0, help="between beads, and at the wall")
    options = parser.parse_args()
    run, tracers = Run.named("alizadeh-drum", options), read_table(sample("alizadeh2013_drum_depth_velocity.csv"))
    if not options.kept:
        run.perform(options.program, drum_scene(options.time, options.rolling_friction), options)
    steady = [path for time, path in run.frames() if time >= UNSTEADY * run.scene["time"]]
    positions, velocities = (np.vstack([frame_vectors(path, n) for path in steady]) for n in ("position", "velocity"))
    angle = surface_angle(positions)
    heights, speeds = speed_profile(positions, velocities, angle)
    errors = np.interp(tracers["y"], heights, speeds) - tracers["vx"]
    figures = [
        Figure("angle of the surface, degrees", math.degrees(angle), 27, 2),
        Figure("rms difference from the tracers' speeds, m/s", np.mean(errors**2) ** 0.5, 0, 0.04),
    ]
    rolling = f"rolling friction {run.scene['materials']['glass']['rolling_friction']:g}"
    print(f"{rolling}; the bed's lowest layers move at {speeds[1:4].mean():.3f} m/s, the wall at {WALL_SPEED:.3f}")
    drawing, axes = new_figure(1)
    axes.plot(tracers["vx"], tracers["y"], "o", color="0.4", fillstyle="none", label="tracers")
    axes.plot(speeds, heights, label=f"{run.label}, {rolling}")
    axes.set(xlabel="speed up the slope, m/s", ylabel="height above the axis, m")
    axes.legend()
    drawing.supxlabel(CREDIT, fontsize="x-small")
    conclude(run, figures, run.scene["time"] < END, drawing, options)


if __name__ == "__main__":
    main()
