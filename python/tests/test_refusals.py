"""What is wrong raises a clear error, and changes nothing."""

from pathlib import Path

import numpy as np
import pytest

import prill

NAN_IN_LAST_ROW = np.array([[1, 1, 1]] * 4 + [[1, np.nan, 1]])

MISTAKES = [
    ("world.velocity = np.ones((4, 3))", r"shape \(4, 3\); for 5 spheres it must have \(5, 3\)"),
    ("world.velocity = np.ones((3, 5))", "shape"),
    ("world.velocity = np.ones((5, 1))", "shape"),
    ("world.velocity = np.ones(15)", "shape"),
    ("world.velocity = 1", "shape"),
    ("world.radius = np.ones((5, 3))", "shape"),
    ("world.velocity = [[1, 2, 3], [1]]", "one length"),
    ("world.velocity = NAN_IN_LAST_ROW", "sphere 5: its velocity must be finite"),
    ("world.external_force = [np.inf, 0, 0]", "finite"),
    ("world.velocity = None", "real numbers"),
    ("world.velocity = 'fast'", "real numbers"),
    ("world.velocity = np.ones((5, 3)) * 1j", "real numbers"),
    ("world.velocity = np.ma.masked_invalid(NAN_IN_LAST_ROW)", "masked"),
    ("world.radius = [1, 1, 1, 1, -1]", "positive"),
    ("world.id = [5, 4, 3, 2, 1]", "cannot be set"),
    ("world.material = 'gold'", 'no material "gold"; there are: default'),
    ("world.set('velocty', [1, 0, 0])", 'did you mean "velocity"'),
    ("world.set('velocity', [1, 0, 0], ids=[1, 6])", "6"),
    ("world.set('velocity', [1, 0, 0], ids=[1, -1])", "-1 is not an id"),
    ("world.set('velocity', [1, 0, 0], ids=[1, 2**32 + 2])", "not an id"),
    ("world.set('velocity', [1, 0, 0], ids=[1.5])", "not an id"),
    ("world.set('velocity', [1, 0, 0], ids=world.id > 2)", "mask"),
    ("world.set('velocity', np.ones((2, 3)), ids=[1, 2, 3])", "for 3 spheres"),
    ("world.get('position', ids=[[1, 2]])", "flat"),
    ("world.remove([2, 77])", "77"),
    ("world.add(position=NAN_IN_LAST_ROW, radius=1)", "finite"),
    ("world.add(position=np.ones((2, 2)), radius=1)", "shape"),
    ("world.add(position=np.ones((2, 3)), radius=[1, 1, 1])", "shape"),
    ("world.add(position=[9, 9, 9], radius=1, id=3)", "two spheres have the id 3"),
    ("world.add(position=[9, 9, 9], radius=1, mass=0)", "positive"),
    ("world.add(position=[9, 9, 9], radius=1, material=-1)", "material"),
    ("world.add(position=[9, 9, 9], radius=1, fixed=2)", "True or False"),
    ("world.add(position=[9, 9, 9], radius=1, colour=1)", "no column"),
    ("world.add(position=[9, 9, 9], radius=1, external_force=[1, 0, 0])", "then set"),
    ("world.update({'gravity': [0, 0, -1], 'walls.gate.velocity': [1, 0, 0]})", "gate"),
    ("world.update({'gravity': [0, 0, np.nan]})", "gravity"),
    ("world.update({'dt': 1})", "dt"),
    ("world.update({'gravity': object()})", "cannot hold"),
    ("world.update(['gravity=[0, 0, 1]'])", "dictionary"),
    ("world.update({'gravity\\0x': [0, 0, 1]})", "null"),
    ("world.step(-1)", "whole number"),
    ("world.step(1.5)", "whole number"),
    ("world.step([1, 2])", "one number"),
    ("world.step(np.nan)", "whole number"),
    ("world.step(2**64)", "whole number"),
    ("world.run()", "no end"),
    ("world.run(time=1, steps=1)", "not both"),
    ("world.run(time=np.nan)", "end"),
    ("world.run(steps=1)", "already at step 2"),
    ("world.run(time=1, every=0, callback=print)", "positive"),
    ("world.run(time=1, every=0.1)", "no effect"),
    ("world.run(time=1, callback=3)", "function"),
    ("world.save('spheres.txt', format='cvs')", "cvs"),
    ("world.save(3)", "path"),
    ("world.picture(size=800)", "a width and a height"),
]


def test_a_mistake_is_named_and_changes_nothing(row):
    row.step(2)
    before = row.stats.state_hash
    for mistake, message in MISTAKES:
        with pytest.raises(prill.InputError, match=message):
            exec(mistake, globals(), {"world": row})
            pytest.fail(f"{mistake} raised nothing")
        assert row.stats.state_hash == before, mistake
    row.step(10)
    assert not row.velocity.any()


def test_a_misspelt_attribute_is_not_taken(row):
    with pytest.raises(AttributeError, match='did you mean "velocity"'):
        row.velocty = np.ones((5, 3))
    with pytest.raises(AttributeError):
        row.time = 3
    with pytest.raises(KeyError, match="there is no 'gate'"):
        row.walls["gate"]


USES = "len(world)", "world.time", "world.stats", "world.position", "world.walls", "world.probes", "world.contacts()"
CHANGES = "world.step()", "world.run(steps=9)", "world.remove(1)", "world.update({})", "world.save('a.h5')"


def test_a_closed_world_says_so(row):
    with row as world:
        world.step()
    for use in *USES, *CHANGES, "world.velocity = [1, 0, 0]", "world.add(position=[0, 9, 0], radius=1)":
        with pytest.raises(prill.InputError, match="the world is closed"):
            exec(use)
    world.close()


def test_a_world_that_has_diverged_repeats_that(row):
    row.external_force = [0, 0, 0]
    row.step()
    row.external_force = [1e30, 0, 0]
    for use in "row.step(100)", "row.step()", "row.position", "row.stats", "row.save('a.h5')":
        with pytest.raises(prill.DivergedError):
            exec(use)
    assert "prill.World" in repr(row)


def test_a_bad_scene_has_the_programs_message():
    Path("typo.yaml").write_text("spheres: []\nmaterials:\n  sand: {frction: 1}\n")
    with pytest.raises(ValueError, match=r'typo.yaml:3: .*did you mean "friction"'):
        prill.World("typo.yaml")
    for scene, message in [("gass", "built-in scenes"), ({"spheres": 3}, "spheres"), (None, "path"), ("a\0b", "null")]:
        with pytest.raises(prill.InputError, match=message):
            prill.World(scene)
    with pytest.raises(prill.InputError, match="auto, opencl or reference"):
        prill.World("gas", backend="cuda")
