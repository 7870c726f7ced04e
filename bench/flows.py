"""What the measurements of whole flows share: running a scene, keeping the figures and saving the plot."""

import argparse
import importlib
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from alternating import BUILD
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
UNIT_MASS_DENSITY = 6 / np.pi  # for a diameter of 1

Table = NDArray[Any]


def flow_parser(description: str | None, plots: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=BUILD / "prill")
    parser.add_argument("--results", type=Path, default=ROOT / "bench" / "flow_results", help="where figures are kept")
    if plots:
        parser.add_argument("--plot", type=Path, help="only draw the figures that are there, into this picture")
    return parser


def run_file(program: Path, folder: Path, path: Path, *arguments: object) -> dict[str, Any]:
    """Runs a scene, and leaves its last state in the folder as final.csv."""
    command = [program.resolve(), "run", path, "--json", "--final", folder / "final.csv", *arguments]
    printed = subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE).stdout
    result: dict[str, Any] = json.loads(printed)
    return result


def run_scene(program: Path, folder: Path, scene: dict[str, Any], *arguments: object) -> dict[str, Any]:
    (folder / "scene.json").write_text(json.dumps(scene))
    return run_file(program, folder, folder / "scene.json", *arguments)


def read_table(path: Path) -> Table:
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


def slab_fraction(spheres: Table, bottom: float, top: float, area: float) -> float:
    """The exact share of a level slab that spheres cover."""
    radius = spheres["radius"]
    low, high = (np.clip(level - spheres["z"], -radius, radius) for level in (bottom, top))
    return float(np.pi * np.sum(radius**2 * (high - low) - (high**3 - low**3) / 3) / (area * (top - bottom)))


def save_figures(path: Path, figures: dict[str, Any]) -> None:
    """Keeps five digits, and one line for each run."""
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: float(f"{float(text):.5g}"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rounded).replace("{", "\n{").lstrip() + "\n")


def load_figures(path: Path) -> dict[str, Any]:
    figures: dict[str, Any] = json.loads(path.read_text())
    return figures


def new_figure(panels: int) -> Any:
    """A figure and its axes. Only plotting needs matplotlib."""
    return importlib.import_module("matplotlib.pyplot").subplots(
        1, panels, figsize=(3 + 3 * panels, 3.6), layout="constrained"
    )
