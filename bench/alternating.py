"""Compares rivals fairly on a noisy machine: their runs take turns, and each is judged by its median."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build"

Figures = Mapping[str, float]


def run_prill(*arguments: object) -> dict[str, Any]:
    """The result of `prill run` with these arguments."""
    command = [str(BUILD / "prill"), "run", "--json", *map(str, arguments)]
    result: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result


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
