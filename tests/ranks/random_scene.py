"""Writes a seeded scene that is hard to share among ranks: random_scene.py SEED SOLVER FILE ["FEATURE..."].

With no feature named, the seed draws them too. Spheres are about 1 across and weigh about 1.
"""

import json
import random
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"


class Scene:
    def __init__(self, seed, solver):
        self.draw = random.Random(seed)
        self.is_soft = solver == "force"
        self.size = [self.draw.uniform(8, 15) for _ in range(3)]
        self.fill = {
            "fill": self.box(0, 1),
            "fraction": self.draw.uniform(0.1, 0.4),
            "radius": [self.draw.uniform(0.3, 0.5), 0.5],
            "random_speed": self.draw.uniform(0.5, 4),
        }
        grain = {"density": 2, "restitution": self.draw.choice([0.1, 0.5, 0.9]), "friction": 0.4}
        faces = ["wall", "periodic", "periodic", ["wall", "open"]]
        self.keys = {
            "solver": solver,
            "seed": seed,
            "dt": 0.002 if self.is_soft else 0.02,
            "steps": 400 if self.is_soft else 50,
            "gravity": [0, 0, -self.draw.choice([2, 10])],
            "domain": {**self.box(0, 1), "boundary": [self.draw.choice(faces), self.draw.choice(faces), "wall"]},
            "contact": {"law": "hooke", "stiffness": 6000},
            "materials": {"grain": grain, "steel": {**grain, "density": 6}},
            "walls": [],
            "spheres": [self.fill],
            "probes": [],
            "output": {"every": 0.2, "frames": "csv"},
        }

    def point(self, *shares):
        return [share * side for share, side in zip(shares, self.size, strict=True)]

    def box(self, low, high):
        return {"min": self.point(low, low, low), "max": self.point(high, high, high)}

    def add_sphere(self, **keys):
        self.keys["spheres"].insert(0, keys)

    def give_materials(self, **keys):
        for material in self.keys["materials"].values():
            material.update(keys)


def boulder(scene):
    """It is wider than the share of any of four ranks."""
    radius = 0.25 * min(scene.size) - 0.2
    scene.add_sphere(position=scene.point(0.5, 0.5, 0.6), radius=radius, velocity=[1, -1, -2], material="steel")


def bullet(scene):
    """Under the impulse solver it crosses the whole box in a step."""
    speed = 40 if scene.is_soft else 1.1 * scene.size[0] / scene.keys["dt"]
    scene.add_sphere(position=scene.point(0.1, 0.3, 0.93), radius=0.3, velocity=[speed, 0.1 * speed, 0], mass=0.02)
    scene.fill["fill"]["max"][2] *= 0.9


def few(scene):
    """Some ranks have no sphere."""
    del scene.fill["fraction"]
    scene.fill["count"] = scene.draw.randint(1, 3)


def fixed(scene):
    scene.add_sphere(fill=scene.box(0.1, 0.9), count=30, radius=0.5, fixed=True)


def rolling(scene):
    scene.give_materials(rolling_friction=0.1)


def emitter(scene):
    region = {"min": scene.point(0.1, 0.1, 0.5), "max": scene.point(0.9, 0.9, 0.95)}
    scene.keys["spheres"].append({"emit": region, "rate": 60, "radius": [0.2, 0.4], "velocity": [1, 0, -3]})


def paddle(scene):
    middle = scene.point(0.5, 0.5, 0)
    spin = {"axis": [0, 0, 1], "point": middle, "rpm": 15}
    scene.keys["walls"].append({"mesh": str(DATA / "eventful/paddle.obj"), "translate": middle, "spin": spin})


def machine(scene):
    plane = {"point": scene.point(0, 0, 0.999), "normal": [0, 0, -1]}
    flap = {"mesh": str(DATA / "machines/flap.obj"), "mass": 4, "inertia": [9, 9, 9], "pivot": [3, 0, 1]}
    scene.keys["walls"] += [
        {"name": "lid", "plane": plane, "mass": 200, "free": ["z"]},
        {**flap, "name": "flap", "free": ["turn_y"], "wear": {"archard": 1e-3, "finnie": 1e-3}},
    ]
    scene.keys["output"]["wall_loads"] = True


def rule(scene):
    parameters = {"strength": 2, "hertz": 0.7}
    scene.keys["rules"] = [{"source": str(DATA / "eventful/pulse.cl"), "range": 0.3, "parameters": parameters}]


