"""Prints as JSON what OVITO and ASE find in prill's files, and saves it again as each of them writes: TOOL:FILE..."""

import json
import sys
from pathlib import Path

import ase.io
import numpy as np
import ovito.io
from ase.calculators.lammps import convert

OVITO_NAMES = {
    "id": "Particle Identifier",
    "type": "Particle Type",
    "position": "Position",
    "radius": "Radius",
    "velocity": "Velocity",
    "spin": "Angular Velocity",
    "mass": "Mass",
}


def through_ovito(path):
    data = ovito.io.import_file(path).compute()
    particles = data.particles
    found = {key: particles[name] for key, name in OVITO_NAMES.items() if name in particles}
    if "Density" in particles:
        found["mass"] = particles["Density"][...] * 4 / 3 * np.pi * particles["Radius"][...] ** 3
    found["names"] = [particles.particle_types.type_by_id(number).name for number in particles.particle_types]
    found |= {"edges": data.cell[:, :3], "origin": data.cell[:, 3], "periodic": data.cell.pbc}
    found |= {
        "step": data.attributes.get("Timestep", data.attributes.get("Step")),
        "time": data.attributes.get("Time"),
    }
    if path.endswith(".data"):
        ovito.io.export_file(data, f"ovito-{path}", "lammps/data", atom_style="sphere", precision=17)
    else:
        kind = "xyz" if path.endswith(".xyz") else "lammps/dump"
        ovito.io.export_file(data, f"ovito-{path}", kind, columns=list(OVITO_NAMES.values()), precision=17)
    if path == "a.dump":
        options = {"atom_style": "hybrid", "atom_substyles": ("charge", "sphere"), "export_type_names": True}
        ovito.io.export_file(data, "ovito-hybrid.data", "lammps/data", **options)
    return found


def through_ase(path):
    kind = {".xyz": "extxyz", ".dump": "lammps-dump-text", ".data": "lammps-data"}[Path(path).suffix]
    atoms = ase.io.read(path, format=kind)
    arrays = atoms.arrays
    found = {"position": atoms.positions, "velocity": atoms.get_velocities(), "type": arrays.get("type")}
    found |= {"edges": atoms.cell[:], "origin": atoms.get_celldisp(), "periodic": atoms.pbc, "id": arrays.get("id")}
    if kind == "extxyz":
        found |= {"radius": arrays["radius"], "spin": arrays["omega"], "mass": atoms.get_masses()}
        found |= {"type": atoms.numbers, "names": arrays.get("material"), "origin": atoms.info["Origin"]}
        found |= {"step": atoms.info["Step"], "time": atoms.info["Time"]}
        ase.io.write(f"ase-{path}", atoms)
        del arrays["velo"], arrays["mass"]
        ase.io.write(f"ase-own-{path}", atoms)
        return found
    # ASE takes LAMMPS's files to be in its units for metals.
    found |= {"velocity": convert(atoms.get_velocities(), "velocity", "ASE", "metal")}
    found |= {"step": atoms.info.get("timestep")}
    if "d_radius" in arrays:
        found |= {key: arrays[f"d_{key}"] for key in ("id", "radius", "mass")}
        found["spin"] = np.column_stack([arrays[f"d_w{axis}"] for axis in "xyz"])
    if kind == "lammps-data":
        velocities = atoms.get_velocities()
        atoms.set_masses(convert(np.array([2.0, 8.0]), "mass", "metal", "ASE"))
        atoms.set_velocities(velocities)
        ase.io.write(f"ase-{path}", atoms, format=kind, masses=True, velocities=True, atom_style="full")
    return found


def main():
    seen = {}
    for argument in sys.argv[1:]:
        tool, path = argument.split(":")
        found = {"ovito": through_ovito, "ase": through_ase}[tool](path)
        lists = {key: np.ravel(values) for key, values in found.items() if values is not None}
        seen[argument] = {key: (each if key == "names" else each.astype(float)).tolist() for key, each in lists.items()}
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
