"""Runs, their folders, and reading files."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prill

FALL = {"dt": 0.01, "time": 0.5, "gravity": [0, 0, -2], "spheres": [{"position": [0, 0, 0], "radius": 1, "mass": 3}]}


def test_a_folder_is_the_programs(program, backend):
    Path("fall.yaml").write_text(json.dumps(FALL))
    program("run", "fall.yaml", "--out=expected", "--backend", backend)
    prill.World("fall.yaml", backend=backend).run(out="found")
    files = [sorted(path.relative_to(folder) for path in Path(folder).rglob("*")) for folder in ("found", "expected")]
    assert files[0] == files[1]
    assert Path("found/stats.csv").read_text() == Path("expected/stats.csv").read_text()
    hashes = {json.loads(Path(folder, "summary.json").read_text())["state_hash"] for folder in ("found", "expected")}
    assert len(hashes) == 1


def test_callbacks_frames_and_rows_fall_on_the_same_steps(backend):
    times = []
    prill.World(FALL, backend=backend).run(out="fall", every=0.075, callback=lambda world: times.append(world.time))
    assert_allclose(times, [0.08, 0.15, 0.23, 0.3, 0.38, 0.45, 0.5])
    frames = prill.read("fall")
    assert_allclose([frame.time for frame in frames[1:]], times)
    assert_allclose([frame.position[0, 2] for frame in frames], -(np.array([0, *times]) ** 2), atol=1e-6)
    table = pd.DataFrame(frames.stats)
    pd.testing.assert_frame_equal(table, pd.read_csv("fall/stats.csv"), check_dtype=False)
    assert_allclose(table.kinetic_energy, 0.5 * 3 * (2 * table.time) ** 2, rtol=1e-6)
    assert frames[-1].step == 50
    with pytest.raises(IndexError, match="no frame 8"):
        frames[8]


def test_by_default_too_callbacks_come_with_the_rows():
    steps = []
    world = prill.World(FALL, set={"output.frames": "none"}, backend="reference")
    world.step(1030)
    world.run(steps=1537, out="fall", callback=lambda world: steps.append(world.stats.steps))
    assert [1030, *steps] == prill.read("fall").stats.step.tolist() == [*range(1030, 1537, 10), 1537]


def test_a_later_run_keeps_the_interval_and_one_with_nothing_to_do_says_so():
    world = prill.World(FALL, backend="reference")
    world.run(time=0.2, out="fall", every=0.1)
    world.run(out="fall")
    assert prill.read("fall").stats.step.tolist() == [0, 10, 20, 30, 40, 50]
    with pytest.warns(prill.PrillWarning, match="reached its end"):
        world.run()


# The kinetic energy is 6 t², which passes 1 in step 41. Conditions are checked every 16 steps.
STAGED = {key: value for key, value in FALL.items() if key != "time"} | {
    "stages": [
        {"name": "fall", "duration": 1e6, "until": {"column": "kinetic_energy", "above": 1}},
        {"duration": 0.2, "ramp": 0.2, "set": {"gravity": [0, 0, 0]}},
    ]
}


def test_a_run_ends_with_the_stages_as_the_programs_does(program, backend):
    world = prill.World(STAGED, backend=backend)
    assert world.stages.fall == {"duration": 1e6, "step": None, "time": None, "is_met": False}
    assert world.stats.stages == []
    steps = []
    world.run(out="found", every=0.25, callback=lambda world: steps.append(world.stats.steps))
    assert [0, *steps] == prill.read("found").stats.step.tolist() == [0, 25, 50, 68]
    assert [(stage.step, stage.is_met) for stage in world.stages.values()] == [(48, True), (68, False)]
    assert world.velocity[0, 2] == pytest.approx(-2 * 0.48 - 0.2)
    Path("staged.yaml").write_text(json.dumps(STAGED))
    expected = json.loads(program("run", "staged.yaml", "--json", "--backend", backend))
    found = json.loads(Path("found/summary.json").read_text())
    assert (found["stages"], found["state_hash"]) == (expected["stages"], expected["state_hash"])


def test_stages_act_however_the_world_is_stepped():
    whole, parts = (prill.World(STAGED, backend="reference") for _ in range(2))
    whole.run()
    parts.step(50)
    parts.run(steps=55, out="parts")
    parts = prill.World("parts", backend="reference")
    parts.run()
    assert (parts.stages, parts.stats.state_hash) == (whole.stages, whole.stats.state_hash)
    with pytest.warns(prill.PrillWarning, match="reached its end"):
        whole.run()
    whole.run(time=1)
    assert whole.stats.steps == 100


def test_a_folder_stays_where_it_was_named(tmp_path, monkeypatch):
    Path("other/fall").mkdir(parents=True)
    world = prill.World(FALL, backend="reference")
    world.run(out="fall", every=0.1, callback=lambda _: monkeypatch.chdir(tmp_path / "other"))
    frames = prill.read("../fall")
    monkeypatch.chdir(tmp_path)
    assert [frame.step for frame in frames] == [0, 10, 20, 30, 40, 50]
    assert not list(Path("other/fall").iterdir())


def test_a_run_without_frames_still_has_its_statistics():
    prill.World(FALL, set={"output.frames": "none"}, backend="reference").run(out="fall", every=0.25)
    assert prill.read("fall").stats.step.tolist() == [0, 25, 50]


def test_a_callback_may_change_the_world_and_end_the_run(backend):
    def turn_back(world):
        world.update({"gravity": [0, 0, 2]})
        return world.velocity[0, 2] < -1e-3

    world = prill.World(FALL, backend=backend)
    world.run(every=0.1, callback=turn_back, out="fall")
    assert world.time == pytest.approx(0.2)
    assert not Path("fall/summary.json").exists()
    assert prill.World("fall", backend=backend).stats.state_hash == world.stats.state_hash


def test_an_error_in_a_callback_leaves_a_folder_to_go_on_with(backend):
    world = prill.World(FALL, backend=backend)
    with pytest.raises(ZeroDivisionError):
        world.run(every=0.1, callback=lambda world: 1 / 0, out="fall")
    assert prill.World("fall").time == pytest.approx(0.1)
    world.run(every=0.1, out="fall")
    assert prill.read("fall").stats.step.tolist() == [0, 10, 20, 30, 40, 50]


def test_a_world_may_be_closed_in_its_own_callback(backend):
    with pytest.raises(prill.InputError, match="closed"):
        prill.World(FALL, backend=backend).run(every=0.1, callback=prill.World.close, out="fall")
    assert prill.World("fall").time == pytest.approx(0.1)


def test_another_runs_folder_needs_force():
    prill.World(FALL, backend="reference").run(out="fall")
    world = prill.World(FALL, backend="reference")
    world.step(20)
    with pytest.raises(prill.InputError, match="force"):
        world.run(out="fall")
    world.run(out="fall", every=0.1, force=True)
    assert prill.read("fall").stats.step.tolist() == [20, 30, 40, 50]


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.dump", "a.data", "a.xyz", "a.vtp", "a.h5"])
def test_what_is_saved_reads_back(small_gas, name):
    world = prill.World("gas", set=small_gas | {"spheres.0.radius": [0.3, 0.5]}, backend="reference")
    world.step(3)
    world.save(name)
    (frame,) = prill.read(name)
    assert len(frame) == 500
    assert_array_equal(frame.id, world.id)
    for column in "position", "velocity", "radius", "mass":
        assert_allclose(getattr(frame, column), getattr(world, column), rtol=1e-6, atol=1e-6)


def test_a_frame_has_what_its_file_has(row):
    Path("two.xyz").write_text("2\n\nC 0 0 0\nO 2 0 0\n2\n\nC 0 0 1\nO 2 0 1\n")
    with prill.read("two.xyz", radius=0.5) as frames:
        last = pickle.loads(pickle.dumps(frames[1]))
        with pytest.raises(prill.InputError, match="no statistics"):
            _ = frames.stats
    assert (repr(frames), repr(last)) == ("<prill.Recording 'two.xyz': 2 frames>", "<prill.Frame: 2 spheres at time 0>")
    assert [last.materials[index] for index in last.material] == ["C", "O"]
    assert last.position.tolist() == [[0, 0, 1], [2, 0, 1]]
    assert np.isnan(last.mass).all() and last.box is None
    with pytest.raises(prill.InputError, match="closed"):
        frames[0]
    row.set("external_force", [1, 2, 3], ids=2)
    row.save("pulled.csv")
    assert_array_equal(prill.read("pulled.csv")[0].external_force, row.external_force)


def test_a_bad_file_is_named_with_its_line():
    Path("bad.csv").write_text("x,y,z,radius\n0,0,0,1\n0,zero,0,1\n")
    with pytest.raises(prill.InputError, match=r"bad\.csv:3"):
        prill.read("bad.csv")[0]
    with pytest.raises(prill.InputError, match="missing"):
        prill.read("missing.csv")
