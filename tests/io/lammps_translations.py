"""Runs each translation of docs/lammps.md in both programs, in the current folder: PROGRAM CASE...

The spheres come from one data file, and end in a dump from each program. LAMMPS gives every expected value.
"""

import csv
import json
import math
import subprocess
import sys
from pathlib import Path

HOOKE = "hooke/history 2e4 NULL 50 NULL 0.5 1"
HOOKE_PAIRS = f"pair_style gran/{HOOKE}\npair_coeff * *\n"
HOOKE_SCENE = {"contact": {"law": "hooke", "stiffness": 2e4, "damping": 50}}
WEIGHT = "fix weight all gravity 1 vector 0 0 -1\n"
FLOOR = {"plane": {"point": [0, 0, 0], "normal": [0, 0, 1]}}
MOTION = ["x", "y", "z", "vx", "vy", "vz", "omegax", "omegay", "omegaz"]
DT = 2e-5


def sphere(position, velocity=(0, 0, 0), spin=(0, 0, 0), kind=1, diameter=1):
    return kind, diameter, position, velocity, spin


# They meet at once, and part within 2,500 steps. The first two stick for a time, and the others slide.
GLANCING = [sphere((-0.5, 0, 0), (1, 0.3, 0), (0, 0, 0.4)), sphere((0.402, 0, 0), (-1, 0, 0), kind=2, diameter=0.8)]
SLIDING = [sphere((-0.5, 0, 0), (0.5, 0, 0), (0, 0, 20)), sphere((0.502, 0, 0), (-0.5, 0, 0), kind=2)]
HEAD_ON = [sphere((-0.5, 0, 0), (1, 0, 0)), sphere((0.502, 0, 0), (-1, 0, 0), kind=2)]
RESTING = [sphere((0, 0, 0.49995))]
FALLING = [sphere((0, 0, 0.502), (0.4, 0, -1))]


def words(*vectors):
    return " ".join(str(value) for vector in vectors for value in vector)


def write_spheres(spheres):
    text = f"spheres\n\n{len(spheres)} atoms\n2 atom types\n\n-3 3 xlo xhi\n-3 3 ylo yhi\n-3 3 zlo zhi\n\nAtoms\n\n"
    text += "".join(f"{i} {each[0]} {each[1]} 1.91 {words(each[2])}\n" for i, each in enumerate(spheres, 1))
    text += "\nVelocities\n\n" + "".join(f"{i} {words(*each[3:])}\n" for i, each in enumerate(spheres, 1))
    Path("start.data").write_text(text)


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_dump(path):
    """The rows of the last frame."""
    names, *rows = Path(path).read_text().split("ITEM: ")[-1].splitlines()
    return [dict(zip(names.split()[1:], row.split(), strict=True)) for row in rows]


def dump_command(path, columns=""):
    return f"write_dump all custom {path} id {words(MOTION)} radius {columns} modify sort id format float %.17g\n"


def lammps(commands, steps=2500, setup="boundary f f f", start="read_data start.data", options=(), dt=DT):
    Path("in.test").write_text(
        f"{setup}\natom_style sphere\natom_modify map array\ncomm_modify vel yes\n{start}\ntimestep {dt}\n"
        f"fix move all nve/sphere\n{commands}\nrun {steps}\n{dump_command('lammps.dump')}"
    )
    output_of("lmp", "-in", "in.test", "-log", "none", *options)
    return read_dump("lammps.dump")


def prill(scene, steps=2500, options=(), backend="reference", dt=DT):
    whole = {"solver": "force", "dt": dt, "steps": steps, "spheres": [{"file": "start.data"}], **scene}
    Path("scene.json").write_text(json.dumps(whole))
    output_of(PROGRAM, "run", "scene.json", "--backend", backend, "--final", "prill.dump", *options)
    return read_dump("prill.dump")


def difference(first, second, columns=MOTION):
    assert len(first) == len(second) > 0, (first, second)
    gaps = [abs(float(a[name]) - float(b[name])) for a, b in zip(first, second, strict=True) for name in columns]
    assert all(math.isfinite(gap) for gap in gaps)
    return max(gaps)


def agree(what, first, second, tolerance=3e-3, columns=MOTION):
    """Speeds are about 1. The programs damp at different points of a step, so they differ in the order of dt."""
    gap = difference(first, second, columns)
    print(f"{what}: {gap:.2g}")
    assert gap < tolerance, f"{what}:\n{first}\n{second}"


