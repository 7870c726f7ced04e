"""What the published benchmarks share: their options, a timed run in a folder that is kept, and the verdict."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from alternating import BUILD
from flows import Table, load_figures, read_table, run_scene


def sample(name: str) -> Path:
    path = Path(os.environ.get("PRILL_SAMPLES", "")) / name
    if "PRILL_SAMPLES" not in os.environ or not path.exists():
        sys.exit(f"set PRILL_SAMPLES to a folder that holds {name}; docs/published.md says where it is from")
    return path.resolve()


def published_parser(description: str | None, end: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=BUILD / "prill")
    parser.add_argument("--solver", choices=("impulse", "force"), default="impulse")
    parser.add_argument("--device")
    parser.add_argument("--time", type=float, default=end, help=f"where to end; less than {end:g} shortens the run")
    parser.add_argument("--dt", type=float, help="in place of the benchmark's own step")
    parser.add_argument("--folder", type=Path, help="where the run is kept; by default under build/bench")
    parser.add_argument("--kept", action="store_true", help="judge and draw the run that is there, without running")
    parser.add_argument("--plot", type=Path, help="the picture to draw; by default plot.png in the folder")
    return parser


@dataclass(frozen=True)
class Run:
    """One run's folder: its scene, prill's output under run/, and its result."""

    folder: Path

    @classmethod
    def named(cls, name: str, options: argparse.Namespace) -> "Run":
        folder = (options.folder or BUILD / "bench" / f"{name}-{options.solver}").resolve()
        if options.kept and not (folder / "result.json").exists():
            sys.exit(f"{folder} holds no finished run")
        folder.mkdir(parents=True, exist_ok=True)
        return cls(folder)

    def perform(self, program: Path, scene: dict[str, Any], options: argparse.Namespace) -> float:
        """Returns the seconds from the program's start to its end, which include reading, compiling and output."""
        scene = {"solver": options.solver, "gravity": [0, 0, -9.81], **scene}
        scene |= {"dt": options.dt} if options.dt else {}
        arguments = ["--out", self.folder / "run", "--force", *(["--device", options.device] if options.device else [])]
        (self.folder / "result.json").unlink(missing_ok=True)
        began = time.perf_counter()
        result = run_scene(program, self.folder, scene, *arguments)
        seconds = time.perf_counter() - began
        check = [str(program.resolve()), "check", str(self.folder / "scene.json"), "--json"]
        estimate = json.loads(subprocess.run(check, check=True, capture_output=True).stdout)["device_bytes"]
        result |= {"wall_seconds": seconds, "estimated_bytes": estimate}
        (self.folder / "result.json").write_text(json.dumps(result, indent=1))
        return seconds

    @property
    def scene(self) -> dict[str, Any]:
        return load_figures(self.folder / "scene.json")

    @property
    def result(self) -> dict[str, Any]:
        return load_figures(self.folder / "result.json")

    @property
    def stats(self) -> Table:
        return read_table(self.folder / "run" / "stats.csv")

    @property
    def label(self) -> str:
        return f"prill, {self.scene['solver']} solver"

    def frames(self) -> Iterator[tuple[float, Path]]:
        for entry in ElementTree.parse(self.folder / "run" / "spheres.pvd").iter("DataSet"):
            yield float(entry.attrib["timestep"]), self.folder / "run" / entry.attrib["file"]


def frame_vectors(path: Path, name: str) -> Table:
    """The positions or velocities in one of prill's .vtp files, in order of id."""
    head, _, rest = path.read_bytes().partition(b"<AppendedData")
    found = re.search(rf'"Float64" Name="{name}" .*?NumberOfTuples="(\d+)".*?offset="(\d+)"', head.decode())
    if not found:
        sys.exit(f"{path} has no {name}")
    start = rest.index(b"_") + 1 + int(found[2]) + 8  # an array follows its length in bytes
    return np.frombuffer(rest, "<f8", 3 * int(found[1]), start).reshape(-1, 3)


