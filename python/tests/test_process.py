"""Threads, interrupts, forks and memory."""

import ctypes
import gc
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import prill

ENDLESS = 10**12


def test_worlds_on_threads_give_what_they_give_alone(small_gas, backend):
    def hash_for(seed):
        world = prill.World("gas", set=small_gas | {"seed": seed}, backend=backend)
        world.step(40)
        return world.stats.state_hash

    alone = [hash_for(seed) for seed in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hash_for, range(1, 5))) == alone
    assert len(set(alone)) == 4


def test_other_threads_run_during_a_call():
    os.mkfifo("late.yaml")

    def write():
        Path("late.yaml").write_text("spheres: [{position: [0, 0, 0], radius: 1}]")

    # The library waits for the pipe, which only Python code can fill.
    threading.Timer(0.1, write).start()
    assert len(prill.World("late.yaml", backend="reference")) == 1


def test_a_world_may_be_read_and_closed_while_another_thread_steps_it(small_gas, backend):
    world = prill.World("gas", set=small_gas, backend=backend)
    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(world.step, ENDLESS)
        while not world.time:
            assert world.position.shape == (500, 3)
        world.close()
        with pytest.raises(prill.InputError, match="closed"):
            stepping.result()


@pytest.mark.parametrize(
    "work", ["world.step(ENDLESS)", "while True: world.step()", "world.run(steps=ENDLESS, out='gas', every=1e3)"]
)
def test_ctrl_c_leaves_a_world_that_goes_on_as_an_unbroken_one(small_gas, backend, work):
    world, unbroken = (prill.World("gas", set=small_gas, backend=backend) for _ in range(2))
    world.step()
    for delay in 0.02, 0.05, 0.11:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
            exec(work, {"world": world, "ENDLESS": ENDLESS})
    world.step(3)
    unbroken.step(world.stats.steps)
    assert world.stats.state_hash == unbroken.stats.state_hash


def test_ctrl_c_from_a_terminal_does_no_harm_while_kernels_compile(python, tmp_path):
    script = """
import os, signal, subprocess, prill
os.setpgid(0, 0)
prill.meet(r1=1, r2=1, backend="reference")
prill.devices()
pressed = []
signal.signal(signal.SIGINT, lambda *_: pressed.append(1))
keys = subprocess.Popen(["sh", "-c", "trap '' INT; while sleep 0.02; do kill -INT 0; done"])
try:
    assert prill.meet(r1=1, r2=1).meets and pressed
finally:
    keys.kill()
"""
    python("-c", script, XDG_CACHE_HOME=str(tmp_path), POCL_CACHE_DIR=str(tmp_path))


def test_a_long_run_shows_a_bar_only_where_someone_watches(python):
    script = """
import sys, prill
prill._stepping.SECONDS_BEFORE_BAR = 0
prill.World({"dt": 1, "spheres": [{"position": [0, 0, 0], "radius": 1}]}, backend="reference").step(1000)
"""
    assert python("-c", script).stderr == ""
    assert "/1000" in python("-c", f"import sys; sys.stderr.isatty = lambda: True\n{script}").stderr
    assert "/1000" in python("-c", f"import sys; sys.modules['ipykernel'] = sys\n{script}").stderr


def test_a_fork_is_refused_and_does_not_hang(python):
    script = """
import os, prill
scene = {"dt": 1, "spheres": [{"position": [0, 0, 0], "radius": 1}]}
world = prill.World(scene)
world.step()
if os.fork() == 0:
    for use in world.step, lambda: prill.World(scene):
        try:
            use()
        except prill.SystemFailure as failure:
            print(failure, flush=True)
    del world, use
    prill.World(scene, backend="reference").step()
    os._exit(0)
assert os.wait()[1] == 0
"""
    assert python("-c", script).stdout.count("forked") == 2


def test_importing_needs_no_library_and_running_no_driver(python, tmp_path):
    script = "import prill; prill.World({'dt': 1, 'spheres': [{'position': [0, 0, 0], 'radius': 1}]}).step()"
    python("-c", "import prill", PRILL_NATIVE=str(tmp_path))
    done = python("-c", script, OCL_ICD_VENDORS=str(tmp_path))
    assert "PrillWarning: running on the much slower CPU reference" in done.stderr
    assert prill._drivers.ADVICE in done.stderr


class Heap(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = [(name, ctypes.c_size_t) for name in (*"abcd", "mapped", *"ef", "used", *"gh")]


def resources():
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = Heap
    heap = mallinfo2()
    return heap.used + heap.mapped, len(os.listdir("/proc/self/fd"))


# A world on PoCL takes a quarter of a second to open, so only the long tests make a thousand. The driver keeps about
# 500 bytes for each, where a world holds some hundred thousand.
def test_worlds_that_are_dropped_leak_nothing(small_gas, backend):
    def make(count):
        for _ in range(count):
            world = prill.World("gas", set=small_gas | {"spheres.0.count": 50}, backend=backend)
            world.step(2)
            assert world.position.size and world.stats

    count = 1000 if backend == "reference" or os.environ.get("PRILL_LONG_TESTS") else 12
    gc.collect()
    assert prill.meet(r1=1, r2=1, backend=backend).meets
    make(4)
    heap, files = resources()
    make(count)
    assert resources()[1] == files
    assert resources()[0] - heap < 100_000 + (1000 * count if backend == "opencl" else 0)


def test_the_structs_are_those_of_the_headers(root):
    checks = ["#include <prill/prill.h>", "#include <prill/io.h>"]
    for name, struct in vars(prill._structs).items():
        if isinstance(struct, type) and hasattr(struct, "_fields_"):
            c_name = "prill" + "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)
            relation = ">=" if issubclass(struct, prill._structs.Sized) else "=="
            facts = [f"sizeof({c_name}) {relation} {ctypes.sizeof(struct)}"]
            for field, kind in struct._fields_:
                facts.append(f"offsetof({c_name}, {field}) == {getattr(struct, field).offset}")
                facts.append(f"sizeof((({c_name} *)0)->{field}) == {ctypes.sizeof(kind)}")
            checks += [f'_Static_assert({fact}, "");' for fact in facts]
    assert len(checks) > 200
    compiler = ["cc", "-fsyntax-only", f"-I{root}/host/include", "-xc", "-"]
    subprocess.run(compiler, input="\n".join(checks), text=True, check=True)