def read_table(path):
    with Path(path).open() as stream:
        return list(csv.DictReader(stream))


def units_and_dimension():
    write_spheres(GLANCING)
    found = prill(HOOKE_SCENE)
    for units in ("lj", "si", "cgs", "micro", "nano"):
        setup = f"units {units}\nboundary f f f\nnewton {'on' if units == 'si' else 'off'}"
        agree(f"units {units}", lammps(HOOKE_PAIRS + "neighbor 0.2 nsq", setup=setup), found)
    assert difference(lammps(HOOKE_PAIRS, setup="units metal\nboundary f f f"), found) > 0.1
    flat = lammps(HOOKE_PAIRS + "fix flat all enforce2d", setup="dimension 2\nboundary f f p")
    agree("dimension 2", flat, prill({**HOOKE_SCENE, "dimensions": 2}))


def boundaries():
    write_spheres([sphere((2.9, 0, 0), (9, 0, 0)), sphere((0, 2.9, 0), (0, 9, 0)), sphere((0, 0, 2.9), (0, 0, 9))])
    expected = lammps(HOOKE_PAIRS + "thermo_modify lost ignore", setup="boundary p s f")
    assert [row["id"] for row in expected] == ["1", "2"]
    agree("boundary", expected, prill({**HOOKE_SCENE, "domain": {"boundary": ["periodic", "none", "open"]}}), 1e-9)


def files():
    write_spheres(GLANCING)
    expected = lammps(HOOKE_PAIRS, setup="boundary p p p", start="read_data start.data\nreplicate 2 1 3")
    entry = {"file": "start.data", "replicate": [2, 1, 3]}
    agree("replicate", expected, prill({**HOOKE_SCENE, "domain": {"boundary": "periodic"}, "spheres": [entry]}))
    dump = "dump all all custom 50 all.dump id type x y z vx vy vz radius mass\ndump_modify all format float %.17g"
    write_spheres(HEAD_ON)
    lammps(HOOKE_PAIRS + dump, steps=200)
    expected = lammps(HOOKE_PAIRS + "read_dump all.dump 50 x y z vx vy vz", steps=500)
    agree("read_dump", expected, prill({**HOOKE_SCENE, "spheres": [{"file": "all.dump", "frame": 1}]}, steps=500))


def frozen():
    write_spheres([GLANCING[0], sphere((0.502, 0, 0), kind=2)])
    expected = lammps(HOOKE_PAIRS + "group still type 2\nfix still still freeze")
    agree("fix freeze", expected, prill({**HOOKE_SCENE, "spheres": [{"file": "start.data", "fixed_types": [2]}]}))


def chute():
    write_spheres(RESTING)
    gravity = [90 * math.sin(math.radians(26)), 0, -90 * math.cos(math.radians(26))]
    expected = lammps(HOOKE_PAIRS + "fix weight all gravity 90 chute 26")
    agree("fix gravity", expected, prill({**HOOKE_SCENE, "gravity": gravity}), 1e-9)


def sources():
    empty = "region box block -5 5 -5 5 -5 5\ncreate_box 1 box"
    create = "lattice sc 0.125\ncreate_atoms 1 box\nset type 1 mass 2\nvelocity all create 3 7 dist gaussian\n"
    expected = lammps(HOOKE_PAIRS + create, steps=0, start=empty)
    count, region = len(expected), {"min": [-5, -5, -5], "max": [5, 5, 5]}
    speed = math.sqrt(3 * 3 / 2 * (1 - 1 / count))
    fill = {"fill": region, "count": count, "radius": 0.5, "mass": 2, "random_speed": speed}
    found = prill({**HOOKE_SCENE, "spheres": [fill]}, steps=0)
    squares = [sum(float(row[name]) ** 2 for row in rows for name in ("vx", "vy", "vz")) for rows in (expected, found)]
    assert len(found) == count and math.isclose(*squares, rel_tol=1e-9), squares

    pour = "region top block -4 4 -4 4 0 4\nfix pour all pour 12 1 7 region top diam one 0.8 vel 0 0 0 0 -1"
    expected = lammps(HOOKE_PAIRS + WEIGHT + pour, steps=100, start=empty)
    emit = {"emit": {"min": [-4, -4, 0], "max": [4, 4, 4]}, "count": 12, "rate": 1e5, "radius": 0.4}
    found = prill({**HOOKE_SCENE, "gravity": [0, 0, -1], "spheres": [{**emit, "velocity": [0, 0, -1]}]}, steps=100)
    agree("fix pour", expected, found, 1e-9, ["radius", "vx", "vy"])


