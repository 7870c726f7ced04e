"""Making, reading and changing a world."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prill

TIMED = {"seconds", "sphere_steps_per_second", "device_bytes"}
FLOOR = {"name": "floor", "plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}


@pytest.mark.parametrize("solver", ["impulse", "force"])
def test_stats_are_those_of_the_program(root, program, backend, solver):
    scene = root / "examples/box.yaml"
    world = prill.World(scene, set={"solver": solver}, backend=backend)
    world.step(150)
    expected = json.loads(
        program("run", scene, f"--set=solver={solver}", "--steps=150", "--backend", backend, "--json")
    )
    found = world.stats
    assert set(found) == set(expected)
    assert {k: found[k] for k in set(found) - TIMED} == {k: expected[k] for k in set(found) - TIMED}
    assert found.state_hash == found["state_hash"]


def test_a_scene_is_the_same_as_a_file_as_text_and_as_a_dictionary():
    text = """
        gravity: [0, 0, -1]
        dt: 0.1
        materials: {'é "#: x': {density: 3}}
        spheres: [{position: [1, 2, 3], radius: 0.5}]
    """
    Path("ball.yaml").write_text(text)
    keys = {
        "gravity": np.array([0, 0, -1]),
        "dt": np.float64(0.1),
        "materials": {'é "#: x': {"density": np.int32(3)}},
        "spheres": [{"position": (1, 2, 3), "radius": np.float32(0.5)}],
    }
    for scene in "ball.yaml", Path("ball.yaml"), text, keys:
        world = prill.World(scene, backend="reference")
        world.step(10)
        assert world.materials == ['é "#: x']
        assert_allclose(world.position, [[1, 2, 2.5]])
        assert_allclose(world.mass, 3 * np.pi / 6)


def test_columns_are_read_only_copies_in_order_of_id(row):
    before = row.position
    row.velocity = [0, 1, 0]
    row.step(100)
    assert_array_equal(before, [[3 * k, 0, 0] for k in range(5)])
    assert_allclose(row.position - before, [[0, 1, 0]] * 5, atol=1e-6)
    assert (row.position.dtype, row.id.dtype, row.fixed.dtype, row.radius.shape) == (float, np.int64, bool, (5,))
    assert (len(row), row.id.tolist(), row.time, row.dt) == (5, [1, 2, 3, 4, 5], 1.0, 0.01)
    with pytest.raises(ValueError, match="read-only"):
        row.position[0, 0] = 1


VALUES = np.arange(15.0).reshape(5, 3) / 4
FORMS = {
    "list": VALUES.tolist(),
    "float32": VALUES.astype(np.float32),
    "fortran": np.asfortranarray(VALUES),
    "strided": np.repeat(VALUES, 2, axis=1)[:, ::2],
    "reversed": VALUES[::-1].copy()[::-1],
    "big-endian": VALUES.astype(">f8"),
    "unaligned": np.frombuffer(b"\0" + VALUES.tobytes(), offset=1).reshape(5, 3),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_layout_of_an_array_gives_the_same(row, form):
    row.velocity = FORMS[form]
    ids = row.add(position=FORMS[form], radius=0.01)
    assert_array_equal(row.velocity[:5], VALUES)
    assert_array_equal(row.get("position", ids=ids[::-1]), VALUES[::-1])


def test_an_external_force_stays_until_it_is_set_again(row):
    row.step(1)
    row.set("external_force", [[0, 0, 4], [0, 0, -2]], ids=[4, 2])
    row.step(100)
    row.set("external_force", [0, 0, 0], ids=4)
    row.step(100)
    assert_allclose(row.velocity[:, 2], [0, -2, 0, 2, 0], rtol=1e-6)
    assert_array_equal(row.get("external_force", ids=2), [0, 0, -2])


def test_a_set_of_ids_is_taken_in_order(row):
    row.add(position=[0, 9, 0], radius=1, id=8)
    row.set("radius", [0.25, 0.75], ids={8, 3})
    assert row.radius.tolist() == [0.5, 0.5, 0.25, 0.5, 0.5, 0.75]


def test_spheres_come_and_go_by_id(backend):
    scene = {"dt": 0.1, "materials": {"sand": {"density": 6}, "steel": {"density": 12}}, "spheres": []}
    world = prill.World(scene, backend=backend)
    assert world.position.shape == (0, 3)
    ids = world.add(position=[[0, 0, 0], [5, 0, 0], [10, 0, 0]], radius=0.5, material=["steel", "sand", "steel"])
    assert_allclose(world.mass, np.pi * np.array([2, 1, 2]))
    world.step()
    world.remove(ids[world.position[:, 0] > 7])
    assert world.add(position=[0, 9, 0], radius=1, velocity=[0, 1, 0]).tolist() == [4]
    assert world.add(position=[0, -9, 0], radius=1, id=30, fixed=True).tolist() == [30]
    assert world.add(position=[], radius=1).tolist() == []
    world.remove([])
    world.step(10)
    assert world.id.tolist() == [1, 2, 4, 30]
    assert_allclose(world.position[:, 1], [0, 0, 10, -9], atol=1e-6)


def test_update_changes_gravity_and_a_wall_that_then_carries_the_weight(backend):
    ball = {"position": [0, 0, 0.5], "radius": 0.5, "mass": 3}
    world = prill.World({"dt": 0.01, "walls": [FLOOR], "spheres": [ball]}, backend=backend)
    world.step()
    world.update({"gravity": [0, 0, -2], "walls.floor.velocity": np.array([0, 0, 0.01])})
    world.step(300)
    assert_allclose(world.walls["floor"].force, [0, 0, -6], rtol=1e-3)
    assert_allclose(world.walls.floor.velocity, [0, 0, 0.01])
    assert_allclose(world.velocity, [[0, 0, 0.01]], atol=1e-4)


def test_probes_and_contacts(backend):
    pair = [{"position": [x, 0, 0], "radius": 0.5, "mass": 2} for x in (0, 0.9)]
    flier = {"position": [0, 5, 0], "velocity": [0, 0, 1], "radius": 0.5, "mass": 3}
    probes = [
        {"name": "core", "box": {"min": [-1, -1, -1], "max": [1, 1, 1]}},
        {"name": "outlet", "plane": {"point": [0, 0, 0.05], "normal": [0, 0, 1]}},
    ]
    contact = {"law": "hooke", "stiffness": 100}
    scene = {"solver": "force", "contact": contact, "dt": 0.001, "spheres": [*pair, flier], "probes": probes}
    world = prill.World(scene, backend=backend)
    touching = world.contacts(forces=True)
    assert len(world.contacts()) == len(touching) == 1
    assert (touching.first[0], (touching.first - touching["second"])[0]) == (1, -1)
    assert_allclose(touching.force, [[-100 * 0.1, 0, 0]], rtol=1e-5)
    assert world.probes["core"].count == 2
    assert_allclose(world.probes["core"].fraction, 2 * np.pi / 6 / 8)
    world.step(100)
    assert_allclose(world.probes["outlet"].crossed, 3)


def test_a_checkpoint_goes_on_to_the_same_bits(small_gas, backend):
    world = prill.World("gas", set=small_gas, backend=backend)
    world.step(7)
    world.update({"gravity": [0, 0, -1]})
    world.set("external_force", [1, 0, 0], ids=[3, 5])
    world.save("state.h5")
    resumed = prill.World("state.h5", backend=backend)
    world.step(9)
    resumed.step(9)
    assert resumed.stats.state_hash == world.stats.state_hash


def test_a_warning_points_at_the_users_line():
    with pytest.warns(prill.PrillWarning, match="seed") as caught:
        prill.World({"seed": 3, "spheres": [{"position": [0, 0, 0], "radius": 1}]})
    assert [warning.filename for warning in caught] == [__file__]


def test_a_world_describes_itself(row):
    row.step(50)
    assert repr(row) == "<prill.World: 5 spheres at time 0.5>"
    assert {"position", "external_force", "step"} <= set(dir(row))
    with pytest.raises(TypeError, match="checkpoint"):
        pickle.dumps(row)
    row.close()
    assert repr(row) == "<prill.World: closed>"


def test_every_column_is_annotated():
    assert set(prill.World.__annotations__) == set(prill._columns.widths())


def test_devices_are_those_that_the_program_lists(program):
    listing = program("devices")
    assert sum(device.is_default for device in prill.devices()) == 1
    assert all(device.name in listing for device in prill.devices())
