// Vessels drawn at random that spheres can push and turn, or whose surface slides, at default settings. Momentum,
// energy and overlap are worked out here, from the spheres and from the vessel's motion.
#include "support/drawn_scenes.h"
#include "support/walls.h"

enum { QUICK_SCENES = 6, LONG_SCENES = 200 };

static drawn_scene drawn;

static double mass_of_spheres(void) {
    double mass = 0;
    for (size_t i = 0; i < drawn.count; i++)
        mass += drawn.spheres[i].mass;
    return mass;
}

// A mesh, so that the vessel is one wall; or else a tube that lies level, which is one in two dimensions.
static void draw_one_wall(prill_world_def def, uint64_t *seed, bool is_round) {
    do {
        drawn.def = def;
        draw_scene(++*seed, &drawn);
    } while (is_round ? drawn.around.kind != DRUM : !drawn.around.triangle_count);
    drawn.around.motion = prill_default_wall_def().motion;
    drawn.surface.young = 1e9 * drawn.around.size;
}

static prill_world *world_with(prill_wall_def like, double *dt) {
    prill_world *world = make_world(drawn.def, drawn.surface);
    add_vessel_like(world, &drawn.around, like);
    for (size_t i = 0; i < drawn.count; i++)
        add_sphere(world, drawn.spheres[i]);
    SUCCEEDS(prill_world_start(world, dt, &last_error));
    return world;
}

// From a tenth of the spheres' mass to ten times it. A force holds it up, and its contents too.
static prill_wall_def free_vessel(uint64_t seed) {
    unsigned short state[3] = {(unsigned short)scrambled((uint32_t)seed), 3, 11};
    prill_wall_def def = prill_default_wall_def();
    def.mass = mass_of_spheres() * log_uniform(state, 0.1, 10);
    def.inertia = scale3(make3(1, 1, 1), 0.6 * def.mass * pow(drawn.around.size, 2));
    def.centre = zero3();
    def.free = drawn.def.dimensions == 2 ? PRILL_FREE_X | PRILL_FREE_Y | PRILL_FREE_TURN_Z
                                         : PRILL_FREE_TO_SHIFT | PRILL_FREE_TO_TURN;
    def.force = scale3(drawn.def.gravity, -def.mass - mass_of_spheres());
    return def;
}

static real3 momentum_of(const prill_sphere *spheres, double mass, real3 velocity) {
    real3 sum = scale3(velocity, mass);
    for (size_t i = 0; i < drawn.count; i++)
        sum = add_scaled3(sum, spheres[i].velocity, spheres[i].mass);
    return sum;
}

static double overlap_within(const prill_sphere *spheres, prill_wall_state around) {
    static prill_sphere moved[MOST_SPHERES];
    for (size_t i = 0; i < drawn.count; i++) {
        moved[i] = spheres[i];
        moved[i].position = turned3(subtract3(spheres[i].position, around.motion.pivot), scale3(around.turn, -1));
    }
    return deepest_overlap(&drawn, moved, 0);
}

static void check_free_vessel(prill_world_def def, uint64_t *seed) {
    draw_one_wall(def, seed, false);
    const prill_wall_def vessel_def = free_vessel(*seed);
    double dt, rise = 0, overlap = 0, drift = 0;
    prill_world *world = world_with(vessel_def, &dt);
    const bool is_rigid = def.solver == PRILL_SOLVER_IMPULSE;
    const double start = energy_in(&drawn, drawn.spheres), speed = sqrt(9.81 * drawn.around.size);
    const real3 momentum = momentum_of(drawn.spheres, 0, zero3());
    const long steps = lround(least(4 * drawn.around.size / speed / dt, 8000)), stride = is_rigid ? 1 : 40;
    double lowest = start;
    for (long step = 0; step < steps; step += stride) {
        run(world, (uint64_t)stride);
        const prill_sphere *spheres = spheres_of(world);
        const prill_wall_state around = state_of_wall(world, 0);
        const prill_wall_motion now = around.motion;
        const double energy = energy_in(&drawn, spheres) + 0.5 * vessel_def.mass * dot3(now.velocity, now.velocity) +
                              0.5 * vessel_def.inertia.x * dot3(now.spin, now.spin) +
                              mass_of_spheres() * dot3(drawn.def.gravity, now.pivot);
        lowest = is_rigid ? lesser_or_nan(lowest, energy) : start; // springs give back what they hold
        rise = greater_or_nan(rise, energy - lowest);
        overlap = greater_or_nan(overlap, overlap_within(spheres, around));
        drift = greater_or_nan(drift, distance3(momentum_of(spheres, vessel_def.mass, now.velocity), momentum));
    }
    cr_expect(rise < 0.01 * start, "scene %d: energy rose by %g of %g", (int)*seed, rise, start);
    cr_expect(overlap < (is_rigid ? 0.05 : 0.5), "scene %d: an overlap of %g", (int)*seed, overlap);
    cr_expect(drift < 1e-4 * mass_of_spheres() * speed, "scene %d: momentum drifted by %g", (int)*seed,
              drift / (mass_of_spheres() * speed));
    destroy_worlds();
}

static void check_scenes(prill_world_def def, void (*check)(prill_world_def, uint64_t *)) {
    uint64_t seed = 0;
    for (int k = 0; k < (is_long_run() ? LONG_SCENES : QUICK_SCENES); k++)
        check(def, &seed);
}

BOTH(machine_promise, rigid_spheres_in_a_free_vessel_keep_momentum_and_make_no_energy) {
    check_scenes(def, check_free_vessel);
}

BOTH(machine_promise, soft_spheres_in_a_free_vessel_keep_momentum_and_make_no_energy) {
    def.solver = PRILL_SOLVER_FORCE;
    check_scenes(def, check_free_vessel);
}

// The drum's shape stands still, and its surface turns. It wears too.
static void check_sliding_drum(prill_world_def def, uint64_t *seed) {
    draw_one_wall(def, seed, true);
    const double rate = sqrt(9.81 / drawn.around.size);
    prill_wall_def lining = prill_default_wall_def();
    lining.surface_spin = scale3(drawn.around.tube_axis, 0.5 * rate);
    lining.archard = lining.finnie = 1;
    double dt, work = 0, rise = 0, overlap = 0, worn = 0;
    prill_world *world = world_with(lining, &dt);
    const double start = energy_in(&drawn, drawn.spheres);
    double lowest = start;
    for (long step = 0; step < lround(4 / rate / dt); step++) {
        run(world, 1);
        double wear = work = 0;
        prill_wall_state side = {.size = sizeof side};
        for (size_t w = 0; prill_world_wall(world, w, &side); w++) {
            work += side.work;
            wear += side.wear;
        }
        cr_assert(wear >= worn, "scene %d: wear of %g after %g", (int)*seed, wear, worn);
        worn = wear;
        const double own_energy = energy_in(&drawn, spheres_of(world)) - work;
        lowest = lesser_or_nan(lowest, own_energy);
        rise = greater_or_nan(rise, own_energy - lowest);
        overlap = greater_or_nan(overlap, deepest_overlap(&drawn, spheres_of(world), 0));
    }
    cr_expect(rise < 0.01 * (start + fabs(work)), "scene %d: energy rose by %g of %g", (int)*seed, rise, start + work);
    cr_expect(overlap < 0.05, "scene %d: an overlap of %g", (int)*seed, overlap);
    destroy_worlds();
}

BOTH(machine_promise, a_sliding_surface_gives_no_more_than_its_work) {
    check_scenes(def, check_sliding_drum);
}