def walls():
    floor = f"{HOOKE_PAIRS}fix floor all wall/gran {HOOKE} zplane 0 NULL"
    write_spheres(FALLING)
    agree("wall/gran", lammps(floor), prill({**HOOKE_SCENE, "walls": [FLOOR]}))
    belt = {**FLOOR, "surface_velocity": [0, 0.7, 0]}
    agree("shear", lammps(floor + " shear y 0.7"), prill({**HOOKE_SCENE, "walls": [belt]}))


def wiggle():
    """Amplitude 0.2 and period 4."""
    for axis, direction in (("z", [0, 0, 1]), ("x", [1, 0, 0])):
        write_spheres(RESTING)
        floor = f"{HOOKE_PAIRS}{WEIGHT}fix floor all wall/gran {HOOKE} zplane 0 NULL wiggle {axis} 0.2 4\n"
        wall = {
            **FLOOR,
            "translate": [0.2 * part for part in direction],
            "oscillate": {"direction": direction, "amplitude": 0.2, "hertz": 1 / 4, "phase_degrees": -90},
        }
        scene = {**HOOKE_SCENE, "gravity": [0, 0, -1], "walls": [wall]}
        agree(f"wiggle {axis}", lammps(floor, steps=5000, dt=5e-4), prill(scene, steps=5000, dt=5e-4))


def deform():
    """The two meet across the sheared face, where the upper one's image moves at 3 along x."""
    write_spheres([sphere((0, 0, 2.5), (3, 0, 1)), sphere((0.1, 0, -2.49), (0.4, 0.2, -1), (0, 2, 0), kind=2)])
    commands = f"change_box all triclinic\n{HOOKE_PAIRS}fix shear all deform 1 xz erate 0.5 remap v"
    scene = {**HOOKE_SCENE, "domain": {"boundary": "periodic", "deform": {"xz": {"rate": 0.5}}}}
    agree("deform", lammps(commands, setup="boundary p p p\nnewton off"), prill(scene))


def output():
    write_spheres(GLANCING)
    measure = (
        "compute pair all pair/local fx\ndump pair all local 200 pair.dump c_pair\n"
        "compute stress all stress/atom NULL pair\ndump stress all custom 200 stress.dump c_stress[1]\n"
        f"dump all all custom 200 step_*.dump id {words(MOTION)}\ndump_modify all sort id\n"
        'thermo_modify norm no\nfix energy all print 200 "$(ke)" file energy.txt'
    )
    lammps(HOOKE_PAIRS + measure, steps=400)
    probe = {"name": "all", "box": {"min": [-3, -3, -3], "max": [3, 3, 3]}}
    scene = {**HOOKE_SCENE, "output": {"every": 200 * DT, "frames": "dump", "contacts": True}, "probes": [probe]}
    prill(scene, steps=400, options=("--out", "out"))
    agree("dump", read_dump("step_200.dump"), read_dump("out/frames/spheres_000000200.dump"))
    stats, contact = read_table("out/stats.csv")[-1], read_table("out/frames/contacts_000000400.csv")[0]
    stress = -sum(float(row["c_stress[1]"]) for row in read_dump("stress.dump")) / 6**3
    for what, expected, found in (
        ("thermo", Path("energy.txt").read_text().split()[-1], stats["kinetic_energy"]),
        ("pair/local", read_dump("pair.dump")[0]["c_pair"], contact["fx"]),
        ("stress/atom", stress, stats["all_stress_xx"]),
    ):
        assert math.isclose(float(expected), float(found), rel_tol=0.01), (what, expected, found)


