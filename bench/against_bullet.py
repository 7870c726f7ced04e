#!/usr/bin/env python3
"""Times prill against Bullet on the same spheres between the same walls.

prill first melts the gas or settles the pile, and both programs start from that state with the same dt. Bullet runs
on one thread, with sleeping off, its default solver, and whichever broadphase is fastest in a trial. Its warm-up steps
are not timed; prill takes as many steps in all, and every one is timed. prill measures both final states.

Needs Debian's libbullet-dev and g++, and a configured build folder.
"""

import argparse
import json
import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alternating import BUILD, Figures, alternate, run_prill

DT = 0.03
BROADPHASES = ("tree", "deferred-tree", "sweep")
TRIAL_STEPS = 5
UNIT_MASS_DENSITY = 6 / math.pi


@dataclass(frozen=True)
class Workload:
    name: str
    spheres: int
    side: float
    height: float
    gravity: float
    restitution: float
    friction: float
    source: dict[str, Any]
    preparing_steps: int

    def path(self, ending: str) -> Path:
        return BUILD / "bench" / f"{self.name}-{self.spheres}{ending}"


def gas(scale: float) -> Workload:
    spheres = round(262144 * scale)
    side = (spheres / UNIT_MASS_DENSITY / 0.3) ** (1 / 3)
    box = {"min": [0, 0, 0], "max": [side] * 3}
    fill = {"fill": box, "count": spheres, "radius": 0.5, "random_speed": math.sqrt(3)}
    return Workload("gas", spheres, side, side, 0, 1, 0, fill, preparing_steps=100)


def pile(scale: float) -> Workload:
    """The built-in pile's tiles, settled again once walls have taken the place of its periodic faces."""
    copies = max(1, round(4 * math.sqrt(scale)))
    box = {"min": [0, 0, 0], "max": [20, 20, 40]}
    tiles = {"file": str(BUILD.parent / "scenes/tiles/pile.csv"), "box": box, "replicate": [copies, copies, 1]}
    return Workload("pile", 8192 * copies**2, 20 * copies, 40, 1, 0.5, 0.5, tiles, preparing_steps=400)


def write_scene(work: Workload, entry: dict[str, Any]) -> Path:
    scene = {
        "dt": DT,
        "gravity": [0, 0, -work.gravity],
        "domain": {"min": [0, 0, 0], "max": [work.side, work.side, work.height]},
        "materials": {
            "grain": {"density": UNIT_MASS_DENSITY, "restitution": work.restitution, "friction": work.friction}
        },
        "spheres": [entry],
    }
    work.path(".json").write_text(json.dumps(scene))
    return work.path(".json")


def prepare(work: Workload, engine: list[str]) -> None:
    """Melts or settles the spheres, unless an earlier comparison has left their state."""
    if work.path(".csv").exists():
        return
    run_prill(write_scene(work, work.source), "--steps", work.preparing_steps, "--final", work.path(".csv"), *engine)


def run_from(work: Workload, state: Path, steps: int, engine: list[str]) -> dict[str, Any]:
    return run_prill(write_scene(work, {"file": str(state)}), "--steps", steps, *engine)


def measure_state(work: Workload, state: Path) -> dict[str, Any]:
    return run_from(work, state, 0, ["--backend", "reference"])


def run_bullet(work: Workload, broadphase: str, warm_up: int, steps: int, timeout: float | None = None) -> float:
    """Sphere-steps per second."""
    settings = {
        **{name: getattr(work, name) for name in ("side", "height", "gravity", "restitution", "friction")},
        "start": work.path(".csv"),
        "final": work.path("-bullet.csv"),
        "dt": DT,
        "broadphase": broadphase,
        "warm_up": warm_up,
        "steps": steps,
    }
    command = [str(BUILD / "prill_bullet"), *(f"{name}={value}" for name, value in settings.items())]
    seconds = float(subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=timeout).stdout)
    return work.spheres * steps / seconds


def fastest_broadphase(work: Workload, timeout: float) -> str:
    rates = {}
    for broadphase in BROADPHASES:
        try:
            rates[broadphase] = run_bullet(work, broadphase, TRIAL_STEPS, TRIAL_STEPS, timeout)
            print(f"  trial of {broadphase}: {rates[broadphase]:.3g} sphere-steps/s", file=sys.stderr)
        except subprocess.TimeoutExpired:
            print(f"  trial of {broadphase}: not set up and finished within {timeout:g} s", file=sys.stderr)
    if not rates:
        sys.exit("no broadphase finished its trial; raise --trial-seconds")
    return max(rates, key=rates.__getitem__)


def figures(work: Workload, rate: float, start: dict[str, Any], end: dict[str, Any]) -> Figures:
    found = {"rate": rate, "mean overlap": end["mean_overlap"], "greatest overlap": end["max_overlap"]}
    if work.restitution == 1:
        found["energy drift"] = end["kinetic_energy"] / start["kinetic_energy"] - 1
    return found


def compare(work: Workload, options: argparse.Namespace) -> None:
    engine = ["--backend", options.backend, *(["--device", options.device] if options.device else [])]
    prepare(work, engine)
    start = measure_state(work, work.path(".csv"))
    broadphase = options.broadphase or fastest_broadphase(work, options.trial_seconds)

    def prill() -> Figures:
        end = run_from(work, work.path(".csv"), options.warm_up + options.steps, engine)
        return figures(work, end["sphere_steps_per_second"], start, end)

    def bullet() -> Figures:
        rate = run_bullet(work, broadphase, options.warm_up, options.steps)
        return figures(work, rate, start, measure_state(work, work.path("-bullet.csv")))

    medians = alternate({"prill": prill, "Bullet": bullet}, options.rounds)
    print(f"{work.name}: {work.spheres} spheres, {options.warm_up + options.steps} steps, broadphase {broadphase}")
    for name, median in medians.items():
        accuracy = ", ".join(f"{key} {100 * value:.3g}%" for key, value in median.items() if key != "rate")
        print(f"  {name:7}{median['rate'] / 1e6:8.3f} million sphere-steps/s; {accuracy}")
    print(f"  prill is {medians['prill']['rate'] / medians['Bullet']['rate']:.1f} times as fast", flush=True)


def main() -> None:
    workloads = {"gas": gas, "pile": pile}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=workloads, help="one workload, not both")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of spheres")
    parser.add_argument("--steps", type=int, default=30, help="steps that are timed in Bullet")
    parser.add_argument("--warm-up", type=int, default=20, help="steps before those")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--broadphase", choices=BROADPHASES, help="skips the trial")
    parser.add_argument("--trial-seconds", type=float, default=120, help="for each broadphase, set-up included")
    parser.add_argument("--backend", choices=("opencl", "reference"), default="opencl")
    parser.add_argument("--device")
    options = parser.parse_args()
    build = ["cmake", "--build", str(BUILD), "--target", "prill_program", "prill_bullet"]
    subprocess.run(build, check=True, stdout=sys.stderr)
    (BUILD / "bench").mkdir(exist_ok=True)
    for name in [options.only] if options.only else workloads:
        compare(workloads[name](options.scale), options)


if __name__ == "__main__":
    main()
