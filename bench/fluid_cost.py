#!/usr/bin/env python3
"""Measures what a fluid, and a force of one's own, each add to a step of `bed` and of `pile`.

The fluid is so thin, and the force so weak, that the spheres move as they do without them. The method is that of
machine_cost.py.
"""

import argparse

from alternating import BUILD
from machine_cost import Scenes, compare

DAMPING = BUILD / "bench" / "damping.cl"
THIN = {"density": 1e-6, "viscosity": 1e-6}
SCENES: Scenes = {
    "a vacuum": {},
    "Stokes's drag": {"fluid": THIN | {"drag": "stokes"}},
    "Schiller and Naumann's drag": {"fluid": THIN},
    "a force": {"forces": [{"source": str(DAMPING)}]},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    DAMPING.parent.mkdir(exist_ok=True)
    DAMPING.write_text("float3 force(const prill_body sphere, const float time) { return -1e-6f * sphere.velocity; }\n")
    compare("soft", "bed", 128, SCENES, rounds)
    compare("rigid", "pile", 16, SCENES, rounds)


if __name__ == "__main__":
    main()