def going_on():
    """Each run is broken in the middle of a contact, whose history must carry over."""
    write_spheres(GLANCING)
    lammps(HOOKE_PAIRS + "restart 400 half.restart", steps=400)
    expected = lammps(HOOKE_PAIRS, steps=2100, start="read_restart half.restart.400")
    prill(HOOKE_SCENE, steps=400, options=("--out", "half"))
    second = prill({**HOOKE_SCENE, "gravity": [0, 0, -20], "spheres": [{"file": "half/checkpoint.h5"}]}, steps=2100)
    agree("a second run", lammps(HOOKE_PAIRS + "run 400\nfix weight all gravity 20 vector 0 0 -1", steps=2100), second)
    output_of(PROGRAM, "run", "--resume", "half", "--backend", "reference", "--steps", "2500", "--final", "end.dump")
    agree("read_restart", expected, read_dump("end.dump"))
    assert subprocess.run([PROGRAM, "check", "half.restart.400"], capture_output=True, check=False).returncode == 2
    expected = lammps(HOOKE_PAIRS.replace("0.5", "${mu}"), options=("-var", "mu", "0.05"))
    agree(
        "-var", expected, prill({**HOOKE_SCENE, "materials": {"a": {}}}, options=("--set", "materials.a.friction=0.05"))
    )


def hooke():
    for spheres in (GLANCING, SLIDING):
        write_spheres(spheres)
        for coefficients, keys in (
            ("NULL 50 NULL 0.3 1", {}),
            ("9e3 50 70 0.3 1", {"tangential_stiffness": 9e3, "tangential_damping": 70}),
            ("NULL 50 70 0.3 0", {"tangential_damping": 0}),
        ):
            scene = {"contact": {**HOOKE_SCENE["contact"], **keys}, "materials": {"a": {"friction": 0.3}}}
            agree(
                coefficients, lammps(f"pair_style gran/hooke/history 2e4 {coefficients}\npair_coeff * *"), prill(scene)
            )


def hertz_scene(**material):
    return {"contact": {"law": "hertz"}, "materials": {"a": {"young": 4e5, "poisson": 0.3, **material}}}


def hertz_history():
    normal, poisson = 3e5, 0.3
    law = f"hertz/history {normal} {3 * normal * (1 - poisson) / (2 - poisson)} 1e-9 0 0.5 1"
    scene = hertz_scene(young=1.5 * normal * (1 - poisson**2), restitution=1)
    pairs = f"pair_style gran/{law}\npair_coeff * *\n"
    write_spheres(GLANCING)
    agree("hertz/history", lammps(pairs), prill(scene))
    write_spheres(FALLING)
    agree("its wall", lammps(f"{pairs}fix floor all wall/gran {law} zplane 0 NULL"), prill({**scene, "walls": [FLOOR]}))


def granular(restitution, friction=0.5, damping="tsuji", young=4e5, poisson=0.3):
    tangential = f"tangential mindlin NULL {math.sqrt(2 * (1 - poisson) / (2 - poisson))} {friction}"
    return f"hertz/material {young} {restitution} {poisson} {tangential} damping {damping}"


def granular_floor(rolling=""):
    """The springs of this wall are wrong in LAMMPS of 2021, so poisson is 0 here, and no sphere slips."""
    law = f"{granular(0.5, poisson=0)} {rolling}"
    return f"pair_style granular\npair_coeff * * {law}\nfix floor all wall/gran granular {law} zplane 0 NULL\n"


def rebound(restitution):
    write_spheres(HEAD_ON)
    return float(lammps(f"pair_style granular\npair_coeff * * {granular(restitution)}")[1]["vx"])


def tsuji():
    for given, tabled in ((0.1, 0.235), (0.3, 0.440), (0.5, 0.616), (0.7, 0.777), (0.9, 0.928)):
        assert abs(rebound(given) - tabled) < 1e-3, (given, rebound(given))
        write_spheres(GLANCING)
        expected = lammps(f"pair_style granular\npair_coeff * * {granular(given)}")
        agree(f"tsuji {given}", expected, prill(hertz_scene(restitution=tabled)), 6e-3)
    write_spheres([sphere((0, 0, 0.502), (0, 0, -1))])
    agree("its wall", lammps(granular_floor()), prill({**hertz_scene(restitution=0.616, poisson=0), "walls": [FLOOR]}))


def coeff_restitution():
    """LAMMPS of 2021 lacks this damping, and tests/io/lammps_test.c then skips the case."""
    write_spheres(GLANCING)
    expected = lammps(f"pair_style granular\npair_coeff * * {granular(0.5, damping='coeff_restitution')}")
    agree("coeff_restitution", expected, prill(hertz_scene(restitution=0.5)))


