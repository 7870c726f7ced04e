// The impulse solver's three promises, in scenes drawn at random and run at default settings. Energy, overlap and the
// walls' work are worked out here, from the spheres and from the loads on the walls.
#include "support/drawn_scenes.h"
#include "support/walls.h"

enum { QUICK_SCENES = 12, LONG_SCENES = 500, QUICK_WET_SCENES = 4, LONG_WET_SCENES = 100 };

// In the step that has just ended at this time.
static double work_of_walls(const drawn_scene *drawn, const prill_world *world, double time, double dt) {
    const prill_wall_motion *moving = &drawn->around.motion;
    const double rate = 2 * M_PI * moving->hertz;
    const real3 shift = scale3(moving->amplitude, sin(rate * time) - sin(rate * (time - dt)));
    double work = 0;
    prill_wall_state side = {.size = sizeof side};
    for (size_t w = 0; prill_world_wall(world, w, &side); w++)
        work -= dot3(side.force, shift) + dot3(side.torque, moving->spin) * dt;
    return work;
}

// At rest, so it only takes energy. It may float a ball, and a grain responds to it in about the time of its fall.
static prill_fluid draw_fluid(const drawn_scene *drawn, uint64_t seed) {
    unsigned short state[3] = {(unsigned short)scrambled((uint32_t)seed), 19, (unsigned short)seed};
    const prill_sphere *grain = &drawn->spheres[drawn->count - 1];
    const double response = sqrt(drawn->around.size / 9.81) * log_uniform(state, 0.02, 10);
    return (prill_fluid){sizeof(prill_fluid), .density = uniform(state, 0, 2000),
                         .viscosity = grain->mass / (6 * M_PI * grain->radius * response)};
}

// With that of the fluid, which fills what the spheres leave. The vessel's top is the zero of its height.
static double energy_with(const drawn_scene *drawn, const prill_sphere *spheres, double fluid_density) {
    double energy = energy_in(drawn, spheres);
    for (const prill_sphere *own = spheres; own < spheres + drawn->count; own++)
        energy += fluid_density * sphere_volume(own->radius) * 9.81 *
                  (drawn->around.size - dot3(own->position, drawn->around.up));
    return energy;
}

// The smallest grain is pulled with up to 30 times its weight.
static void wet_scene(drawn_scene *drawn, uint64_t seed) {
    unsigned short state[3] = {(unsigned short)seed, 19, (unsigned short)scrambled((uint32_t)seed)};
    const prill_sphere *grain = &drawn->spheres[drawn->count - 1];
    const double tension = log_uniform(state, 0.3, 30) * 9.81 * grain->mass / (2 * M_PI * grain->radius);
    drawn->surface = wetted(tension, log_uniform(state, 1e-3, 0.1) * pow(grain->radius, 3), drawn->surface);
}

// A bridge gives back what stretched it, so in a wet scene energy counts from the start and not from its lowest.
static void check_promises(prill_world_def def, uint64_t seed, bool has_fluid) {
    static drawn_scene drawn;
    drawn.def = def;
    draw_scene(seed, &drawn);
    if (def.cohesion)
        wet_scene(&drawn, seed);
    prill_world *world = make_world(drawn.def, drawn.surface);
    add_vessel(world, &drawn.around);
    for (size_t i = 0; i < drawn.count; i++)
        add_sphere(world, drawn.spheres[i]);
    const prill_fluid fluid = has_fluid ? draw_fluid(&drawn, seed) : (prill_fluid){0};
    SUCCEEDS(prill_world_set_fluid(world, has_fluid ? &fluid : NULL, &last_error));
    double dt;
    SUCCEEDS(prill_world_start(world, &dt, &last_error));

    const double start = energy_with(&drawn, spheres_of(world), fluid.density);
    double work = 0, given = 0, lowest = start, rise = 0, overlap = 0;
    for (long step = 1; step < lround(6 * sqrt(drawn.around.size / 9.81) / dt); step++) {
        run(world, 1);
        work += work_of_walls(&drawn, world, (double)step * dt, dt);
        given = greater_or_nan(given, work);
        const double own_energy = energy_with(&drawn, spheres_of(world), fluid.density) - work;
        lowest = def.cohesion ? start : lesser_or_nan(lowest, own_energy);
        rise = greater_or_nan(rise, own_energy - lowest);
        overlap = greater_or_nan(overlap, deepest_overlap(&drawn, spheres_of(world), (double)step * dt));
    }
    const prill_stats stats = stats_of(world);
    cr_expect(rise < 0.01 * (start + given), "scene %d: energy rose by %g of %g", (int)seed, rise, start + given);
    cr_expect(overlap < 0.05, "scene %d: an overlap of %g", (int)seed, overlap);
    cr_expect(stats.worst_overlap > overlap - 0.001, "scene %d: the worst overlap is %g, and is said to be %g",
              (int)seed, overlap, stats.worst_overlap);
    cr_expect_eq(stats.spheres, drawn.count);
    destroy_worlds();
}

