"""The built-in scene `bed` on NVIDIA Warp: Hooke's law with contact history, periodic in x and y, on a floor."""

# mypy: disable-error-code="import-not-found, untyped-decorator"

import sys

import numpy as np
import warp as wp
from numpy.typing import NDArray

wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False, "fast_math": True})

TILE_SIDE, DT, DENSITY = 20, 5e-4, 1.909859
STIFFNESS, DAMPING, FRICTION = 20000.0, 50.0, 0.5
SKIN = 0.02
SLOTS = 16  # for a sphere's neighbours; one more holds the floor's spring
STEPS_PER_CHECK = 20  # of the drift, which needs a read


@wp.func
def offset_between(a: wp.vec4, b: wp.vec4, side: float) -> wp.vec3:
    x, y = a[0] - b[0], a[1] - b[1]
    if wp.abs(x) > 0.5 * side:
        x -= wp.sign(x) * side
    if wp.abs(y) > 0.5 * side:
        y -= wp.sign(y) * side
    return wp.vec3(x, y, a[2] - b[2])


@wp.func
def head(record: wp.vec4) -> wp.vec3:
    return wp.vec3(record[0], record[1], record[2])


@wp.kernel
def take_centres(balls: wp.array[wp.vec4], centres: wp.array[wp.vec3]) -> None:
    centres[wp.tid()] = head(balls[wp.tid()])


@wp.kernel
def list_neighbours(
    grid: wp.uint64,
    balls: wp.array[wp.vec4],
    side: float,
    greatest_radius: float,
    old_partners: wp.array2d[wp.int32],
    old_springs: wp.array2d[wp.vec3],
    partners: wp.array2d[wp.int32],
    springs: wp.array2d[wp.vec3],
    counts: wp.array[wp.int32],
    keeps_history: bool,
) -> None:
    i = wp.tid()
    own, found = balls[i], wp.int32(0)
    for j in wp.hash_grid_query(grid, head(own), own[3] + greatest_radius + SKIN):
        reach = own[3] + balls[j][3] + SKIN
        if j != i and wp.length_sq(offset_between(own, balls[j], side)) < reach * reach:
            if found < SLOTS:
                partners[found, i] = j
            found += 1
    if keeps_history:
        springs[SLOTS, i] = old_springs[SLOTS, i]
        for slot in range(wp.min(found, SLOTS)):
            springs[slot, i] = wp.vec3()
            for old in range(wp.min(counts[i], SLOTS)):
                if old_partners[old, i] == partners[slot, i]:
                    springs[slot, i] = old_springs[old, i]
    counts[i] = found


@wp.func
def press(
    normal: wp.vec3, overlap: float, velocity: wp.vec3, rims: wp.vec3, mass: float, spring: wp.vec3, dt: float
) -> tuple[wp.vec3, wp.vec3]:
    """The force and the new spring. `rims` is the sum of each sphere's spin times its radius."""
    parting = wp.dot(velocity, normal)
    pushing = STIFFNESS * overlap - mass * DAMPING * parting
    slip = velocity - parting * normal - wp.cross(rims, normal)
    spring += slip * dt
    spring -= wp.dot(spring, normal) * normal
    drag = 0.5 * DAMPING * mass * slip
    shear = -(2.0 / 7.0 * STIFFNESS) * spring - drag
    cap = FRICTION * wp.abs(pushing)
    if wp.length_sq(shear) > cap * cap:
        shear *= cap / wp.length(shear)
        spring = -(shear + drag) / (2.0 / 7.0 * STIFFNESS)
    return pushing * normal + shear, spring


@wp.kernel
def push(
    balls: wp.array[wp.vec4],
    motions: wp.array[wp.vec4],
    rims: wp.array[wp.vec3],
    new_balls: wp.array[wp.vec4],
    new_motions: wp.array[wp.vec4],
    new_rims: wp.array[wp.vec3],
    partners: wp.array2d[wp.int32],
    springs: wp.array2d[wp.vec3],
    counts: wp.array[wp.int32],
    anchors: wp.array[wp.vec3],
    has_drifted: wp.array[wp.int32],
    side: float,
    kick: float,
) -> None:
    """A step of the leapfrog. A ball is a centre and a radius, and a motion is a velocity and a mass."""
    i = wp.tid()
    own, velocity, mass, rim = balls[i], head(motions[i]), motions[i][3], rims[i]
    total, turning = wp.vec3(0.0, 0.0, -mass), wp.vec3()
    for slot in range(wp.min(counts[i], SLOTS)):
        j = partners[slot, i]
        apart, reach, spring = offset_between(own, balls[j], side), own[3] + balls[j][3], wp.vec3()
        if wp.length_sq(apart) < reach * reach:
            distance, other = wp.length(apart), motions[j]
            normal, reduced = apart / distance, mass * other[3] / (mass + other[3])
            force, spring = press(
                normal, reach - distance, velocity - head(other), rim + rims[j], reduced, springs[slot, i], DT
            )
            total += force
            turning += wp.cross(force, normal)
        springs[slot, i] = spring
    on_floor = wp.vec3()
    if own[2] < own[3]:
        up = wp.vec3(0.0, 0.0, 1.0)
        support, on_floor = press(up, own[3] - own[2], velocity, rim, mass, springs[SLOTS, i], DT)
        total += support
        turning += wp.cross(support, up)
    springs[SLOTS, i] = on_floor
    velocity += total * (kick / mass)
    centre = head(own) + velocity * DT
    new_balls[i] = wp.vec4(centre[0], centre[1], centre[2], own[3])
    new_motions[i] = wp.vec4(velocity[0], velocity[1], velocity[2], mass)
    new_rims[i] = rim + turning * (2.5 * kick / mass)
    if wp.length(centre - anchors[i]) + 2.0 * float(STEPS_PER_CHECK) * DT * wp.length(velocity) > 0.5 * SKIN:
        has_drifted[0] = 1


