#!/usr/bin/env python3
"""Times about 1,000 spheres on OpenCL against the reference. At this size, launches cost more than the work.

The gas is the built-in one in a smaller box. The pile and the bed are poured once, and both back ends start from there.
"""

import argparse
import math
from functools import partial

from alternating import BUILD, Figures, alternate, report, run_prill

SPHERES = 1000
FOLDER = BUILD / "bench"
SIDE = (SPHERES * math.pi / 6 / 0.3) ** (1 / 3)
STEPS = {"gas": 2000, "pile": 400, "bed": 4000}
POURING_STEPS = {"pile": 1000, "bed": 40000}


def small_scene(name: str, device: list[str]) -> list[str]:
    if name == "gas":
        box = f"[{SIDE}, {SIDE}, {SIDE}]"
        settings = [f"domain.max={box}", f"spheres[0].fill.max={box}", f"spheres[0].count={SPHERES}"]
        return [name, *(f"--set={setting}" for setting in settings)]
    scene, poured = [name, "--set=domain.max=[10, 10, 40]"], FOLDER / f"small-{name}.csv"
    fill = f"{{fill: {{min: [0, 0, 0], max: [10, 10, 20]}}, count: {SPHERES}, radius: [0.45, 0.55]}}"
    run_prill(*scene, f"--set=spheres=[{fill}]", "--steps", POURING_STEPS[name], "--final", poured, *device)
    return [*scene, f"--set=spheres=[{{file: '{poured}'}}]"]


def figures(*arguments: object) -> Figures:
    result = run_prill(*arguments)
    return {"rate": result["sphere_steps_per_second"], "kinetic energy": result["kinetic_energy"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=STEPS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--device")
    options = parser.parse_args()
    opencl = ["--backend", "opencl", *(["--device", options.device] if options.device else [])]
    FOLDER.mkdir(exist_ok=True)
    for name in [options.only] if options.only else STEPS:
        run = partial(figures, *small_scene(name, opencl), "--steps", STEPS[name])
        rivals = {"OpenCL": partial(run, *opencl), "reference": partial(run, "--backend", "reference")}
        report(f"{name}: {SPHERES} spheres, {STEPS[name]} steps", alternate(rivals, options.rounds))


if __name__ == "__main__":
    main()