def cohesion(scene):
    if scene.is_soft and scene.draw.random() < 0.5:
        scene.keys["contact"] = {"cohesion": "jkr", "work_of_adhesion": 1}
        scene.give_materials(young=3e4)
    else:
        scene.keys["contact"].update(cohesion="liquid", surface_tension=1, bridge_volume=2e-3)


def heat(scene):
    scene.give_materials(young=3e4, conductivity=20, heat_capacity=1)
    floor = {"point": scene.point(0, 0, 0.001), "normal": [0, 0, 1]}
    scene.keys["walls"].append({"name": "plate", "plane": floor, "temperature": 500})
    for number, entry in enumerate(scene.keys["spheres"]):
        entry["temperature"] = 300 + 20 * number


def bonds(scene):
    """The first break as the spheres part. The later ones never do, and stretch far past any skin."""
    if scene.is_soft:
        weak = {"gap": 0.3, "young": 2000, "damping_ratio": 0.1, "tensile_strength": 60, "shear_strength": 90}
        scene.keys["bonds"] = [weak, {"gap": 0.05, "young": 0.5, "at": 0.25, "contacts": True}]
        scene.keys["output"]["bonds"] = True


def fluid(scene):
    scene.keys["fluid"] = {"density": 0.3, "viscosity": 0.1, "velocity": [2, 0, 0]}


def probes(scene):
    scene.add_sphere(fill=scene.box(0.2, 0.8), count=25, radius=0.4, material="steel")
    scene.keys["probes"] = [
        {"box": scene.box(0.05, 0.7)},
        {"plane": {"point": scene.point(0, 0, 0.4), "normal": [0, 0, -1]}},
        {"mixing": {"between": ["grain", "steel"], "cell": 2}},
        {"heap": {"point": scene.point(0.5, 0.5, 0)}},
        {"grid": {**scene.box(0, 1), "cells": [3, 2, 3]}},
    ]


def contacts(scene):
    scene.keys["output"]["wall_contacts"] = True


def stages(scene):
    half = scene.keys.pop("steps") * scene.keys["dt"] / 2
    scene.keys["stages"] = [
        {"duration": half, "until": {"speed_below": 0.5}},
        {"duration": half, "set": {"gravity": [8, -3, 0], "materials.grain.friction": 0.2}, "ramp": half / 2},
    ]


def sheared(scene):
    deform = {"xy": {"rate": 0.8}, "zz": {"rate": -0.2}}
    scene.keys["domain"].update(boundary="periodic", deform=deform)
    for entry in scene.keys["spheres"]:
        entry["radius"] = min(entry["radius"], 1) if "position" in entry else entry["radius"]
    scene.keys.update(gravity=[0, 0, 0], walls=[])
    scene.keys["probes"] = [probe for probe in scene.keys["probes"] if not {"heap", "plane"} & set(probe)]
    scene.keys["spheres"] = [entry for entry in scene.keys["spheres"] if not {"emit", "fixed"} & set(entry)]
    scene.keys.pop("fluid", None)


def flat(scene):
    scene.keys.update(dimensions=2, gravity=[0, -5], walls=[], probes=[])
    scene.keys["domain"] = {"min": [0, 0], "max": [4 * scene.size[0], 2 * scene.size[1]]}
    scene.keys["spheres"] = [{**scene.fill, "fill": dict(scene.keys["domain"])}]


# In the order in which they apply, with the chance of each.
FEATURES = {
    few: 0.1,
    fixed: 0.3,
    probes: 0.3,
    boulder: 0.4,
    bullet: 0.3,
    rolling: 0.3,
    emitter: 0.4,
    paddle: 0.3,
    machine: 0.2,
    rule: 0.2,
    cohesion: 0.3,
    heat: 0.3,
    fluid: 0.1,
    contacts: 0.3,
    stages: 0.3,
    sheared: 0.15,
    flat: 0.05,
    bonds: 0.3,
}


def main(seed, solver, path, named=""):
    scene = Scene(int(seed), solver)
    known = {feature.__name__: feature for feature in FEATURES}
    chosen = [known[name] for name in named.split()] or [
        each for each in FEATURES if scene.draw.random() < FEATURES[each]
    ]
    for feature in FEATURES:
        if feature in chosen:
            feature(scene)
    Path(path).write_text(json.dumps(scene.keys, indent=1))
    print(*(feature.__name__ for feature in chosen))


main(*sys.argv[1:])
