#!/usr/bin/env python3
"""Dosta et al.'s impact: a steel ball of 20 mm strikes 25,000 spheres of 2 mm at 5 m/s.

The ball's lowest point must be within 2 mm, and its height at 0.04 s within 4 mm, of both LIGGGHTS's and MUSEN's.
"""

from typing import Any

import numpy as np
from flows import new_figure
from published import (
    PEER_STYLES,
    Figure,
    Run,
    conclude,
    dosta_scene,
    draw_peers,
    frame_vectors,
    peer_curve,
    published_parser,
    sample,
    steel_mesh,
)

CASE, END, JUDGED = "case3_25k", 0.1, 0.04


def impact_scene(solver: str, end: float) -> dict[str, Any]:
    ball = {"position": [0, 0, 0.06], "velocity": [0, 0, -5], "radius": 0.01, "material": "steel"}
    bed = {"file": str(sample("dosta/impact_25k_spheres.csv.gz")), "material": "M1"}
    walls = [steel_mesh("impact_box")]
    return dosta_scene(solver, 5e-7, time=end, walls=walls, spheres=[ball, bed], output={"every": 0.001})


def main() -> None:
    options = published_parser(__doc__, END).parse_args()
    run = Run.named("dosta-impact", options)
    if not options.kept:
        run.perform(options.program, impact_scene(options.solver, options.time), options)
    times, heights = np.array([(time, frame_vectors(path, "position")[0, 2]) for time, path in run.frames()]).T
    lowest = heights.min() if heights.argmin() < len(heights) - 1 or run.scene["time"] >= JUDGED else None
    later = float(np.interp(JUDGED, times, heights)) if run.scene["time"] >= JUDGED else None
    figures = []
    for peer in PEER_STYLES:
        curve = peer_curve(CASE, peer)
        expected = float(np.interp(JUDGED, curve["t"], curve["z"]))
        figures.append(Figure(f"lowest z, against {peer}", lowest, curve["z"].min(), 0.002))
        figures.append(Figure(f"z at {JUDGED} s, against {peer}", later, expected, 0.004))
    drawing, axes = new_figure(1)
    draw_peers(axes, CASE, "z")
    axes.plot(times, heights, label=run.label)
    axes.set(xlabel="time, s", ylabel="height of the ball, m")
    axes.legend()
    conclude(run, figures, run.scene["time"] < END, drawing, options)


if __name__ == "__main__":
    main()
