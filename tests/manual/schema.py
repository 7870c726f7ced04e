"""Checks `prill schema` with jsonschema, and that it judges scenes as the parser does: PROGRAM"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

from scenes import ROOT, read_scene, shipped_scenes

BALL = "spheres: [{position: [0, 0, 0], radius: 1}]\n"
BOX = "{min: [0, 0, 0], max: [9, 9, 9]}"
PLANE = "{point: [0, 0, -1], normal: [0, 0, 1]}"

RIGHT = [
    "spheres:",
    "clumps: {pill: {spheres: [[0, 0, 0, 1], [0, 0, 1, 1]], mass: 2, inertia: [2, 2, 1]}}",
    BALL + "domain: {min: [-5, -5, -5], max: [5, 5, 5], boundary: [wall, periodic, [wall, none]]}\nview:\nwalls:",
    BALL + "dt: auto\nsteps: 1e3\nmaterials: {1: {young: rigid, restitution: 1}, plain: }",
    BALL + "view: {camera: [10, 20], cut: {normal: [1, 0, 0]}, spin: true}",
    "dimensions: 2\ngravity: [0, -1]\nspheres: [{position: [0, 0], radius: 1}]",
    f"spheres: [{{fill: {BOX}, fraction: 0.01, radius: {{sieve: [[1, 0], [2, 1]]}}}}]",
    f"spheres: [{{emit: {BOX}, mass_rate: 1, radius: [1, 2]}}]",
    BALL + "stages: [{duration: 1, until: {speed_below: 1}}, {duration: 1, ramp: 1, set: {gravity: [0, 0, 1]}}]",
]

WRONG = [
    "time: 1",
    "clumps: {pill: {spheres: []}}",
    "clumps: {pill: {spheres: [[0, 0, 0, 1]], count: 3}}",
    "clumps: {pill: {spheres: [[0, 0, 0, 1]], mass: 1, inertia: [1, 1, 1, 0]}}",
    "spheres: {position: [0, 0, 0], radius: 1}",
    "spheres: [{position: [0, 0, 0]}]",
    "spheres: [{position: [0, 0, 0], radius: 0}]",
    "spheres: [{position: [0, 0], radius: 1}]",
    "spheres: [{position: [0, 0, 0, 0], radius: 1}]",
    "spheres: [{position: [0, 0, 0], radius: 1, fixed: 2}]",
    "spheres: [{position: [0, 0, 0], radius: 1, count: 2}]",
    "spheres: [{file: ''}]",
    f"spheres: [{{fill: {BOX}, radius: 1}}]",
    f"spheres: [{{fill: {BOX}, radius: 1, count: 1, fraction: 0.1}}]",
    f"spheres: [{{fill: {BOX}, radius: [1, 2, 3], count: 1}}]",
    "spheres: [{fill: {cylinder: {point: [0, 0], radius: 9, length: 9}}, radius: 1, count: 1}]",
    BALL + "gravty: [0, 0, -1]",
    BALL + "gravity: [0, -1]",
    BALL + "prill: 2",
    BALL + "time: 1\nsteps: 1",
    BALL + "time: 1\nstages: [{duration: 1}]",
    BALL + "steps: 1\nstages: [{duration: 1}]",
    BALL + "stages: [{duration: 1, until: {column: time}}]",
    BALL + "steps: 1.5",
    BALL + "dt: soon",
    BALL + "solver: verlet",
    BALL + "materials: {glass: {restitution: 1.1}}",
    BALL + "materials: {glass: {poisson: -1}}",
    BALL + "materials: {" + ", ".join(f"m{i}: {{}}" for i in range(65)) + "}",
    BALL + "domain: {min: [-5, -5, -5], max: [5, 5, 5], boundary: [wall, wall]}",
    BALL + f"walls: [{{plane: {PLANE}, mesh: part.stl}}]",
    BALL + f"walls: [{{plane: {PLANE}, spin: [0, 0, 1]}}]",
    BALL + f"probes: [{{plane: {PLANE}, box: {BOX}}}]",
    BALL + "rules: [{source: glue.cl, parameters: {strength: much}}]",
    BALL + "output: {frames: png}",
    BALL + "view: {samples: 5}",
]


def keys_of(schema: Any) -> Iterator[tuple[str, Any]]:
    """Every key that a scene may have, with its schema."""
    yield from schema.get("properties", {}).items()
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    for each in [*inner, schema.get("items"), schema.get("additionalProperties")]:
        if each:
            yield from keys_of(each)


def faults(program: str) -> Iterator[str]:
    schema = json.loads(subprocess.check_output([program, "schema"]))
    Draft7Validator.check_schema(schema)
    editor = Draft7Validator(schema)
    for path in [*shipped_scenes(), ROOT / "tests/data/eventful/scene.yaml"]:
        yield from (f"{path}: {error.message}" for error in editor.iter_errors(read_scene(path.read_text())))
    for text in RIGHT + WRONG:
        Path("scene.yaml").write_text(text)
        parser = subprocess.run([program, "check", "scene.yaml"], capture_output=True, text=True, check=False)
        if parser.returncode != (0 if text in RIGHT else 2):
            yield f"the parser misjudges {text!r}: {parser.stderr}"
        if editor.is_valid(read_scene(text)) != (text in RIGHT):
            yield f"the schema misjudges {text!r}"
    keys = list(keys_of(schema))
    yield from (f"{name} has no description" for name, about in keys if not about.get("description"))
    words = {word for page in ROOT.glob("docs/*.md") for word in re.findall(r"\w+", code_of(page.read_text()))}
    yield from (f"the manual does not name the key {name}" for name in {name for name, _ in keys} - words)


def code_of(page: str) -> str:
    return " ".join(re.findall(r"`([^`]+)`", page.replace("```", "`")))


if __name__ == "__main__":
    sys.exit("\n".join(faults(sys.argv[1])) or None)
