#!/usr/bin/env python3
"""Times the built-in scene `gas` on OpenCL against the reference, and against a gas of ten times as many spheres.

Every run starts from a state that has already melted: the larger gas is 5 x 2 x 1 copies of it.
"""

import argparse

from alternating import BUILD, Figures, alternate, run_prill

SIDE = 77.055876204
MELTED = BUILD / "bench" / "melted-gas.csv"


def run_melted(copies: tuple[int, int, int], steps: int, *engine: str) -> Figures:
    box = f"{{min: [0, 0, 0], max: {[SIDE] * 3}}}"
    spheres = f"spheres=[{{file: '{MELTED}', box: {box}, replicate: {list(copies)}}}]"
    domain = f"domain.max={[SIDE * count for count in copies]}"
    result = run_prill("gas", "--set", spheres, "--set", domain, "--steps", steps, *engine)
    return {"rate": result["sphere_steps_per_second"], "bytes": result["device_bytes"] / result["spheres"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device")
    options = parser.parse_args()
    opencl = ["--backend", "opencl", *(["--device", options.device] if options.device else [])]
    MELTED.parent.mkdir(exist_ok=True)
    run_prill("gas", "--steps", 100, "--final", MELTED, *opencl)
    medians = alternate(
        {
            "OpenCL": lambda: run_melted((1, 1, 1), options.steps, *opencl),
            "reference": lambda: run_melted((1, 1, 1), options.steps // 2, "--backend", "reference"),
            "OpenCL, ten times the spheres": lambda: run_melted((5, 2, 1), options.steps, *opencl),
        },
        options.rounds,
    )
    for name, median in medians.items():
        print(f"{name}: {median['rate'] / 1e6:.3g} million sphere-steps/s, {median['bytes']:.0f} device bytes a sphere")
    usual, reference, large = (median["rate"] for median in medians.values())
    print(f"OpenCL is {usual / reference:.2f} times as fast as the reference")
    print(f"ten times the spheres cost {usual / large:.2f} times as much per sphere-step")


if __name__ == "__main__":
    main()
