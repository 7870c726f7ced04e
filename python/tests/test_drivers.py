"""Finding the driver of `prill[cpu]`. The system's PoCL stands in for it, so nothing is downloaded."""

import json
import os
import sys
from pathlib import Path

import pytest

from prill import _drivers

LIST_DEVICES = """
import ctypes, json, os, pathlib, subprocess, sys
import prill
from prill._command import command_line
prill._drivers.SYSTEM_VENDORS = pathlib.Path(sys.argv[1])
here = [device.platform for device in prill.devices()]
getenv = ctypes.CDLL(None).getenv
argv, environment = command_line("devices", "--json")
listed = json.loads(subprocess.check_output(argv, env=environment))["devices"]
print(json.dumps([here, [device["platform"] for device in listed], bool(getenv(b"OCL_ICD_VENDORS"))]))
"""


@pytest.fixture
def system(tmp_path, monkeypatch):
    """The system's folder of ICD files, empty."""
    folder = tmp_path / "vendors"
    folder.mkdir()
    monkeypatch.setattr(_drivers, "SYSTEM_VENDORS", folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in _drivers.CHOOSING_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def driver(tmp_path, monkeypatch, system):
    """The path of the runtime's library, in an environment that is laid out as pip leaves it."""
    packages = tmp_path / "environment/lib/python3/site-packages"
    record = packages / "intel_opencl_rt-2026.2.1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: intel-opencl-rt\nVersion: 2026.2.1\n")
    (record / "RECORD").write_text("../../libintelocl.so-gdb.py,,\n../../libintelocl.so,,\n")
    library = tmp_path / "environment/lib/libintelocl.so"
    library.touch()
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    return library


def listed():
    folder = Path(_drivers.settings()["OCL_ICD_VENDORS"])
    return sorted(file.read_text() for file in folder.iterdir())


def test_without_the_extra_nothing_is_set_or_written(system, monkeypatch):
    monkeypatch.setattr(sys, "path", [path for path in sys.path if not any(Path(path).glob("intel_opencl_rt-*"))])
    assert _drivers.settings() == {}
    assert not Path("cache").exists()


def test_the_systems_drivers_are_listed_too_as_they_come_and_go(driver, system):
    assert listed() == [f"{driver}\n"]
    (system / "gpu.icd").write_text("libgpu.so.1\n")
    (system / "notes.txt").write_text("not a driver\n")
    (system / "unreadable.icd").symlink_to("nothing")
    assert listed() == [f"{driver}\n", "libgpu.so.1\n"]
    (system / "gpu.icd").unlink()
    assert listed() == [f"{driver}\n"]


@pytest.mark.parametrize("name", ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES"])
def test_the_users_choice_of_drivers_stands(driver, monkeypatch, name):
    monkeypatch.setenv(name, "chosen")
    assert _drivers.settings() == {}


def test_the_systems_copy_of_the_same_driver_is_preferred_while_it_exists(driver, system, tmp_path):
    theirs = tmp_path / "libintelocl.so.2025"
    (system / "intel.icd").write_text(f"{theirs}\n")
    assert f"{driver}\n" in listed()
    theirs.touch()
    assert _drivers.settings() == {}


def test_a_damaged_list_is_written_again(driver):
    (file,) = Path(_drivers.settings()["OCL_ICD_VENDORS"]).iterdir()
    file.write_text("")
    assert listed() == [f"{driver}\n"]


def test_a_cache_that_cannot_be_written_does_not_hide_the_driver(driver, tmp_path, monkeypatch):
    Path("cache").write_text("a file")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert listed() == [f"{driver}\n"]


def test_the_package_and_the_program_load_the_driver_and_no_other_child_is_told(driver, system, python):
    installed = sorted(Path("/usr/lib").glob("*/libpocl.so.2"))
    if not installed:
        pytest.skip("PoCL is not installed")
    driver.unlink()
    driver.symlink_to(installed[0])
    pocl = ["Portable Computing Language"]
    assert json.loads(python("-c", LIST_DEVICES, system).stdout) == [pocl, pocl, False]