class WarpBed:
    def __init__(self, spheres: NDArray[np.float64], side: float, device: str | None) -> None:
        """Rows of x, y, z and radius, at rest."""
        self.device, self.side, self.count = wp.get_device(device), float(side), len(spheres)
        wp.set_device(self.device)
        self.greatest_radius = float(spheres[:, 3].max())
        cells = int(side / (2 * self.greatest_radius + SKIN))  # the grid wraps round, which makes it periodic
        self.cell = side / cells
        self.grid = wp.HashGrid(cells, cells, int(spheres[:, 2].max() / self.cell) + 3)
        spheres = spheres[np.lexsort((spheres[:, :3] // self.cell).T)]
        motions = np.zeros_like(spheres)
        motions[:, 3] = DENSITY * 4 / 3 * np.pi * spheres[:, 3] ** 3
        self.state, self.next_state = (
            [wp.array(spheres, dtype=wp.vec4), wp.array(motions, dtype=wp.vec4), wp.zeros(self.count, dtype=wp.vec3)]
            for _ in range(2)
        )
        self.lists, self.old_lists = (
            [wp.zeros((SLOTS, self.count), dtype=wp.int32), wp.zeros((SLOTS + 1, self.count), dtype=wp.vec3)]
            for _ in range(2)
        )
        self.counts, self.has_drifted = wp.zeros(self.count, dtype=wp.int32), wp.zeros(1, dtype=wp.int32)
        self.anchors = wp.zeros(self.count, dtype=wp.vec3)
        self.search()  # compiles the kernels
        self.finish()

    def search(self, keeps_history: bool = False) -> None:
        wp.launch(take_centres, self.count, [self.state[0], self.anchors])
        self.grid.build(self.anchors, self.cell)
        self.lists, self.old_lists = self.old_lists, self.lists
        space = self.grid.id, self.state[0], self.side, self.greatest_radius
        wp.launch(list_neighbours, self.count, [*space, *self.old_lists, *self.lists, self.counts, keeps_history])

    def step(self, kick: float) -> None:
        rest = self.counts, self.anchors, self.has_drifted, self.side, kick
        wp.launch(push, self.count, [*self.state, *self.next_state, *self.lists, *rest])
        self.state, self.next_state = self.next_state, self.state

    def run(self, steps: int, keeps_lists: bool) -> None:
        """From rest. The first kick and an extra last one are halves, so that it ends as velocity Verlet does."""
        for step in range(steps + 1):
            if not step or not keeps_lists or (step % STEPS_PER_CHECK == 0 and self.has_drifted.numpy()[0]):
                self.has_drifted.zero_()
                self.search(keeps_history=True)
            self.step(DT if 0 < step < steps else DT / 2)
        self.finish()

    def finish(self) -> None:
        if self.counts.numpy().max() > SLOTS:  # reading waits for the device
            sys.exit("a sphere has more neighbours than Warp's lists hold")

    def kinetic_energy(self) -> float:
        motions = self.state[1].numpy().astype(np.float64)
        return float(0.5 * (motions[:, 3] * (motions[:, :3] ** 2).sum(axis=1)).sum())

    def touching_pairs(self) -> float:
        balls, partners = self.state[0].numpy().astype(np.float64), self.lists[0].numpy()
        sides = 0
        for slot in range(SLOTS):
            listed = self.counts.numpy() > slot
            own, other = balls[listed], balls[partners[slot, listed]]
            apart = own[:, :3] - other[:, :3]
            apart[:, :2] -= self.side * np.round(apart[:, :2] / self.side)
            sides += int((np.linalg.norm(apart, axis=1) <= own[:, 3] + other[:, 3]).sum())
        return sides / 2
