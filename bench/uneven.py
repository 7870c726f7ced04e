#!/usr/bin/env python3
"""Times scenes that defeat a plain grid against even ones: a boulder among sand, and clusters far apart."""

import json
from typing import Any

from alternating import BUILD, Figures, alternate, run_prill


def sand(low: float, length: float, count: int) -> dict[str, Any]:
    box = {"min": [low, 0, 0], "max": [low + length, 75, 75]}
    return {"fill": box, "count": count, "radius": 0.5, "random_speed": 1.7}


def run(spheres: list[dict[str, Any]]) -> Figures:
    scene = BUILD / "bench" / "uneven.json"
    scene.parent.mkdir(exist_ok=True)
    scene.write_text(json.dumps({"dt": 0.03, "materials": {"hard": {"restitution": 1}}, "spheres": spheres}))
    result = run_prill(scene, "--steps", 50)
    return {"seconds": result["seconds"], "bytes": result["device_bytes"]}


def main() -> None:
    boulder = {"position": [37, 37, 37], "radius": 25}
    medians = alternate(
        {
            "100,000 spheres": lambda: run([sand(0, 75, 100000)]),
            "with one of 50 times the radius": lambda: run([boulder, sand(0, 75, 100000)]),
            "in halves a million diameters apart": lambda: run([sand(0, 37.5, 50000), sand(1e6, 37.5, 50000)]),
        },
        rounds=5,
    )
    even = next(iter(medians.values()))
    for name, median in medians.items():
        time, memory = (median[figure] / even[figure] for figure in ("seconds", "bytes"))
        print(f"{name}: {time:.2f} times the time, {memory:.2f} times the memory")


if __name__ == "__main__":
    main()
