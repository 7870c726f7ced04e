"""The `prill` command, and what pip is told. `scripts/fresh-debian` tries the installed package as a whole."""

import os
import re
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "prill"]


def test_the_command_prints_what_the_program_does(program, python):
    assert python("-m", "prill", "schema").stdout == program("schema")


def test_the_exit_code_is_the_programs():
    done = subprocess.run([*COMMAND, "run", "no such scene.yaml"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "no such scene.yaml" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT])
def test_the_program_takes_pythons_place_and_ignores_none_of_its_signals(tmp_path, number):
    stand_in = tmp_path / "prill"
    stand_in.write_text(f"#!/bin/sh\necho $$\nulimit -c 0\nkill -{number:d} $$\n")
    stand_in.chmod(0o755)
    with subprocess.Popen(
        COMMAND,
        env=os.environ | {"PRILL_NATIVE": str(tmp_path)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    ) as process:
        assert int(process.stdout.read()) == process.pid
    assert process.returncode == -number


def test_a_missing_program_is_named(tmp_path):
    done = subprocess.run(COMMAND, env=os.environ | {"PRILL_NATIVE": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 3
    assert done.stderr == f"prill: cannot run {tmp_path}/prill: No such file or directory\n"


def test_a_failed_build_names_the_packages_that_the_scripts_install(root):
    lists = re.findall(r"^(?:program|viewer)_packages=\((.*?)\)", (root / "scripts/setup.sh").read_text(), re.M | re.S)
    named = re.findall(r"sudo apt install (.*)", (root / "pyproject.toml").read_text())
    assert len(lists) == 2
    assert sorted(" ".join(named).split()) == sorted(" ".join(lists).split())
