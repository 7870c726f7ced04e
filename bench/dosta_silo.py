#!/usr/bin/env python3
"""Dosta et al.'s silo: 100,000 spheres of 4 mm are poured onto a gate, settle, and drain once it has vanished.

From 0.5 to 3.5 s after that, 24,000 a second must leave by the large outlet, within 5%, and 7,737 by the small one,
within 8%. --time counts from the opening.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flows import new_figure
from published import Figure, Run, conclude, dosta_scene, draw_peers, published_parser, steel_mesh

SPHERES, POURING, STEADY, END = 100_000, 0.5, 0.5, 3.5


@dataclass(frozen=True)
class Outlet:
    height: float
    rate: float
    share: float  # of the rate, that is allowed
    peers: tuple[str, ...]


OUTLETS = {
    "large": Outlet(-0.0554, 24_000, 0.05, ("LIGGGHTS", "MUSEN")),
    "small": Outlet(-0.0593, 7737, 0.08, ("MUSEN",)),
}


def silo_scene(solver: str, outlet: str, pouring: float, end: float) -> dict[str, Any]:
    height = OUTLETS[outlet].height
    barrel = {"point": [0, 0, 0.025], "axis": [0, 0, 1], "radius": 0.0995, "length": 0.28}
    gate = {"plane": {"point": [0, 0, height], "normal": [0, 0, 1]}, "material": "steel", "until": pouring}
    return dosta_scene(
        solver,
        1.5e-6,
        time=pouring + end,
        domain={"min": [0, 0, height - 0.01], "max": [1, 1, 1], "boundary": ["none", "none", ["open", "none"]]},
        walls=[steel_mesh(f"silo_{outlet}"), gate],
        spheres=[{"fill": {"cylinder": barrel}, "count": SPHERES, "radius": 0.002, "material": "M1"}],
        probes=[{"name": "silo", "box": {"min": [-0.1, -0.1, height], "max": [0.1, 0.1, 1]}}],
        output={"every": 0.1, "frames": "none"},
    )


def main() -> None:
    parser = published_parser(__doc__, END)
    parser.add_argument("--outlet", choices=OUTLETS, default="large")
    parser.add_argument("--pouring", type=float, default=POURING, help="the time for which the gate is shut")
    options = parser.parse_args()
    run, outlet = Run.named(f"dosta-silo-{options.outlet}", options), OUTLETS[options.outlet]
    if not options.kept:
        run.perform(options.program, silo_scene(options.solver, options.outlet, options.pouring, options.time), options)
    rows, pouring = run.stats, run.scene["walls"][1]["until"]
    times, counts = rows["time"] - pouring, rows["silo_count"]
    last = min(times[-1], END)
    early, late = np.interp([STEADY, last], times, counts)
    rate = (early - late) / (last - STEADY) if last > STEADY + 0.05 else None
    figures = [
        Figure("spheres in the silo as it opens", counts[times < 0.01][-1], SPHERES, 0.001 * SPHERES),
        Figure(f"spheres a second from {STEADY} s on", rate, outlet.rate, outlet.share * outlet.rate),
    ]
    drawing, axes = new_figure(1)
    draw_peers(axes, f"case1_{options.outlet}_M1", "count", outlet.peers)
    axes.plot(times[times > -0.01], counts[times > -0.01], label=run.label)
    axes.set(xlabel=f"time since the {options.outlet} outlet opened, s", ylabel="spheres in the silo")
    axes.legend()
    conclude(run, figures, pouring < POURING or run.scene["time"] < pouring + END, drawing, options)


if __name__ == "__main__":
    main()
