"""Compares rivals fairly on a noisy machine: their runs take turns, and each is judged by its median."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build"
MPIRUN = ("mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "-np")

Figures = Mapping[str, float]


def ask_prill(*arguments: object) -> dict[str, Any]:
    command = [str(BUILD / "prill"), *map(str, arguments), "--json"]
    result: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result


def run_prill(*arguments: object) -> dict[str, Any]:
    """The result of `prill run` with these arguments."""
    return ask_prill("run", *arguments)


def run_bench(*arguments: object) -> list[dict[str, Any]]:
    """The first device's results from `prill bench`, which fails unless they are verified."""
    return list(ask_prill("bench", *arguments)["devices"][0]["results"])


def default_device() -> str:
    return next((str(device["index"]) for device in ask_prill("devices")["devices"] if device["default"]), "0")


def alternate(rivals: Mapping[str, Callable[[], Figures]], rounds: int) -> dict[str, Figures]:
    """Runs each rival once per round, logs every run, and returns the median of each of its figures."""
    runs: dict[str, list[Figures]] = {name: [] for name in rivals}
    for number in range(1, rounds + 1):
        for name, measure in rivals.items():
            runs[name].append(measure())
            figures = ", ".join(f"{key} {value:.4g}" for key, value in runs[name][-1].items())
            print(f"  round {number}, {name}: {figures}", file=sys.stderr)
    return {
        name: {key: statistics.median(run[key] for run in own_runs) for key in own_runs[0]}
        for name, own_runs in runs.items()
    }


def report(title: str, medians: dict[str, Figures], unit: str = "sphere-steps") -> None:
    """Prints each rival's rate and other figures, and how the first compares with the rest."""
    print(title)
    for name, median in medians.items():
        rest = ", ".join(f"{key} {value:.8g}" for key, value in median.items() if key != "rate")
        print(f"  {name:12}{median['rate'] / 1e6:8.3f} million {unit}/s; {rest}")
    first, *others = medians
    for name in others:
        print(f"  {first} is {medians[first]['rate'] / medians[name]['rate']:.2f} times as fast as {name}", flush=True)
