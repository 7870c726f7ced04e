import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import prill
from prill._command import command_line

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", prill.PrillWarning)
        yield


@pytest.fixture(autouse=True)
def with_signals():
    """A shell's background job starts with Ctrl-C ignored. The alarm ends the tests if one of them hangs."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(600)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGINT, before)


@pytest.fixture(params=["opencl", "reference"])
def backend(request):
    return request.param


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    """Runs the `prill` command, and returns what it prints."""

    def run(*arguments):
        argv, environment = command_line(*map(str, arguments))
        return subprocess.run(argv, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout

    return run


@pytest.fixture
def python():
    """Runs another interpreter, which must succeed, and returns it."""

    def run(*arguments, **environment):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture
def row(backend):
    """Five spheres of mass 2, far apart along x, with nothing acting on them."""
    spheres = [{"position": [3 * k, 0, 0], "radius": 0.5, "mass": 2} for k in range(5)]
    return prill.World({"dt": 0.01, "spheres": spheres}, backend=backend)


@pytest.fixture
def small_gas():
    """Settings that shrink the built-in gas."""
    return {"spheres.0.count": 500, "domain.max": [10, 10, 10], "spheres.0.fill.max": [10, 10, 10]}
