#!/usr/bin/python3
"""Stands in for prill while the manual's commands run. It calls $PRILL_PROGRAM, with less to do."""

import os
import subprocess
import sys
from pathlib import Path

from scenes import ROOT, Scene, read_scene

PROGRAM = os.environ["PRILL_PROGRAM"]
MOST_SPHERES = 200


def without(arguments: list[str], *options: str) -> list[str]:
    """Drops these options, and the value after each."""
    return [
        word for word, before in zip(arguments, ["", *arguments], strict=False) if {word, before}.isdisjoint(options)
    ]


def scene_of(arguments: list[str]) -> Scene | None:
    """None for a particle file, a checkpoint or a run's folder. The manual puts the operand first."""
    if "--resume" in arguments:
        return None
    name = arguments[0] if arguments and not arguments[0].startswith("-") else "default"
    path = Path(name) if name.endswith(".yaml") else ROOT / "scenes" / f"{name}.yaml"
    return read_scene(path.read_text()) if path.is_file() else None


def fewer_spheres(scene: Scene) -> list[str]:
    settings = []
    for index, entry in enumerate(scene["spheres"] or []):
        if "fill" in entry and entry.get("count", MOST_SPHERES) >= MOST_SPHERES:
            settings.append(f"--set=spheres.{index}.count={MOST_SPHERES}")
        if "replicate" in entry and "box" in entry:  # a built-in tile
            low, high = entry["box"]["min"], entry["box"]["max"]
            settings += [
                f"--set=spheres.{index}.replicate=[1,1,1]",
                f"--set=domain.min={low}",
                f"--set=domain.max={high}",
            ]
    return settings


def simulation(command: str, arguments: list[str]) -> list[str]:
    """A few spheres and steps, on the reference back end, which needs no compiling. Later options win."""
    scene = scene_of(arguments)
    added = fewer_spheres(scene) if scene else []
    needs_opencl = (scene and (scene.get("rules") or scene.get("forces"))) or {
        "--profile",
        "--device",
        "--lanes",
    } & set(arguments)
    if not needs_opencl:
        arguments = [*arguments, "--backend=reference"]
    if command != "check" and (scene or {"--steps", "--time"} & set(arguments)):
        arguments = without(arguments, "--steps", "--time")
        added.append("--steps=4" if "--resume" in arguments else "--steps=2")
    if command == "view":
        added += ["--size=64x48", "--set=view.shadows=false"]
        if "--video" in arguments:
            added.append("--frames=2")
        elif "--screenshot" not in arguments:
            added.append("--screenshot=in-place-of-a-window.png")
    return arguments + added


def only(command: str, arguments: list[str], cheapest: str) -> list[str]:
    """Picks one cheap case. Those that were asked for must exist: prill refuses the first that does not, by name."""
    refusal = subprocess.run([PROGRAM, command, *arguments, "--only=unheard-of"], capture_output=True, text=True)
    if "unheard-of" not in refusal.stderr:
        sys.exit(refusal.stderr)
    return [*without(arguments, "--only"), f"--only={cheapest}"]


def shortened(command: str, arguments: list[str]) -> list[str]:
    if "--help" in arguments:
        return arguments
    if "--device" in arguments:  # the manual may name one that is not here
        arguments = [*without(arguments, "--device"), "--device", "0"]
    if command in ("run", "view", "check"):
        return simulation(command, arguments)
    if command == "bench" and "--compare" not in arguments:
        return [*only(command, arguments, "meet"), "--quick", "--spheres=1000"]
    if command == "validate":
        return [*without(only(command, arguments, "cradle"), "--device", "--lanes"), "--backend=reference"]
    return arguments


if __name__ == "__main__":
    words = sys.argv[1:]
    if words and "PRILL_IN_FULL" not in os.environ:
        words[1:] = shortened(words[0], words[1:])
    os.execv(PROGRAM, [PROGRAM, *words])
