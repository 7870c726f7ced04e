"""Checks the contact law of docs/extending.md against its closed form."""

import csv
import math

# Units that are far from 1 make a wrong power in any of them show.
LENGTH, MASS, SPEED = 0.001, 3e-6, 0.07
TIME, FORCE = LENGTH / SPEED, MASS * SPEED**2 / LENGTH

RADIUS, GAP, PULL = 0.5 * LENGTH, 0.4 * LENGTH, 0.1 * FORCE
LOADING, UNLOADING = 1e4 * FORCE / LENGTH, 4e4 * FORCE / LENGTH
STRETCHED, PARTED = 0.35 * TIME, 1.2 * TIME  # times at which every contact is across a gap, and has broken

# Two triangles at z = 0. The sphere that strikes the first is over the second before the pull ends.
SHEET = "v 36 -4 0\nv 44 -4 0\nv 44 4 0\nv 36 4 0\nf 1 2 3\nf 1 3 4\n"


def vector(unit, *parts):
    return [unit * part for part in parts]


def ball(position, velocity, material="plain"):
    return {
        "position": vector(LENGTH, *position),
        "velocity": vector(SPEED, *velocity),
        "radius": RADIUS,
        "mass": MASS,
        "material": material,
    }


# Each closes along z at twice SPEED, from within the law's reach, where nothing must pull before the touch. They are
# the sphere; its partner's mass and velocity; and the unloading stiffness and the pull between the two.
IMPACTS = [
    (ball((0, 0, 0.65), (0, 0, -1)), MASS, SPEED, UNLOADING, PULL),
    (ball((10, 0, 0.65), (0, 0, -1), "other"), MASS, SPEED, 2 / (1 / UNLOADING + 2 / UNLOADING), 2 * PULL),
    (ball((20, 0, 0.65), (0, 0, -1), "other"), MASS, SPEED, UNLOADING / 2, PULL / 2),
    (ball((30, 0, -9.2), (1, 0, -2)), math.inf, 0, UNLOADING, PULL),  # a plane
    (ball((40.3, 0, 0.8), (-1, 0, -2)), math.inf, 0, UNLOADING, PULL),  # a mesh
    (ball((50, 0, 1.8), (0, 1, -2)), math.inf, 0, UNLOADING, PULL),  # a cylinder
]
PARTNERS = [ball((x, 0, -0.65), (0, 0, 1), material) for x, material in ((0, "plain"), (10, "plain"), (20, "other"))]

SCENE = {
    "solver": "force",
    "contact": {"law": "walton", "stiffness": LOADING, "unloading_stiffness": UNLOADING, "pull": PULL, "pull_gap": GAP},
    "materials": {
        "plain": {"rolling_friction": 0.1},
        "other": {"unloading_stiffness": UNLOADING / 2, "pull": 4 * PULL},
    },
    "pairs": [{"between": ["other", "other"], "pull": PULL / 2}],
    "walls": [
        {"plane": {"point": vector(LENGTH, 0, 0, -10), "normal": [0, 0, 1]}},
        {"mesh": "sheet.obj", "scale": LENGTH},
        {"cylinder": {"point": vector(LENGTH, 50, 0, 0), "axis": [0, 1, 0], "radius": LENGTH}},
    ],
    "spheres": [impact[0] for impact in IMPACTS] + PARTNERS,
    "output": {"frames": "csv"},
    "time": PARTED,
}


def expect(what, found, wanted, share):
    assert math.isclose(found, wanted, rel_tol=share), f"{what} is {found}, and should be {wanted}"


def last_frame(prill, folder):
    with max((prill.folder / folder / "frames").glob("*.csv")).open() as file:
        rows = csv.DictReader(line for line in file if not line.startswith("#"))
        return [{key: float(row[key]) for key in ("vz", "fz", "contacts")} for row in rows]


def parting_speed(mass, unloading, pull):
    """By energy. The pull works on the way in over the overlap, and on the way out over that and the gap."""
    deepest = (pull + math.sqrt(pull**2 + LOADING * mass * (2 * SPEED) ** 2)) / LOADING
    return math.sqrt(((LOADING * deepest) ** 2 / unloading - 2 * pull * (deepest + GAP)) / mass)


def expect_parted(frame):
    for number, (sphere, other_mass, other_velocity, unloading, pull) in enumerate(IMPACTS):
        mass = 1 / (1 / MASS + 1 / other_mass)
        gained = frame[number]["vz"] - sphere["velocity"][2]
        closing = other_velocity - sphere["velocity"][2]
        expect(f"rebound {number}", gained * MASS / mass - closing, parting_speed(mass, unloading, pull), 0.005)
        assert frame[number]["fz"] == frame[number]["contacts"] == 0


def expect_stretched(frame, result):
    for number, (*_, pull) in enumerate(IMPACTS):
        expect(f"the force on sphere {number}", frame[number]["fz"], -pull, 1e-5)
    for number in range(len(PARTNERS)):
        expect(f"the force on partner {number}", frame[len(IMPACTS) + number]["fz"], IMPACTS[number][-1], 1e-5)
    for wall in "wall1", "wall2", "wall3":
        expect(f"the force on {wall}", result["wall_forces"][wall][2], PULL, 1e-5)


def expect_said(prill, setting, exit_code, words):
    done = prill.attempt("check", "scene.yaml", "--set", setting)
    assert done.returncode == exit_code and words in done.stdout + done.stderr, done


def check(prill):
    (prill.folder / "sheet.obj").write_text(SHEET)
    scene = prill.write("scene.yaml", SCENE)
    whole = prill.run(scene, "--out", "whole")
    expect("dt", whole["dt"], math.pi * math.sqrt(MASS / 2 / UNLOADING) / 25, 0.01)
    expect_parted(last_frame(prill, "whole"))

    half = prill.run(scene, "--steps", round(STRETCHED / whole["dt"]), "--out", "half")
    expect_stretched(last_frame(prill, "half"), half)
    resumed = prill.run("half/checkpoint.h5", "--steps", whole["steps"], "--out", "resumed")
    assert (resumed["steps"], resumed["state_hash"]) == (whole["steps"], whole["state_hash"])

    prill.run(prill.write("again.yaml", SCENE | {"spheres": [{"file": "half/checkpoint.h5"}]}), "--out", "again")
    expect_parted(last_frame(prill, "again"))

    expect_said(prill, "contact.unloading_stiffness=1e-9", 2, "needs a stiffness, and an unloading_stiffness")
    expect_said(prill, "contact.pull=-1", 2, "pull must be a number, zero or more")
    expect_said(prill, "contact.pull_gab=1", 2, 'did you mean "pull_gap"')
    expect_said(prill, "contact.law=hooke", 0, "pull has no effect under the contact law hooke")
    expect_said(prill, "contact.damping=1", 0, "damping has no effect under the contact law walton")