@dataclass(frozen=True)
class Figure:
    name: str
    measured: float | None  # None if the run ended before it
    expected: float
    tolerance: float

    def misses(self) -> bool:
        return self.measured is not None and not abs(self.measured - self.expected) <= self.tolerance

    def __str__(self) -> str:
        measured = "not reached" if self.measured is None else f"{self.measured:.6g}"
        verdict = "" if self.measured is None else "MISS" if self.misses() else "ok"
        return f"  {self.name:48}{measured:>12}   {self.expected:.6g} ± {self.tolerance:.4g}   {verdict}".rstrip()


def conclude(run: Run, figures: list[Figure], is_short: bool, drawing: Any, options: argparse.Namespace) -> None:
    """Saves the drawing, prints the figures and the time to them, and exits with 1 if any misses."""
    result, picture = run.result, options.plot or run.folder / "plot.png"
    drawing.suptitle("A shortened run" if is_short else "")
    drawing.savefig(picture)
    print(f"{run.label}, dt {result['dt']:.3g} ({run.scene.get('dt', 'auto')}), on {result['device']}")
    used, estimated = result["device_bytes"] / 2**20, result["estimated_bytes"] / 2**20
    if used:
        figures = [
            *figures,
            Figure(f"log2 of {used:.0f} MiB used over {estimated:.0f} estimated", math.log2(used / estimated), 0, 1),
        ]
    print(*figures, sep="\n")
    print(
        f"  {result['wall_seconds']:.1f} s by the clock for {result['time']:.3g} s, {result['seconds']:.1f} of them "
        f"stepping\n  plot: {picture}"
    )
    if is_short:
        print("  This run is SHORTENED, so it is not the benchmark's answer.")
    sys.exit(any(figure.misses() for figure in figures))


# Dosta et al.'s three cases: their materials, and the curves that other programs give for them.
POISSON = 0.2
MATERIALS = {
    "M1": {"young": 1e9, "density": 2500},
    "M2": {"young": 5e8, "density": 2000},
    "steel": {"young": 2.1e11, "density": 7200},
}
SURFACES = {  # restitution and friction
    ("M1", "M1"): (0.5, 0.3),
    ("M1", "M2"): (0.45, 0.2),
    ("M1", "steel"): (0.4, 0.2),
    ("M2", "M2"): (0.4, 0.4),
    ("M2", "steel"): (0.4, 0.2),
    ("steel", "steel"): (0.6, 0.5),
}
PEER_STYLES = {"LIGGGHTS": "--", "MUSEN": ":"}
CREDIT = (
    "Case: Dosta et al., Comput. Phys. Commun. 296, 109066 (2024).\nGrey: reruns from peclet-examples (MIT licence)."
)


def surface(one: str, other: str) -> dict[str, float]:
    restitution, friction = SURFACES.get((one, other)) or SURFACES[other, one]
    return {"restitution": restitution, "friction": friction}


def dosta_scene(solver: str, soft_dt: float, **keys: object) -> dict[str, Any]:
    return {
        "dt": soft_dt if solver == "force" else "auto",
        "materials": {name: {**own, "poisson": POISSON, **surface(name, name)} for name, own in MATERIALS.items()},
        "pairs": [{"between": pair, **surface(*pair)} for pair in SURFACES if pair[0] != pair[1]],
        **keys,
    }


def steel_mesh(name: str) -> dict[str, Any]:
    return {"name": name, "mesh": str(sample(f"dosta/{name}.stl")), "scale": 1, "material": "steel"}


def peer_curve(case: str, peer: str) -> Table:
    return read_table(sample(f"dosta/ref_{case}_{peer.lower()}.csv"))


def draw_peers(axes: Any, case: str, column: str, peers: tuple[str, ...] = tuple(PEER_STYLES)) -> None:
    for peer in peers:
        curve = peer_curve(case, peer)
        axes.plot(curve["t"], curve[column], PEER_STYLES[peer], color="0.4", label=peer)
    axes.figure.supxlabel(CREDIT, fontsize="x-small")
