"""What the recipe for a column must give: `travelled`, for spheres whose ways are known."""

import csv

SIDE, TIME = 12, 2.0


def speed_of(index):
    return 1 + index % 7


def write_runners(prill):
    """Each flies along a lane of its own, so they pass each other, and sorts change their order."""
    with (prill.folder / "runners.csv").open("w") as file:
        print("id,x,y,z,radius,mass,vx,travelled", file=file)
        for index in range(SIDE * SIDE):
            y, z = 3e-3 * (index % SIDE), 3e-3 * (index // SIDE)
            print(f"{index + 1},0,{y},{z},1e-3,1e-5,{1e-2 * speed_of(index)},{1e-3 * index}", file=file)


def travelled_in(path):
    with path.open() as file:
        return {int(row["id"]): float(row["travelled"]) for row in csv.DictReader(file)}


def check_solver(prill, solver):
    late = {"emit": {"min": [0, -0.02, 0], "max": [0.01, -0.01, 0.01]}, "radius": 1e-3, "mass": 1e-5}
    late |= {"velocity": [0, -0.05, 0], "count": 1, "rate": 1000, "from": 1.5}
    scene = {"solver": solver, "dt": 0.01, "time": TIME, "spheres": [{"file": "runners.csv"}, late]}
    scene["output"] = {"every": 1, "frames": "csv"}
    if solver == "force":
        scene["contact"] = {"law": "hooke", "stiffness": 1e-4}
    name = prill.write(f"{solver}.yaml", scene)
    whole = prill.run(name, "--final", "whole.csv")
    found = travelled_in(prill.folder / "whole.csv")
    expected = {index + 1: 1e-3 * index + 1e-2 * speed_of(index) * TIME for index in range(SIDE * SIDE)}
    expected[SIDE * SIDE + 1] = 0.05 * (TIME - 1.5)
    assert found.keys() == expected.keys()
    assert all(abs(found[key] - length) < 2e-5 * length for key, length in expected.items()), found

    prill.run(name, "--time", 1, "--out", solver)
    resumed = prill.run("--resume", f"{solver}/checkpoint.h5", "--time", TIME, "--out", solver)
    assert resumed["state_hash"] == whole["state_hash"]
    assert travelled_in(max((prill.folder / solver).glob("**/*spheres*.csv"))) == found


def check(prill):
    write_runners(prill)
    for solver in ("impulse", "force"):
        check_solver(prill, solver)
