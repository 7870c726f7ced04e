#include "support/drawn_scenes.h"

#include "geometry/box.h"

double log_uniform(unsigned short state[3], double low, double high) {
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

void draw_scene(uint64_t seed, drawn_scene *drawn) {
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

double energy_in(const drawn_scene *drawn, const prill_sphere *spheres) {
    double energy = 0;
    for (const prill_sphere *own = spheres; own < spheres + drawn->count; own++)
        energy += own->mass * (0.5 * dot3(own->velocity, own->velocity) +
                               0.2 * own->radius * own->radius * dot3(own->spin, own->spin) +
                               9.81 * (dot3(own->position, drawn->around.up) + drawn->around.size));
    return energy;
}

double deepest_overlap(const drawn_scene *drawn, const prill_sphere *spheres, double time) {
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