def types():
    write_spheres(SLIDING)
    own = f"pair_style granular\npair_coeff 1 1 {granular(0.5, 0.1)}\npair_coeff 2 2 {granular(0.5, 0.4, young=9e5)}\n"
    common = {"poisson": 0.3, "restitution": 0.616}
    scene = {
        "materials": {"b": {**common, "young": 9e5, "friction": 0.4}, "a": {**common, "young": 4e5, "friction": 0.1}},
        "spheres": [{"file": "start.data", "types": {"1": "a", "2": "b"}}],
    }
    young = 2 / (1 / 4e5 + 1 / 9e5)
    agree("types", lammps(f"{own}pair_coeff 1 2 {granular(0.5, 0.2, young=young)}"), prill(scene), 6e-3)
    expected = lammps(f"{own}pair_coeff 1 2 {granular(0.3, 0.3, young=young)}")
    agree(
        "pair_coeff",
        expected,
        prill({**scene, "pairs": [{"between": ["a", "b"], "friction": 0.3, "restitution": 0.440}]}),
        6e-3,
    )


def rolling():
    """Under a steady load both springs slip throughout, so only the cap matters."""
    sds = "rolling sds 1e5 10 0.1"
    pairs = f"pair_style granular\npair_coeff * * {granular(0.5)} {sds}"
    scene = hertz_scene(restitution=0.616, rolling_friction=0.1)
    write_spheres([sphere((i - 2.5, 0, 0), spin=(0, 0, 2 * (-1) ** i), diameter=1.001) for i in range(6)])
    agree("rolling sds", lammps(pairs, setup="boundary p p p"), prill({**scene, "domain": {"boundary": "periodic"}}))
    write_spheres([sphere((0, 0, 0.4982), (1, 0, 0), (0, 2, 0))])
    expected = lammps(granular_floor(sds) + "fix weight all gravity 16 vector 0 0 -1")
    scene = hertz_scene(restitution=0.616, rolling_friction=0.1, poisson=0)
    agree("its wall", expected, prill({**scene, "gravity": [0, 0, -16], "walls": [FLOOR]}))


def overlay():
    """The cut-off of 1.5 is between centres, and the range between surfaces."""
    write_spheres(HEAD_ON)
    Path("soft.cl").write_text(
        "float3 rule(const prill_pair pair, const float time) {\n"
        "    return 10 * M_PI_F / 1.5f * sin(M_PI_F * pair.distance / 1.5f) * pair.normal;\n}\n"
    )
    both = f"pair_style hybrid/overlay gran/{HOOKE} soft 1.5\npair_coeff * * gran/hooke/history\npair_coeff * * soft 10"
    found = prill({**HOOKE_SCENE, "rules": [{"source": "soft.cl", "range": 0.5}]}, backend="opencl")
    agree("hybrid/overlay", lammps(both), found)


def jkr():
    """One pair parts after stretching its neck, and one sticks. LAMMPS takes the surface energy, which is half of w."""
    law = granular(0.5).replace("hertz/material 400000.0 0.5 0.3", "jkr 4e5 0.5 0.3 100")
    scene = hertz_scene(restitution=0.616, work_of_adhesion=200)
    scene["contact"]["cohesion"] = "jkr"
    for spheres in (GLANCING, HEAD_ON, [sphere((-0.5, 0, 0), (0.5, 0.1, 0)), sphere((0.502, 0, 0))]):
        write_spheres(spheres)
        expected = lammps(f"pair_style granular\npair_coeff * * {law}")
        agree("jkr", expected, prill(scene), 1e-3)
        assert difference(expected, prill(hertz_scene(restitution=0.616))) > 0.01


def liggghts(model, commands, steps=4000, columns=MOTION):
    law = f"model hertz tangential history {model}"
    Path("in.test").write_text(
        "units si\natom_style granular\natom_modify map array\nboundary f f f\nnewton off\n"
        "communicate single vel yes\nread_data start.data\nneighbor 0.2 bin\nneigh_modify delay 0\n"
        "fix e all property/global youngsModulus peratomtype 6e6 6e6\n"
        "fix p all property/global poissonsRatio peratomtype 0.3 0.3\n"
        "fix r all property/global coefficientRestitution peratomtypepair 2 0.5 0.5 0.5 0.5\n"
        "fix f all property/global coefficientFriction peratomtypepair 2 0.5 0.5 0.5 0.5\n"
        "fix k all property/global cohesionEnergyDensity peratomtypepair 2 2e4 2e4 2e4 2e4\n"
        f"pair_style gran {law}\npair_coeff * *\ntimestep {DT / 4}\nfix move all nve/sphere\n{commands.format(law=law)}"
        f"dump end all custom {steps} liggghts.dump id {words(columns)}\ndump_modify end sort id\nrun {steps}\n"
    )
    output_of("liggghts", "-in", "in.test", "-log", "none")
    return read_dump("liggghts.dump")


