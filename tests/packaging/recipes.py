"""Follows docs/extending.md in the current folder, and checks what each recipe has added: [PROGRAM]

It copies the sources, makes the page's changes to them, and builds once. A block whose `file=` is in a folder of the
sources is a new file or, if it is a diff, a new row. The other blocks are read as on any page. Given a PROGRAM that was
built so, it only checks. tests/manual must be on Python's path.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import column_recipe
import law_recipe
from jsonschema import Draft7Validator
from markdown import blocks_of
from reader import Reader

from scenes import ROOT

CHECKS = {"A contact law": law_recipe.check, "A column": column_recipe.check}

SOURCES = ["bench", "cmake", "examples", "host", "kernels", "tests"]
BACK_ENDS = {"reference": ["--backend", "reference"], "opencl": ["--backend", "opencl", "--lanes", "1"]}


def is_change(block):
    return block.file is not None and block.file.split("/")[0] in SOURCES


def add_row(path, diff):
    lines = diff.splitlines(keepends=True)
    assert [line[0] for line in lines if line[0] != " "] == ["+"], f"{path.name} must gain one row, and lose none"
    context, table = "".join(line[1:] for line in lines if line[0] == " "), path.read_text()
    assert table.count(context) == 1, f"{path.name} must have these lines just once:\n{context}"
    path.write_text(table.replace(context, "".join(line[1:] for line in lines)))


def follow(recipe, sources):
    new_file, row = filter(is_change, blocks_of(recipe))
    assert row.language == "diff"
    (sources / new_file.file).parent.mkdir(exist_ok=True)
    with (sources / new_file.file).open("x") as file:
        file.write(new_file.text)
    add_row(sources / row.file, row.text)


def build(recipes):
    sources = Path("sources")
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, sources / folder)
    shutil.copy(ROOT / "CMakeLists.txt", sources)
    for recipe in recipes:
        follow(recipe, sources)
    # This is also the one check that the program builds and runs without its optional parts.
    options = ["CMAKE_BUILD_TYPE=None", "CMAKE_C_FLAGS=-O0", "PRILL_WARNINGS_AS_ERRORS=ON"]
    options += [f"PRILL_{part}=OFF" for part in ("VIEWER", "MPI", "TESTS", "INSTALL")]
    subprocess.run(["cmake", "-S", sources, "-B", "made", *(f"-D{option}" for option in options)], check=True)
    subprocess.run(["cmake", "--build", "made", "--target", "prill_program", f"-j{os.cpu_count()}"], check=True)
    return Path("made/prill")


class Prill:
    """The new program on one back end, in a folder of its own."""

    def __init__(self, program, options, folder):
        self.program, self.options, self.folder = program, options, folder
        folder.mkdir(parents=True)

    def attempt(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def run(self, *arguments):
        done = self.attempt("run", *arguments, *self.options, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def write(self, name, scene):
        (self.folder / name).write_text(json.dumps(scene, indent=1))
        return name


def read_the_rest(recipe, program, folder):
    folder.mkdir(parents=True)
    reader = Reader(
        program, folder.resolve(), Draft7Validator(json.loads(subprocess.check_output([program, "schema"])))
    )
    for block in blocks_of(recipe):
        if not is_change(block):
            reader.read(block)


def main():
    sections = (ROOT / "docs/extending.md").read_text().split("\n## ")[1:]
    recipes = dict(section.split("\n", 1) for section in sections)
    program = (Path(sys.argv[1]) if sys.argv[1:] else build(recipes.values())).resolve()
    for title, recipe in recipes.items():
        read_the_rest(recipe, program, Path(title.replace(" ", "-"), "page"))
        for name, options in BACK_ENDS.items():
            print(f"{title}, on the back end {name}", file=sys.stderr)
            CHECKS[title](Prill(program, options, Path(title.replace(" ", "-"), name)))


if __name__ == "__main__":
    main()
