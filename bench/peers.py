#!/usr/bin/env python3
"""Runs every peer beside prill, one after another. Each script says what it compares, and takes options of its own.

A peer that is not installed is named, with the way to get it, and the others still run. The exit code is 1 if any
comparison was left out or failed.
"""

import argparse
import importlib.util
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Peer:
    script: str
    quick_options: str
    install: str
    programs: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()

    def is_installed(self) -> bool:
        return (
            all(map(shutil.which, self.programs))
            and all(map(importlib.util.find_spec, self.modules))
            and all(subprocess.run(["pkg-config", name], check=False).returncode == 0 for name in self.libraries)
        )


PEERS = {
    "lammps": Peer("against_lammps.py", "--only bed", "apt install lammps openmpi-bin", ("lmp", "mpirun")),
    "liggghts": Peer(
        "against_liggghts.py", "--rings 1 --steps 500", "apt install liggghts openmpi-bin", ("liggghts", "mpirun")
    ),
    "bullet": Peer(
        "against_bullet.py",
        "--scale 0.0625 --steps 10 --warm-up 10",
        "apt install libbullet-dev g++",
        ("c++",),
        libraries=("bullet",),
    ),
    "numpy": Peer("meet_pairs.py", "--pairs 1000000 --numpy-pairs 100000", "pip install numpy", modules=("numpy",)),
    "warp": Peer("against_warp.py", "--copies 2 --steps 100", "pip install warp-lang", modules=("warp",)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=PEERS, action="append", help="repeatable")
    parser.add_argument("--quick", action="store_true", help="small sizes")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chute", help="data.chute, from LAMMPS's bench folder")
    options = parser.parse_args()
    missed = []
    for name in options.only or PEERS:
        peer = PEERS[name]
        print(f"== {name}", flush=True)
        if not peer.is_installed():
            missed.append(f"{name} is not installed; try `{peer.install}`")
            continue
        command = [sys.executable, str(Path(__file__).with_name(peer.script)), "--rounds", str(options.rounds)]
        command += peer.quick_options.split() if options.quick else []
        command += ["--chute", options.chute] if options.chute and name == "lammps" else []
        if subprocess.run(command, check=False).returncode:
            missed.append(f"the comparison with {name} failed")
    if missed:
        sys.exit("\n".join(missed))


if __name__ == "__main__":
    main()
