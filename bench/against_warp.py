#!/usr/bin/env python3
"""Times prill against the same work written on NVIDIA Warp's hash grid: on CUDA where there is one, else on the CPU.

search  sorts the spheres of `pile` into cells and lists their neighbours, against prill's three stages together
step    steps `bed` under the same Hooke's law with contact history, in float, once with lists that Warp's grid rebuilds
        only when a sphere has drifted, and once with a search of the grid in every step

Warp gets its spheres already in spatial order. On a CPU it runs on one thread. Errors are against prill's reference,
in double, on one tile. Needs `pip install warp-lang`.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from alternating import BUILD, Figures, alternate, default_device, report, run_bench, run_prill
from numpy.typing import NDArray
from warp_bed import DT, TILE_SIDE, WarpBed


def tiling(copies: int) -> list[str]:
    side = TILE_SIDE * copies
    return [f"--set=domain.max=[{side}, {side}, 40]", f"--set=spheres[0].replicate=[{copies}, {copies}, 1]"]


def spheres_of(scene: str, copies: int) -> NDArray[np.float64]:
    """Rows of x, y, z and radius."""
    tile = np.loadtxt(BUILD.parent / "scenes" / "tiles" / f"{scene}.csv", delimiter=",", skiprows=1)
    shifts = [[TILE_SIDE * x, TILE_SIDE * y, 0, 0] for x in range(copies) for y in range(copies)]
    return np.concatenate([tile + shift for shift in shifts])


def compare_search(options: argparse.Namespace) -> None:
    spheres = spheres_of("pile", options.copies)
    touching = run_prill("pile", *tiling(1), "--steps", 0, "--backend", "reference")["contacts"] * options.copies**2
    found = run_prill("pile", *tiling(options.copies), "--steps", 0, "--device", options.device)["contacts"]
    bed = WarpBed(spheres, TILE_SIDE * options.copies, options.warp_device)

    def prill() -> Figures:
        stages = "--only=hash", "--only=sort", "--only=narrowphase"
        results = run_bench(*stages, "--quick", "--spheres", len(spheres), "--device", options.device)
        return {"rate": 1 / sum(1 / result["per_second"] for result in results), "error in pairs": found / touching - 1}

    def warp() -> Figures:
        began = time.perf_counter()
        for _ in range(options.searches):
            bed.search()
        bed.finish()
        rate = options.searches * len(spheres) / (time.perf_counter() - began)
        return {"rate": rate, "error in pairs": bed.touching_pairs() / touching - 1}

    medians = alternate({"prill": prill, "Warp": warp}, options.rounds)
    report(f"search: {len(spheres)} spheres, Warp on {bed.device}", medians, "spheres")


def compare_steps(options: argparse.Namespace) -> None:
    spheres = spheres_of("bed", options.copies)

    def energy_error(energy: float, steps: int) -> float:
        tile = run_prill("bed", *tiling(1), "--steps", steps, "--backend", "reference")
        if tile["dt"] != DT:
            sys.exit("the built-in bed has changed; bring warp_bed.py up to date")
        return float(energy / (tile["kinetic_energy"] * options.copies**2) - 1)

    def prill() -> Figures:
        result = run_prill("bed", *tiling(options.copies), "--steps", options.steps, "--device", options.device)
        error = energy_error(result["kinetic_energy"], options.steps)
        return {"rate": result["sphere_steps_per_second"], "error in kinetic energy": error}

    def warp(steps: int, keeps_lists: bool) -> Figures:
        bed = WarpBed(spheres, TILE_SIDE * options.copies, options.warp_device)
        began = time.perf_counter()
        bed.run(steps, keeps_lists)
        rate = (steps + 1) * len(spheres) / (time.perf_counter() - began)
        return {"rate": rate, "error in kinetic energy": energy_error(bed.kinetic_energy(), steps)}

    rivals: dict[str, Callable[[], Figures]] = {
        "prill": prill,
        "Warp, lists": partial(warp, options.steps, True),
        "Warp, grid": partial(warp, max(1, options.steps // 10), False),
    }
    report(
        f"bed: {len(spheres)} spheres, {options.steps} steps, a tenth for the grid", alternate(rivals, options.rounds)
    )


def main() -> None:
    comparisons = {"search": compare_search, "step": compare_steps}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=comparisons)
    parser.add_argument("--copies", type=int, default=4, help="of the tile of 8,192 spheres, along each side")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--searches", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", default=default_device(), help="prill's")
    parser.add_argument("--warp-device", help="cpu, or cuda:N; by default CUDA where there is one")
    options = parser.parse_args()
    for name in [options.only] if options.only else comparisons:
        comparisons[name](options)


if __name__ == "__main__":
    main()
