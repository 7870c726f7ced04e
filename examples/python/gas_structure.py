"""Measures the pressure and g(r) of a gas of hard spheres, and plots them over theory in gas_structure.png.

The diameter, the mass and kT are 1.
"""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

import prill

Floats = NDArray[np.float64]

COUNT = 2000
FRACTIONS = np.array([0.1, 0.2, 0.3, 0.4])
EDGES = np.linspace(1, 4, 61)


def carnahan_starling(fraction: Floats) -> Floats:
    """The pressure over that of an ideal gas."""
    return (1 + fraction + fraction**2 - fraction**3) / (1 - fraction) ** 3


def percus_yevick(fraction: float, distances: Floats) -> Floats:
    """g(r) beyond contact, from Wertheim's direct correlation c(r) by the Ornstein-Zernike equation."""
    density = 6 * fraction / np.pi
    first, second = (1 + 2 * fraction) ** 2 / (1 - fraction) ** 4, (1 + fraction / 2) ** 2 / (1 - fraction) ** 4
    r, dr = np.linspace(0.0005, 0.9995, 1000, retstep=True)
    k, dk = np.linspace(0.025, 150, 3000, retstep=True)
    direct = -first + 6 * fraction * second * r - fraction * first * r**3 / 2
    transform = 4 * np.pi * np.sin(np.outer(k, r)) @ (r * direct) * dr / k
    indirect = density * transform**2 / (1 - density * transform)
    found: Floats = 1 + np.sin(np.outer(distances, k)) @ (k * indirect) * dk / (2 * np.pi**2 * distances)
    return found


def measure(fraction: float) -> tuple[float, Floats]:
    """Returns the pressure over that of an ideal gas, and g(r) between EDGES."""
    side = (COUNT * np.pi / 6 / fraction) ** (1 / 3)
    corner = [side] * 3
    world = prill.World("gas", set={"domain.max": corner, "spheres.0.fill.max": corner, "spheres.0.count": COUNT})
    pairs = []

    def count_pairs(world: prill.World) -> None:
        tree = KDTree(world.position % side, boxsize=side)
        pairs.append(np.diff(tree.count_neighbors(tree, EDGES)))

    world.run(time=2)  # to forget how the spheres were placed
    world.run(time=14, every=1, callback=count_pairs)
    density, stats = COUNT / side**3, world.stats
    temperature = 2 * stats.kinetic_energy / (3 * COUNT)
    shells = 4 * np.pi / 3 * np.diff(EDGES**3)
    return stats.pressure / (density * temperature), np.mean(pairs, axis=0) / (COUNT * density * shells)


def main() -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    middles, smooth = (EDGES[1:] + EDGES[:-1]) / 2, np.linspace(0, 0.42)
    left.plot(smooth, carnahan_starling(smooth), "k", linewidth=1, label="Carnahan and Starling")
    for fraction, expected in zip(FRACTIONS, carnahan_starling(FRACTIONS), strict=True):
        pressure, g = measure(fraction)
        theory = percus_yevick(fraction, middles)
        left.plot(fraction, pressure, "o")
        right.plot(middles, g, ".", label=f"fraction {fraction}")
        right.plot(middles, theory, "k", linewidth=1)
        misfit = np.sqrt(np.mean((g - theory) ** 2))
        print(f"fraction {fraction}: Z = {pressure:.3f}, theory {expected:.3f}; g(r) is off by {misfit:.3f}")
    left.set(xlabel="packing fraction", ylabel="Z = p / (n kT)")
    right.set(xlabel="r, in diameters", ylabel="g(r)")
    left.legend()
    right.legend(title="lines: Percus and Yevick")
    figure.savefig("gas_structure.png", dpi=110)


if __name__ == "__main__":
    main()
