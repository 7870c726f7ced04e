#!/usr/bin/env python3
"""Measures what a frame and a row of statistics cost, as a share of the 1,000 steps between two of them.

A few per cent drown in the noise of whole runs. So a run writes a frame every few steps, and is compared with one that
writes only its first and last. That gives the time for which a frame holds the run up, writing thread included.
"""

import argparse
import shutil
import time

from alternating import BUILD, Figures, alternate, run_prill

FOLDER = BUILD / "bench" / "output-cost"


def run_writing(scene: str, steps: int, every: float, *others: str) -> Figures:
    shutil.rmtree(FOLDER, ignore_errors=True)
    began = time.perf_counter()
    result = run_prill(scene, "--steps", steps, "--out", FOLDER, "--set", f"output.every={every}", *others)
    return {"whole": time.perf_counter() - began, "step": result["seconds"] / steps}


def measure(scene: str, frames: int, apart: int, rounds: int, *others: str) -> None:
    dt = run_prill(scene, "--steps", 1, *others)["dt"]
    steps = frames * apart
    many, few = alternate(
        {
            f"{scene}, {frames + 1} frames": lambda: run_writing(scene, steps, apart * dt, *others),
            f"{scene}, 2 frames": lambda: run_writing(scene, steps, steps * dt, *others),
        },
        rounds,
    ).values()
    frame = (many["whole"] - few["whole"]) / (frames - 1)
    share = frame / (1000 * few["step"])
    print(f"{scene}: {1e3 * frame:.0f} ms a frame, {1e3 * few['step']:.3g} ms a step: {share:.1%} of 1,000 steps")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["bed", "gas"])
    parser.add_argument("--frames", type=int, default=10)
    parser.add_argument("--format", default="vtp")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", default="")
    options = parser.parse_args()
    others = [f"--set=output.frames={options.format}", *([f"--device={options.device}"] if options.device else [])]
    for scene, apart in {"bed": 100, "gas": 10}.items():
        if options.only in (None, scene):
            measure(scene, options.frames, apart, options.rounds, *others)
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()
