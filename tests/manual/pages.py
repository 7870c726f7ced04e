"""Follows the README, docs/, examples/ and the help's examples, in the current folder: PROGRAM [PAGE...]

Each page runs from top to bottom, in a folder that holds examples/ and a user's files (USERS_FILES). A block's language
says what is done with it, and `file=NAME` after the language also saves it for later blocks.

    sh        Each line must succeed. Runs are shortened by short_prill.py, and reader.NOT_RUN lists what is left out.
    console   The lines after `$ ` run in full, and must print the other lines. Three dots stand for anything.
    yaml      A scene, or some keys of one. It must pass the schema, and run.
    c         A program, or statements that may use `world` and `error`. It must compile without warnings, and succeed.
    python    It must succeed.
    text      Not run; nor is cmake.
    others    They must be saved, and a later block must name the file.

The page of recipes changes the sources, so its blocks are left to tests/packaging/recipes.py.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from jsonschema import Draft7Validator
from markdown import blocks_of, broken_links, inline_code_of
from reader import Fault, Reader

from scenes import ROOT, shipped_scenes

# What the manual supposes that its reader has: a LAMMPS data file, dumps, plain centres, a closed mesh and pairs.
USERS_FILES = """
printf 'x,y,z,radius,type\\n0.01,0.01,0.01,0.004,2\\n0.03,0.03,0.03,0.005,1\\n' >two.csv
prill convert two.csv bed.data --density 2500
prill run gas --set output.frames=dump --out gas
cat gas/frames/spheres_*.dump >pour.dump
cp pour.dump dump.1000
printf '2\\n\\nC 0 0 0\\nC 2 0 0\\n' >centres.xyz
corners=('0 0 0' '200 0 0' '0 200 0' '0 0 200')
for face in 0,1,2 0,1,3 0,2,3 1,2,3; do
    echo 'facet normal 0 0 0 outer loop'
    for corner in ${face//,/ }; do echo "vertex ${corners[corner]}"; done
    echo 'endloop endfacet'
done | cat <(echo solid part) - <(echo endsolid part) >part.stl
cp examples/meet_pairs.csv pairs.csv
rm -r two.csv gas build examples bench
"""

RECIPES = ROOT / "docs/extending.md"

Step = tuple[str, Callable[[], object]]


class Manual:
    def __init__(self, program: Path) -> None:
        self.program = program
        self.editor = Draft7Validator(json.loads(self.output("schema")))
        names = re.findall(r"^  (\w+)  ", self.output("--help"), re.MULTILINE)
        self.helps = {name: self.output(name, "--help") for name in names}
        Path("users-files").mkdir()
        Reader(program, Path("users-files").resolve(), self.editor).shell(USERS_FILES)

    def output(self, *arguments: str) -> str:
        return subprocess.check_output([self.program, *arguments], text=True)

    def new_reader(self, name: str) -> Reader:
        return Reader(self.program, Path(shutil.copytree("users-files", f"reading-{name}")).resolve(), self.editor)

    def check_mention(self, code: str) -> None:
        """Code in a sentence may have placeholders, so it is not run; but what it names must exist."""
        first, *rest = code.split()
        if first in ("prill", "build/prill") and rest and rest[0][0].islower():
            known = re.findall(r"--[\w-]+", self.helps.get(rest[0], ""))
            if not known or not set(re.findall(r"(?<!\S)--[\w-]+", code)) <= set(known):
                raise Fault(f"prill has no `{code}`")
        elif re.fullmatch(r"(scripts|bench|examples|docs)/[\w./-]+", first) and not (ROOT / first).exists():
            raise Fault(f"there is no {first}")

    def page_steps(self, path: Path) -> Iterator[Step]:
        page, reader = path.read_text(), self.new_reader(path.stem)
        blocks = list(blocks_of(page))
        yield from ((path.name, partial(fail, f"the link to {link} is broken")) for link in broken_links(path))
        yield from ((path.name, partial(self.check_mention, code)) for code in inline_code_of(page))
        if page.count("```") != 2 * len(blocks):
            yield path.name, partial(fail, "a fence is not understood")
        for index, block in enumerate([] if path == RECIPES else blocks):
            yield f"{path.name}:{block.line}", partial(reader.read, block)
            is_input = block.file and block.language not in ("yaml", "c", "sh", "cmake")
            if is_input and not any(str(block.file) in later.text for later in blocks[index + 1 :]):
                yield f"{path.name}:{block.line}", partial(fail, f"nothing uses {block.file}")

    def example_steps(self) -> Iterator[Step]:
        """Each scene as `prill init` writes it, and then with the options that its comments suggest."""
        for path in shipped_scenes():
            reader = self.new_reader(path.name)
            yield path.name, partial(reader.command, f"prill init {path.stem}")
            for options in ["", *re.findall(r"#.*?(--\w+ .*)", path.read_text())]:
                yield path.name, partial(reader.command, f"prill run {path.name} {options}")
        reader = self.new_reader("example-tables")
        for path in ROOT.glob("examples/*.csv"):
            for line in re.findall(r"^# (prill .*)", path.read_text(), re.MULTILINE):
                yield path.name, partial(reader.command, line)

    def help_steps(self) -> Iterator[Step]:
        reader, listed = self.new_reader("help"), "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
        for name, text in [("", self.output("--help")), *self.helps.items()]:
            yield f"prill {name} --help", partial(reader.command, text.split("Example:\n")[1])
            for option in [f"prill {name}", *re.findall(r"^  (--\w+)", text, re.MULTILINE)]:
                if not re.search(f"`[^`]*{option}\\b", listed):
                    yield f"prill {name} --help", partial(fail, f"docs/ does not describe {option}")

    def steps(self, pages: list[Path]) -> Iterator[Step]:
        for path in pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            yield from self.page_steps(path)
        if not pages:
            yield from self.example_steps()
            yield from self.help_steps()


def fail(message: str) -> None:
    raise Fault(message)


def main() -> None:
    faults = []
    for place, step in Manual(Path(sys.argv[1]).resolve()).steps([Path(page).resolve() for page in sys.argv[2:]]):
        try:
            step()
        except Fault as fault:
            faults.append(f"{place}: {fault}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
