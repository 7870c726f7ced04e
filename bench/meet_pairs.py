#!/usr/bin/env python3
"""Times the `meet` workload, from arrays in memory to answers in memory: OpenCL, the reference and NumPy.

The pairs start apart, with random positions, velocities and accelerations, and about a tenth of them meet. NumPy finds
roots as the eigenvalues of batched companion matrices, on the first pairs only because it is slow. The three must
agree on the answers.

Needs NumPy, and a configured build folder.
"""

import argparse
import sys
import time
from collections.abc import Callable

import numpy as np
from alternating import Figures, alternate
from meet_library import ACCELERATION, MEETING, POSITION, RADIUS, VELOCITY, Doubles, Meeter, load_library
from numpy.typing import NDArray

Meetings = NDArray[np.void]

BLOCK = 1 << 14  # pairs at a time, so that NumPy's temporary arrays stay in the cache


def dot(a: Doubles, b: Doubles) -> Doubles:
    product: Doubles = np.einsum("...i,...i", a, b)
    return product


def workload(count: int) -> Doubles:
    random = np.random.default_rng(1)
    pairs = np.empty((count, 2, 10))
    filled = 0
    while filled < count:
        block = random.uniform(-1, 1, (BLOCK, 2, 10))
        block[:, :, RADIUS] = random.uniform(0.2, 0.5, (BLOCK, 2))
        offset = block[:, 1, POSITION] - block[:, 0, POSITION]
        apart = block[dot(offset, offset) > block[:, :, RADIUS].sum(axis=1) ** 2][: count - filled]
        pairs[filled : filled + len(apart)] = apart
        filled += len(apart)
    return pairs


def positive_roots(terms: Doubles, otherwise: float) -> Doubles:
    """Each row is a polynomial, highest power first. A root that is not real and positive becomes `otherwise`."""
    degree = terms.shape[1] - 1
    companions = np.zeros((len(terms), degree, degree))
    companions[:, 1:, :-1] = np.eye(degree - 1)
    companions[:, 0] = -terms[:, 1:] / terms[:, :1]
    roots = np.linalg.eigvals(companions)
    return np.where((roots.imag == 0) & (roots.real > 0), roots.real, otherwise)


def meet_block(pairs: Doubles, meetings: Meetings) -> None:
    """Solves the cubic for every pair, and the quartic only for those that meet."""
    relative, reach = pairs[:, 1] - pairs[:, 0], pairs[:, :, RADIUS].sum(axis=1)
    p, v, h = relative[:, POSITION], relative[:, VELOCITY], relative[:, ACCELERATION] / 2
    quartic = np.stack([dot(h, h), 2 * dot(v, h), dot(v, v) + 2 * dot(p, h), 2 * dot(p, v), dot(p, p) - reach**2], 1)
    times = np.pad(positive_roots(quartic[:, :4] * [4, 3, 2, 1], 0), ((0, 0), (1, 0)))
    offsets = p[:, None] + times[..., None] * (v[:, None] + times[..., None] * h[:, None])
    squares = dot(offsets, offsets)
    closest = np.arange(len(pairs)), squares.argmin(axis=1)
    meetings["closest_time"] = times[closest]
    meetings["closest_gap"] = np.sqrt(squares[closest]) - reach
    meetings["meets"] = meets = meetings["closest_gap"] <= 0
    meetings["time"] = np.nan
    meetings["time"][meets] = positive_roots(quartic[meets], np.inf).min(axis=1)


def meet_with_numpy(pairs: Doubles, meetings: Meetings) -> None:
    for first in range(0, len(pairs), BLOCK):
        meet_block(pairs[first : first + BLOCK], meetings[first : first + BLOCK])


def agree(answers: Meetings, reference: Meetings) -> bool:
    return (
        np.array_equal(answers["meets"], reference["meets"])
        and np.allclose(answers["time"], reference["time"], rtol=1e-5, atol=0, equal_nan=True)
        and np.allclose(answers["closest_time"], reference["closest_time"], rtol=1e-5, atol=0)
        and np.allclose(answers["closest_gap"], reference["closest_gap"], rtol=0, atol=1e-5)
    )


class Rival:
    def __init__(self, solve: Callable[[Doubles, Meetings], None], pairs: Doubles) -> None:
        self.solve, self.pairs = solve, pairs
        self.meetings = np.ones(len(pairs), MEETING)  # written, so that no rival waits for pages
        solve(pairs[:BLOCK], self.meetings[:BLOCK])

    def __call__(self) -> Figures:
        start = time.perf_counter()
        self.solve(self.pairs, self.meetings)
        return {"rate": len(self.pairs) / (time.perf_counter() - start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=10_000_000)
    parser.add_argument("--numpy-pairs", type=int, default=500_000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--device")
    options = parser.parse_args()
    library, pairs = load_library(), workload(options.pairs)
    device = Meeter(library, "opencl", options.device)
    rivals = {
        "OpenCL": Rival(device.meet_pairs, pairs),
        "reference": Rival(Meeter(library, "reference").meet_pairs, pairs),
        "NumPy": Rival(meet_with_numpy, pairs[: options.numpy_pairs]),
    }
    medians = alternate(rivals, options.rounds)
    truth, stats = rivals["reference"].meetings, device.stats()
    print(f"meet: {len(pairs)} pairs, of which {truth['meets'].mean():.1%} meet; {stats.device.decode()}")
    for name, median in medians.items():
        ratio = (
            "" if name == "OpenCL" else f"; OpenCL is {medians['OpenCL']['rate'] / median['rate']:.1f} times as fast"
        )
        print(f"  {name:10}{median['rate'] / 1e6:8.3f} million pairs/s{ratio}")
    print(f"  {stats.host_pairs / stats.pairs:.2%} of the pairs are decided again on the host")
    for name, rival in rivals.items():
        if not agree(rival.meetings, truth[: len(rival.meetings)]):
            sys.exit(f"{name} disagrees with the reference")


if __name__ == "__main__":
    main()