def sjkr():
    floor = "fix floor all wall/gran {law} primitive type 1 zplane 0\n"
    for cohesion in ("sjkr", "sjkr2"):
        scene = hertz_scene(young=6e6, restitution=0.5, cohesion_energy_density=2e4)
        scene["contact"]["cohesion"] = cohesion
        unequal = [HEAD_ON[0], GLANCING[1]]
        for spheres, commands, walls in ((unequal, "", []), ([sphere((0, 0, 0.502), (0, 0, -1))], floor, [FLOOR])):
            write_spheres(spheres)
            expected = liggghts(f"cohesion {cohesion}", commands)
            agree(cohesion, expected, prill({**scene, "walls": walls}, steps=4000, dt=DT / 4), 1e-3)
            assert difference(expected, liggghts("", commands)) > 0.04


def heat():
    """Two spheres of unlike size and conductivity stand still on a hot floor, and warm by several degrees or more."""
    write_spheres([sphere((0, 0, 0.4995)), sphere((0, 0, 1.3985), kind=2, diameter=0.8)])
    for correction, real in (("no", {}), ("yes", {"real_young": 6e7})):
        commands = (
            "unfix move\nfix conduct all property/global thermalConductivity peratomtype 400 900\n"
            "fix hold all property/global thermalCapacity peratomtype 1 2\n"
            "fix real all property/global youngsModulusOriginal peratomtype 6e7 6e7\n"
            "fix floor all wall/gran {law} primitive type 1 zplane 0 temperature 400\n"
            f"fix heat all heat/gran/conduction initial_temperature 300 area_correction {correction}\n"
        )
        expected = [{"temperature": row["f_Temp[0]"]} for row in liggghts("", commands, columns=["f_Temp[0]"])]
        assert all(303 < float(row["temperature"]) < 360 for row in expected), expected
        common, factor = {"young": 6e6, **real}, math.sqrt(2 * math.pi)
        scene = {
            "frozen": True,
            "materials": {
                "a": {**common, "conductivity": 400 * factor, "heat_capacity": 1},
                "b": {**common, "conductivity": 900 * factor, "heat_capacity": 2},
            },
            "walls": [{**FLOOR, "temperature": 400}],
            "spheres": [{"file": "start.data", "types": {"1": "a", "2": "b"}, "temperature": 300}],
        }
        agree(f"area_correction {correction}", expected, prill(scene, steps=4000, dt=DT / 4), 0.03, ["temperature"])


def meshes():
    """A plate strikes a sphere, as LIGGGHTS moves it. Unlike LAMMPS's, its wiggle is a sine."""
    write_spheres([sphere((1, 0, 0.502))])
    corners = "".join(f"vertex {corner}\n" for corner in ("-2 -2 0", "2.5 0 0", "-2 2 0"))
    Path("plate.stl").write_text(f"solid\nfacet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\nendsolid\n")
    for motion, keys in (
        ("linear 0.2 0 1", {"velocity": [0.2, 0, 1]}),
        ("wiggle amplitude 0 0 0.1 period 0.5", {"oscillate": {"direction": [0, 0, 1], "amplitude": 0.1, "hertz": 2}}),
        ("rotate origin 0 0 0 axis 0 -1 0 period 6", {"spin": {"axis": [0, -1, 0], "point": [0, 0, 0], "rpm": 10}}),
    ):
        plate = "fix plate all mesh/surface file plate.stl type 1\n"
        plate += "fix wall all wall/gran {law} mesh n_meshes 1 meshes plate"
        expected = liggghts("", f"{plate}\nfix motion all move/mesh mesh plate {motion}\n")
        scene = {**hertz_scene(young=6e6, restitution=0.5), "walls": [{"mesh": "plate.stl", **keys}]}
        agree(motion, expected, prill(scene, steps=4000, dt=DT / 4), 0.02)


if __name__ == "__main__":
    PROGRAM = sys.argv[1]
    for case in sys.argv[2:]:
        globals()[case]()
