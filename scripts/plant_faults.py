#!/usr/bin/env python3
"""Plants the faults of tests/planted_faults.toml, one at a time, and checks that the tests named there catch each.

It works on a copy of the sources in build/planted. Run it when the tests pass. A missed fault gives exit code 1.
"""

import argparse
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "build" / "planted"
Fault = dict[str, str]


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=COPY, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def copy_with(fault: Fault) -> None:
    """Writes only the files that differ, so that little is rebuilt."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")[:-1]
    compiled = {path for folder in ("host", "kernels", "tests") for path in (COPY / folder).rglob("*.*")}
    for stale in compiled - {COPY / name for name in names}:
        stale.unlink()
    for name in names:
        content, target = (ROOT / name).read_bytes(), COPY / name
        if name == fault["file"]:
            if content.count(fault["right"].encode()) != 1:
                sys.exit(f"{name} must have this exactly once: {fault['right']}")
            content = content.replace(fault["right"].encode(), fault["wrong"].encode())
        if not target.exists() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)


def build(target: str) -> None:
    configuring = [] if (COPY / "build" / "Makefile").exists() else [["-S", ".", "-B", "build"]]
    for arguments in [*configuring, ["--build", "build", "--parallel", str(os.cpu_count()), "--target", target]]:
        if (done := run("cmake", *arguments)).returncode:
            sys.exit(done.stdout)


def first_failure(fault: Fault) -> str | None:
    if "case" in fault:
        build("prill_program")
        done = run("build/prill", "validate", "--backend", fault["backend"], "--only", fault["case"])
        failure = re.search(r"^(.*?) +FAILED$", done.stdout, re.MULTILINE)
    else:
        build("prill_tests")
        done = run("build/prill_tests", "--jobs", "1", "--fail-fast", "--filter", fault["tests"])
        failure = re.search(r"^\[FAIL\] (\S+?):?( |$)", done.stdout, re.MULTILINE)
    if "does not compile" in done.stdout or "Tested: 0 " in done.stdout or (done.returncode and not failure):
        sys.exit(done.stdout)
    return " ".join(failure[1].split()) if failure else None


def main() -> None:
    faults: dict[str, Fault] = tomllib.loads((ROOT / "tests" / "planted_faults.toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="FAULT", help=f"by default all: {', '.join(faults)}")
    names = parser.parse_args().names or list(faults)
    if unknown := set(names) - set(faults):
        parser.error(f"there is no fault {unknown.pop()}")
    missed = False
    for name in names:
        copy_with(faults[name])
        failure = first_failure(faults[name])
        print(f"{name}: caught by {failure}" if failure else f"{name}: MISSED", flush=True)
        missed |= not failure
    sys.exit(missed)


if __name__ == "__main__":
    main()