BOTH(promise, random_scenes_make_no_energy_and_keep_apart) {
    for (uint64_t seed = 0; seed < QUICK_SCENES; seed++)
        check_promises(def, seed, false);
}

BOTH(promise, random_scenes_in_a_fluid_make_no_energy_and_keep_apart) {
    for (uint64_t seed = 0; seed < (is_long_run() ? LONG_SCENES / 5 : QUICK_SCENES / 3); seed++)
        check_promises(def, seed, true);
}

BOTH(promise, wet_scenes_make_no_energy_and_keep_apart) {
    def.cohesion = PRILL_COHESION_LIQUID;
    for (uint64_t seed = 0; seed < (is_long_run() ? LONG_WET_SCENES : QUICK_WET_SCENES); seed++)
        check_promises(def, seed, false);
}

// The vessel is at 1, and the spheres start between 0 and 1. A grain takes its neighbours' temperature in anything from
// a hundredth of the time of its fall to a hundred times that.
static prill_world *heated_world(drawn_scene *drawn, uint64_t seed, double *temperatures) {
    unsigned short state[3] = {(unsigned short)scrambled((uint32_t)seed), 23, (unsigned short)seed};
    const prill_sphere *grain = &drawn->spheres[drawn->count - 1];
    drawn->surface.young = 1e9;
    drawn->surface.heat_capacity = 1;
    drawn->surface.conductivity = grain->mass / cbrt(grain->mass * 9.81 * grain->radius / 1e9) /
                                  (sqrt(drawn->around.size / 9.81) * log_uniform(state, 0.01, 100));
    prill_world *world = make_world(drawn->def, drawn->surface);
    prill_wall_def side = prill_default_wall_def();
    side.motion = drawn->around.motion;
    side.has_temperature = true;
    side.temperature = 1;
    add_vessel_like(world, &drawn->around, side);
    for (size_t i = 0; i < drawn->count; i++) {
        add_sphere(world, drawn->spheres[i]);
        temperatures[i] = uniform(state, 0, 1);
    }
    SUCCEEDS(prill_world_set_column(world, "temperature", NULL, drawn->count, temperatures, &last_error));
    return world;
}

// Returns the heat that has moved.
static double check_heat_is_kept(prill_world_def def, uint64_t seed) {
    static drawn_scene drawn;
    double before[MOST_SPHERES], after[MOST_SPHERES], dt, gained = 0, moved = 0, given = 0;
    drawn.def = def;
    draw_scene(seed, &drawn);
    prill_world *world = heated_world(&drawn, seed, before);
    SUCCEEDS(prill_world_start(world, &dt, &last_error));
    run(world, (uint64_t)(4 * sqrt(drawn.around.size / 9.81) / dt));
    SUCCEEDS(prill_world_get_column(world, "temperature", NULL, drawn.count, after, &last_error));
    for (size_t i = 0; i < drawn.count; i++) {
        cr_expect(after[i] >= 0 && after[i] <= 1 + 1e-12, "scene %d: a temperature of %.15g", (int)seed, after[i]);
        gained += drawn.spheres[i].mass * (after[i] - before[i]);
        moved += drawn.spheres[i].mass * fabs(after[i] - before[i]);
    }
    prill_wall_state side = {.size = sizeof side};
    for (size_t w = 0; prill_world_wall(world, w, &side); w++)
        given += side.heat;
    cr_expect(fabs(gained - given) <= 1e-6 * moved, "scene %d: of %g, %g was made", (int)seed, moved, gained - given);
    destroy_worlds();
    return moved;
}

BOTH(promise, random_heated_scenes_make_no_heat_and_no_new_extreme) {
    const uint64_t scenes = is_long_run() ? LONG_SCENES / 5 : QUICK_SCENES / 3;
    uint64_t conducting = 0;
    for (uint64_t seed = 0; seed < scenes; seed++)
        conducting += check_heat_is_kept(def, seed) > 0;
    cr_expect_gt(conducting, scenes / 2);
}

BOTH(promise, five_hundred_scenes_make_no_energy_and_keep_apart) {
    skip_unless_long_run();
    for (uint64_t seed = 0; seed < LONG_SCENES; seed++)
        check_promises(def, seed, false);
}
