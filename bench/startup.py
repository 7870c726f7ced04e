#!/usr/bin/env python3
"""Times `prill run` from its launch to the end of its first step, with warm caches, at 262,144 spheres.

The first step ends when the progress bar first shows on a terminal. The time is given in steps of the same scene, at
the rate that `prill bench` measures.
"""

import argparse
import os
import pty
import subprocess
import sys
import time

from alternating import BUILD, Figures, alternate, default_device, run_bench

SPHERES = 262144
TWICE_THE_TILES = ["--set", "domain.max=[160, 80, 40]", "--set", "spheres[0].replicate=[8, 4, 1]"]
SCENES = {"gas": [], "pile": TWICE_THE_TILES, "bed": TWICE_THE_TILES}


def seconds_to_first_step(*arguments: str) -> Figures:
    screen, terminal = pty.openpty()
    began = time.perf_counter()
    with subprocess.Popen([BUILD / "prill", "run", *arguments], stdout=subprocess.DEVNULL, stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        try:
            while b"steps/s" not in shown:
                shown += os.read(screen, 4096)
        except OSError:
            sys.exit(f"prill showed no progress: {shown.decode()}")
        seconds = time.perf_counter() - began
        run.kill()
    os.close(screen)
    return {"seconds": seconds}


def measure(scene: str, rounds: int, device: list[str]) -> None:
    (steady,) = run_bench("--only", scene, "--spheres", SPHERES, *device)
    rivals = {scene: lambda: seconds_to_first_step(scene, *SCENES[scene], *device)}
    seconds = alternate(rivals, rounds)[scene]["seconds"]
    print(
        f"{scene}: {seconds:.2f} s to the first step, the time of {seconds * steady['per_second'] / SPHERES:.0f} steps"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=SCENES)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--device")
    options = parser.parse_args()
    for scene in [options.only] if options.only else SCENES:
        measure(scene, options.rounds, ["--device", options.device or default_device()])


if __name__ == "__main__":
    main()
