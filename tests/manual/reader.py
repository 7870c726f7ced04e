"""Does what a reader of the manual would do with each kind of block, in a folder of one page's own."""

import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import dropwhile
from pathlib import Path

from jsonschema import Draft7Validator
from markdown import Block

from scenes import ROOT, read_scene

HERE = Path(__file__).parent

# The commands that are not run, and why. A script of the project's must still exist, and accept its options.
NOT_RUN = {
    r"scripts/.*|\.ci/run": "they install packages, or build and run the tests, of which this is one",
    r"mpirun": "it needs prill-mpi, which has tests of its own",
    r"bench/.*": "they take minutes each, and need the peers",
    r"sudo|apt|apt-get|pip|cmake|cpack|ctest|git": "they build, fetch or install; scripts/fresh-debian runs those",
}

# A block with only some of a scene's keys is laid over this.
REST_OF_SCENE = read_scene("""
dt: 1e-6
materials: {sand: {young: 1e7}, steel: {young: 1e7}}
spheres: [{position: [0.05, 0.05, 0.5], radius: 0.005}]
""")

REST_OF_PROGRAM = """
#include <math.h>
#include <prill/prill.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    prill_world_def given = prill_default_world_def();
    given.backend = PRILL_BACKEND_REFERENCE;
    given.gravity.z = -9.81;
    const prill_wall_def given_wall = prill_default_wall_def();
    const prill_sphere given_spheres[] = {
        {.position.z = 1, .radius = 0.1}, {.position.z = 2, .radius = 0.1}, {.position.z = 3, .radius = 0.1}};
    prill_world *world;
    prill_error error;
    if (prill_world_create(&given, &world, &error) || prill_world_add_wall(world, &given_wall, &error) ||
        prill_world_add_spheres(world, given_spheres, 3, &error))
        return 1;
    {
%s
    }
    prill_world_destroy(world);
}
"""

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


class Fault(Exception):
    """The manual is wrong."""


def is_like(printed: str, shown: str) -> bool:
    """Numbers match to 1e-4, and three dots match anything."""
    pattern = ".*?".join(f"({NUMBER.pattern})".join(map(re.escape, NUMBER.split(part))) for part in shown.split("..."))
    found = re.fullmatch(pattern, printed, re.DOTALL)
    numbers = NUMBER.findall(shown.replace("...", " "))
    return found is not None and all(
        math.isclose(float(a), float(b), rel_tol=1e-4, abs_tol=1e-9)
        for a, b in zip(found.groups(), numbers, strict=True)
    )


class Reader:
    def __init__(self, program: Path, folder: Path, editor: Draft7Validator) -> None:
        self.build, self.folder, self.editor = program.parent, folder, editor
        tools = folder / "build"
        tools.mkdir()
        (tools / "prill").symlink_to(HERE / "short_prill.py")
        (tools / "python3").symlink_to(sys.executable)
        checking = os.environ.get("PRILL_CHECKING_LINKS", "")
        for name, libraries in ("prill", "-lprill"), ("prill_io", "-lprill_io -lprill"):
            (tools / f"{name}.pc").write_text(
                f"Name: {name}\nDescription: as built\nVersion: 0\nCflags: -I{ROOT}/host/include\n"
                f"Libs: {checking} -L{self.build} -Wl,-rpath,{self.build} {libraries}\n"
            )
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copytree(ROOT / "bench/results", folder / "bench/results")
        self.environment = os.environ | {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(tools),
            "PRILL_PROGRAM": str(program),
            "PRILL_NATIVE": str(self.build),
            "PYTHONPATH": str(ROOT / "python"),
        }

    def shell(self, command: str, in_full: bool = False) -> str:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-ec", command],
            cwd=self.folder,
            env=self.environment | ({"PRILL_IN_FULL": ""} if in_full else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise Fault(f"`{command}` gave exit code {done.returncode}:\n{done.stdout[-500:]}{done.stderr[-2000:]}")
        return done.stdout

    def check_script(self, script: str, arguments: list[str]) -> None:
        if not os.access(ROOT / script, os.X_OK):
            raise Fault(f"{script} is not a program")
        if script == "scripts/run":
            self.shell(shlex.join(["prill", "run", *arguments]))
        elif script in ("scripts/test", "scripts/sanitize"):
            # Criterion sets the variable for its workers, and this is not to be one.
            self.shell(shlex.join(["env", "-u", "BXFI_MAP", str(self.build / "prill_tests"), *arguments, "--list"]))
        elif script.endswith(".py") and arguments:
            self.shell(shlex.join(["python3", str(HERE / "parse_only.py"), str(ROOT / script), *arguments]))

    def command(self, line: str, in_full: bool = False) -> str:
        words = list(dropwhile(re.compile(r"\w+=").match, shlex.split(line, comments=True)))
        if not words or not any(re.fullmatch(pattern, words[0]) for pattern in NOT_RUN):
            return self.shell(line, in_full)
        if "/" in words[0]:
            self.check_script(words[0], words[1:])
        return ""

    def commands(self, block: Block) -> None:
        for line in block.text.replace("\\\n", " ").splitlines():
            self.command(line)

    def session(self, block: Block) -> None:
        for exchange in re.split(r"^\$ ", block.text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            line, shown = exchange.split("\n", 1)
            printed = self.command(line, in_full=True)
            if not is_like(printed, shown):
                raise Fault(f"`{line}` printed:\n{printed}")

    def scene(self, block: Block) -> None:
        scene, name = read_scene(block.text), block.file
        if not name:
            is_whole = "spheres" in scene and ("time" in scene or "steps" in scene)
            scene, name = scene if is_whole else REST_OF_SCENE | scene, "snippet.yaml"
            (self.folder / name).write_text(json.dumps(scene))
        for error in self.editor.iter_errors(scene):
            raise Fault(f"the schema refuses it: {error.message}")
        # To check compiles a rule; to run would also compile a solver for it.
        self.shell(f"prill {'check' if scene.get('rules') or scene.get('forces') else 'run'} {name}")

    def program(self, block: Block) -> None:
        is_whole = "main(" in block.text
        (self.folder / "snippet.c").write_text(block.text if is_whole else REST_OF_PROGRAM % block.text)
        warnings = "-Wall -Wextra -Werror" + ("" if is_whole else " -Wno-unused")
        self.shell(f"cc -std=c11 {warnings} snippet.c -o snippet $(pkg-config --cflags --libs prill_io) -lm; ./snippet")

    def read(self, block: Block) -> None:
        if block.file:
            (self.folder / block.file).write_text(block.text)
        actions = {"sh": self.commands, "console": self.session, "yaml": self.scene, "c": self.program}
        if block.language in actions:
            actions[block.language](block)
        elif block.language == "python" and not block.file:
            self.shell(shlex.join(["python3", "-c", block.text]))
        elif block.language not in ("text", "cmake") and not block.file:
            raise Fault(f'nothing runs a block of "{block.language}"; name a known language, or save it with file=')
