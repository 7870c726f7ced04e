#!/usr/bin/env python3
"""The model of docs/clusters.md: what one rank holds and sends in a step, from the scene's geometry and its activity.

It prints the projection for a billion spheres on 64 ranks. `ranks.py --only traffic` compares it with what is counted.
Lengths are in diameters.
"""

import itertools
import math
from dataclasses import dataclass, replace

BATCH = 16  # steps; a run ends one about five times a second

Box = list[tuple[float, float]]


@dataclass(frozen=True)
class Scene:
    sides: tuple[float, float, float]  # of what the spheres fill
    periodic: tuple[bool, bool, bool]
    spheres: float
    is_rigid: bool
    skin: float
    rebuild_steps: float
    contacts: float = 0  # of each sphere
    substeps: float = 0
    rounds: float = 0
    impacts: float = 0  # of each sphere, in a step

    def with_spheres(self, count: float, axes: int) -> "Scene":
        """Grown along the first axes."""
        factor = (count / self.spheres) ** (1 / axes)
        x, y, z = (side * factor if axis < axes else side for axis, side in enumerate(self.sides))
        return replace(self, sides=(x, y, z), spheres=count)


SCENES = {
    "bed": Scene((80, 80, 18), (True, True, False), 131072, False, 0.005, 400, 4.7),
    "pile": Scene((80, 80, 18), (True, True, False), 131072, True, 0.075, 20, 4.8, 6, 3, 0.02),
    "gas": Scene((77.06, 77.06, 77.06), (True, True, True), 262144, True, 0.4, 3, 0, 6, 6.5, 0.275),
}


def bisect(box: Box, ranks: int) -> list[Box]:
    """Each cut crosses the longest side."""
    if ranks == 1:
        return [box]
    axis = max(range(3), key=lambda k: box[k][1] - box[k][0])
    low, high = box[axis]
    cut = low + (high - low) * (ranks // 2) / ranks
    below, above = ([span if k == axis else box[k] for k in range(3)] for span in ((low, cut), (cut, high)))
    return bisect(below, ranks // 2) + bisect(above, ranks - ranks // 2)


def shared_volume(scene: Scene, own: Box, other: Box, depth: float) -> float:
    """Of the other box and its images, within this depth of a rank's own."""
    lengths = []
    for (low, high), (start, end), side, wraps in zip(own, other, scene.sides, scene.periodic, strict=True):
        shifts = (-side, 0, side) if wraps else (0,)
        overlaps = (min(high + depth, end + shift) - max(low - depth, start + shift) for shift in shifts)
        lengths.append(min(end - start, sum(max(overlap, 0) for overlap in overlaps)))
    return math.prod(lengths)


def predict(scene: Scene, ranks: int) -> dict[str, float]:
    """The mean of the ranks. Messages and bytes are for one step."""
    depth = 1 + (3 if scene.is_rigid else 2) * scene.skin
    boxes = bisect([(0, side) for side in scene.sides], ranks)
    volumes = [shared_volume(scene, *pair, depth) for pair in itertools.permutations(boxes, 2)]
    neighbours = sum(volume > 0 for volume in volumes) / ranks
    ghosts = sum(volumes) / ranks * scene.spheres / math.prod(scene.sides)
    exchanges, each = 1 + 1 / BATCH, 56 + 68 / BATCH
    if scene.is_rigid:
        exchanges = 4 + scene.substeps + 3 * scene.rounds
        each = 124 * scene.impacts + (136 + 52 * scene.substeps if scene.contacts else 0)
    return {
        "neighbours": neighbours,
        "ghosts": ghosts,
        "exchanges": exchanges,
        "messages": neighbours * (exchanges + 1 / scene.rebuild_steps),
        "bytes": ghosts * (each + (112 + 16 * scene.contacts) / scene.rebuild_steps),
    }


def main() -> None:
    for name, scene in SCENES.items():
        figures = predict(scene.with_spheres(1e9, sum(scene.periodic)), 64)
        print(f"{name}, projected: " + ", ".join(f"{key} {value:.3g}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
