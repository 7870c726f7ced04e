// The impulse solver's three promises, in scenes drawn at random and run at default settings. Energy, overlap and the
// walls' work are worked out here, from the spheres and from the loads on the walls.
#include "geometry/box.h"
#include "support/vessels.h"
#include "support/walls.h"

enum { MOST_SPHERES = 128, QUICK_SCENES = 12, LONG_SCENES = 500 };

typedef struct drawn_scene {
    prill_world_def def;
    prill_surface surface;
    vessel around;
    prill_sphere spheres[MOST_SPHERES];
    size_t count;
} drawn_scene;

static double log_uniform(unsigned short state[3], double low, double high) {
    return exp(uniform(state, log(low), log(high)));
}

// Its ends are the hard cases, so each comes once in five draws.
static double often_at_ends(unsigned short state[3], double high) {
    return high * clamped(uniform(state, -1.0 / 3, 4.0 / 3), 0, 1);
}

static real3 in_plane(const drawn_scene *drawn, real3 vector) {
    return make3(vector.x, vector.y, drawn->def.dimensions == 3 ? vector.z : 0);
}

static bool has_room(const drawn_scene *drawn, prill_sphere sphere) {
    for (size_t i = 0; i < drawn->count; i++)
        if (distance_in_vessel(&drawn->around, sphere.position, drawn->spheres[i].position) <
            sphere.radius + drawn->spheres[i].radius)
            return false;
    for (int axis = 0; axis < 3; axis++)
        if (along(drawn->around.period, axis) > 0 && fabs(along(sphere.position, axis)) >= drawn->around.size)
            return false;
    return depth_in_vessel(&drawn->around, sphere.position, 0) > sphere.radius;
}

// As near to `place` as there is room for it, if there is any.
static void put_near(unsigned short state[3], drawn_scene *drawn, prill_sphere sphere, real3 place) {
    for (int turn = 0; turn < 1000; turn++) {
        sphere.position = add_scaled3(place, in_plane(drawn, uniform3(state, -1, 1)), 0.02 * turn * sphere.radius);
        if (has_room(drawn, sphere)) {
            drawn->spheres[drawn->count++] = sphere;
            return;
        }
    }
}

// Up to three balls are thrown on to grains that lie at the bottom.
static void draw_scene(uint64_t seed, drawn_scene *drawn) {
    const uint32_t mixed = scrambled((uint32_t)seed + 1);
    unsigned short state[3] = {(unsigned short)mixed, (unsigned short)(mixed >> 16), 7};
    const double grain = log_uniform(state, 1e-4, 1e-2), ball = grain * log_uniform(state, 1, 50);
    drawn->def.dimensions = uniform(state, 0, 1) < 0.25 ? 2 : 3;
    drawn->def.gravity.z = 9.81;
    const double restitution = often_at_ends(state, 1), friction = often_at_ends(state, 1);
    drawn->surface = surface_with(restitution, friction, greatest(uniform(state, -0.9, 0.3), 0));
    draw_vessel(state, greatest(ball * uniform(state, 2.1, 3.2), 7 * grain), &drawn->def, &drawn->around);

    const double size = drawn->around.size, speed = sqrt(9.81 * size), mass = 2500 * sphere_volume(grain);
    const double heaviest = least(pow(ball / grain, 3) * log_uniform(state, 0.3, 30), 1e5);
    drawn->count = 0;
    for (int k = (int)uniform(state, 1, 4); k-- > 0;) {
        const double share = drawn->count ? uniform(state, 0.3, 1) : 1, radius = greatest(share * ball, grain);
        const real3 velocity = in_plane(drawn, scale3(uniform3(state, -1, 1), speed * often_at_ends(state, 1) * 0.5));
        put_near(state, drawn,
                 SPHERE(.radius = radius, .mass = mass * greatest(heaviest * pow(share, 3), 1), .velocity = velocity),
                 scale3(drawn->around.up, drawn->count ? 0.5 * size : 0));
    }
    for (int k = (int)log_uniform(state, 1, drawn->def.dimensions == 2 ? 40 : 120); k-- > 0;) {
        const double share = uniform(state, 1, 1.3);
        put_near(state, drawn, SPHERE(.radius = grain * share, .mass = mass * pow(share, 3)),
                 scale3(drawn->around.up, 2 * grain - size));
    }
}

// Heights count from the floor.
static double energy_in(const drawn_scene *drawn, const prill_sphere *spheres) {
    double energy = 0;
    for (const prill_sphere *own = spheres; own < spheres + drawn->count; own++)
        energy += own->mass * (0.5 * dot3(own->velocity, own->velocity) +
                               0.2 * own->radius * own->radius * dot3(own->spin, own->spin) +
                               9.81 * (dot3(own->position, drawn->around.up) + drawn->around.size));
    return energy;
}

// A centre that has crossed a wall overlaps it by more than half.
static double deepest_overlap(const drawn_scene *drawn, const prill_sphere *spheres, double time) {
    double deepest = 0;
    for (const prill_sphere *own = spheres; own < spheres + drawn->count; own++) {
        deepest =
            greater_or_nan(deepest, 0.5 - depth_in_vessel(&drawn->around, own->position, time) / (2 * own->radius));
        for (const prill_sphere *other = spheres; other < own; other++) {
            const double distance = distance_in_vessel(&drawn->around, own->position, other->position);
            deepest = greater_or_nan(deepest, (own->radius + other->radius - distance) /
                                                  (2 * least(own->radius, other->radius)));
        }
    }
    return deepest;
}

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

static void check_promises(prill_world_def def, uint64_t seed) {
    static drawn_scene drawn;
    drawn.def = def;
    draw_scene(seed, &drawn);
    prill_world *world = make_world(drawn.def, drawn.surface);
    add_vessel(world, &drawn.around);
    for (size_t i = 0; i < drawn.count; i++)
        add_sphere(world, drawn.spheres[i]);
    double dt;
    SUCCEEDS(prill_world_start(world, &dt, &last_error));

    const double start = energy_in(&drawn, spheres_of(world));
    double work = 0, given = 0, lowest = start, rise = 0, overlap = 0;
    for (long step = 1; step < lround(6 * sqrt(drawn.around.size / 9.81) / dt); step++) {
        run(world, 1);
        work += work_of_walls(&drawn, world, (double)step * dt, dt);
        given = greater_or_nan(given, work);
        const double own_energy = energy_in(&drawn, spheres_of(world)) - work;
        lowest = lesser_or_nan(lowest, own_energy);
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
        check_promises(def, seed);
}

BOTH(promise, five_hundred_scenes_make_no_energy_and_keep_apart) {
    skip_unless_long_run();
    for (uint64_t seed = 0; seed < LONG_SCENES; seed++)
        check_promises(def, seed);
}
