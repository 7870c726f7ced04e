#!/usr/bin/env python3
"""Measures prill-mpi beside one process.

efficiency  two ranks of one thread with twice the spheres, against one; and LAMMPS on `bed` in the same way
memory      the peak of each of 8 ranks with 4 million spheres, against one process's, with checkpoints
balance     the greatest share of the hopper's spheres, over the mean, while it drains
traffic     messages and bytes on 8 and 27 ranks, against rank_model.py

Needs the packages lammps and time.
"""

import argparse
import functools
import json
import os
import shutil
import subprocess
from dataclasses import replace
from typing import Any

from against_lammps import FOLDER, Setup, bed, run_lammps, write_bed_data
from alternating import BUILD, MPIRUN, Figures, alternate, run_prill
from rank_model import SCENES, predict

GAS_SIDE = 77.055876204


def run_ranks(ranks: int, *arguments: object, before: tuple[str, ...] = ()) -> dict[str, Any]:
    """One rank is plain prill. Each has one thread, on a core of its own if there are enough."""
    program = BUILD / ("prill-mpi" if ranks > 1 else "prill")
    command = [*MPIRUN, ranks, "--oversubscribe", *before, program, "run", *arguments, "--json"]
    environment = os.environ | {"POCL_MAX_PTHREAD_COUNT": "1"}
    done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, env=environment)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def copies_of(name: str, across: int, along: int = 1) -> list[str]:
    """The arguments for a built-in scene that is so many times as wide and as long."""
    if name == "gas":
        corner = [across * GAS_SIDE, along * GAS_SIDE, GAS_SIDE]
        keys = {"domain.max": corner, "spheres.0.fill.max": corner, "spheres.0.count": 262144 * across * along}
    else:
        keys = {"domain.max": [80 * across, 80 * along, 40], "spheres.0.replicate": [4 * across, 4 * along, 1]}
    return [name, *(f"--set={key}={value}" for key, value in keys.items())]


def prill_rate(name: str, steps: int, side: int, ranks: int) -> Figures:
    result = run_ranks(ranks, *copies_of(name, side * ranks, side), "--steps", steps // side)
    return {"rate": result["sphere_steps_per_second"] / ranks}


def lammps_rate(side: int, ranks: int) -> Figures:
    work = replace(bed(), commands=f"replicate {side * ranks} {side} 1\n{bed().commands}")
    return {"rate": run_lammps(work, Setup(ranks, "on", 0.02), work.steps // side**2)["rate"] / ranks}


def efficiency(options: argparse.Namespace) -> None:
    write_bed_data()
    lengths = {"bed": 1000, "pile": 60, "gas": 100}
    rates = {name: functools.partial(prill_rate, name, steps, options.side) for name, steps in lengths.items()}
    for name, rate in (rates | {"LAMMPS's bed": functools.partial(lammps_rate, options.side)}).items():
        medians = alternate({"one": functools.partial(rate, 1), "two": functools.partial(rate, 2)}, options.rounds)
        one, two = medians["one"]["rate"], medians["two"]["rate"]
        print(
            f"{name}: {one / 1e6:.3g} million sphere-steps/s alone, and each of two ranks {two / one:.0%} of that",
            flush=True,
        )


def peak_bytes(ranks: int, *arguments: object) -> int:
    """Of the rank that takes the most."""
    log = FOLDER / "peaks"
    log.unlink(missing_ok=True)
    run_ranks(ranks, *arguments, before=("time", "--format=%M", "--append", f"--output={log}"))
    return 1024 * max(map(int, log.read_text().split()))


def memory(_: argparse.Namespace) -> None:
    out = FOLDER / "large"
    for name, scene in {"bed": copies_of("bed", 8, 4), "gas": copies_of("gas", 4, 4)}.items():
        run_prill(name, "--steps", 1, "--out", out, "--force")  # so that no peak is the compiler's
        run_ranks(2, name, "--steps", 1)
        runs = {
            "from the scene": [*scene, "--steps", 4, "--set=output.every=1", "--out", out, "--force"],
            "from its checkpoint": ["--resume", out, "--steps", 8],
        }
        peaks = {ranks: {title: peak_bytes(ranks, *run) for title, run in runs.items()} for ranks in (1, 8)}
        for title in runs:
            one, most = peaks[1][title], peaks[8][title]
            print(f"{name}, {title}: {one / 1e6:.0f} MB alone, and {most / 1e6:.0f} MB on a rank: {most / one:.3f}")
    shutil.rmtree(out)


def balance(_: argparse.Namespace) -> None:
    result = run_ranks(4, BUILD.parent / "examples/hopper.yaml")
    print(f"hopper on 4: at worst {result['worst_imbalance']:.3f}, and {result['removed']} spheres have left")


def traffic(_: argparse.Namespace) -> None:
    for name, scene in SCENES.items():
        steps = 60 if scene.is_rigid else 800
        for ranks in 8, 27:
            result, model = run_ranks(ranks, name, "--steps", steps), predict(scene, ranks)
            counted = {
                "ghosts": result["ghosts"] / ranks,
                "messages": result["messages"] / steps,
                "bytes": result["message_bytes"] / steps,
            }
            figures = (f"{key} {value:.4g}, model {model[key] / value - 1:+.0%}" for key, value in counted.items())
            print(f"{name} on {ranks}: {'; '.join(figures)}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (efficiency, memory, balance, traffic)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=parts, action="append", help="repeatable")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--side", type=int, default=1, help="for efficiency: a rank has this many scenes, squared")
    options = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    for name in options.only or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
