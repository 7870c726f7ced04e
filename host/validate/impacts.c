// Single impacts. Expected values follow from the conservation laws and the definition of restitution.
#include "validate/dice.h"
#include "validate/experiments.h"

static void head_on(laboratory *lab) {
    lab->def.dt = 0.03;
    lab_open(lab, surface_with(1, 0, 0));
    lab_add(lab, SPHERE(.radius = 0.5, .mass = 1, .velocity.x = 2));
    lab_add(lab, SPHERE(.radius = 0.5, .mass = 3, .position.x = 2, .velocity.x = -1));
    lab_run(lab, 20);
    const prill_sphere *after = lab_spheres(lab);
    lab_expect_share(lab, "velocity of the lighter", after[0].velocity.x, -2.5, 1e-5);
    lab_expect_share(lab, "velocity of the heavier", after[1].velocity.x, 0.5, 1e-5);
    lab_expect(lab, "place", after[0].position.x, 2.0 / 3 - 2.5 * (0.6 - 1.0 / 3), 1e-5); // they touch at t = 1/3
    lab_expect(lab, "collisions", (double)lab_stats(lab).collisions, 1, 0);
}

enum { PAIRS = 200 };

// Pair k touches along normals[k], about (100 k, 0, 0), partway through the second step of 0.01.
static void stage_impacts(laboratory *lab, prill_sphere before[2 * PAIRS], real3 normals[PAIRS]) {
    dice random = {.key.seed = 1};
    for (size_t k = 0; k < PAIRS; k++) {
        const real3 way = roll_vector(&random, 1);
        normals[k] = divide3(way, length3(way));
        const real3 sliding = tangential3(roll_vector(&random, 2), normals[k]);
        const real3 closing = add_scaled3(sliding, normals[k], -roll_decades(&random, -1.5, 0.5));
        const real3 drift = roll_vector(&random, 1);
        const double time = roll(&random, 0.011, 0.019);
        for (size_t side = 0; side < 2; side++) {
            prill_sphere *sphere = &before[2 * k + side];
            *sphere = SPHERE(.velocity = side ? drift : add3(drift, closing));
            sphere->radius = roll(&random, 0.3, 1);
            sphere->mass = roll(&random, 0.2, 5);
            sphere->spin = roll_vector(&random, 3);
            const real3 centre =
                add_scaled3(make3(100.0 * (double)k, 0, 0), normals[k], side ? -sphere->radius : sphere->radius);
            sphere->position = add_scaled3(centre, sphere->velocity, -time);
            lab_add(lab, *sphere);
        }
    }
}

typedef struct totals {
    real3 momentum, angular_momentum;
    double energy, scale;
} totals;

static totals totals_of(const prill_sphere pair[2], size_t k) {
    totals sum = {0};
    for (int side = 0; side < 2; side++) {
        const prill_sphere *s = &pair[side];
        const double inertia = 0.4 * s->mass * s->radius * s->radius;
        const real3 arm = subtract3(s->position, make3(100.0 * (double)k, 0, 0));
        sum.momentum = add_scaled3(sum.momentum, s->velocity, s->mass);
        sum.angular_momentum =
            add_scaled3(add_scaled3(sum.angular_momentum, cross3(arm, s->velocity), s->mass), s->spin, inertia);
        sum.energy += 0.5 * (s->mass * dot3(s->velocity, s->velocity) + inertia * dot3(s->spin, s->spin));
        sum.scale += s->mass * length3(s->velocity);
    }
    return sum;
}

static void expect_laws_of_impact(laboratory *lab, prill_surface between) {
    lab->def.dt = 0.01;
    lab_open(lab, between);
    prill_sphere before[2 * PAIRS];
    real3 normals[PAIRS];
    stage_impacts(lab, before, normals);
    lab_run(lab, 2);
    lab_expect(lab, "collisions", (double)lab_stats(lab).collisions, PAIRS, 0);
    const prill_sphere *after = lab_spheres(lab);
    for (size_t k = 0; k < PAIRS; k++) {
        const real3 closing = subtract3(before[2 * k].velocity, before[2 * k + 1].velocity);
        const real3 parting = subtract3(after[2 * k].velocity, after[2 * k + 1].velocity);
        const totals start = totals_of(before + 2 * k, k), end = totals_of(after + 2 * k, k);
        const double speed = length3(closing);
        lab_expect(lab, "normal velocity", dot3(parting, normals[k]) / speed,
                   -between.restitution * dot3(closing, normals[k]) / speed, 1e-5);
        lab_expect(lab, "change of momentum", length3(subtract3(end.momentum, start.momentum)) / start.scale, 0, 1e-5);
        lab_expect(lab, "change of angular momentum",
                   length3(subtract3(end.angular_momentum, start.angular_momentum)) / start.scale, 0, 1e-5);
        lab_expect(lab, "gain of energy", greatest(0, end.energy / start.energy - 1), 0, 1e-6);
        if (between.friction == 0)
            lab_expect(lab, "change of tangential velocity",
                       length3(tangential3(subtract3(parting, closing), normals[k])) / speed, 0, 1e-5);
    }
}

static void smooth_spheres(laboratory *lab) {
    expect_laws_of_impact(lab, surface_with(0.7, 0, 0));
}

static void rough_spheres(laboratory *lab) {
    expect_laws_of_impact(lab, surface_with(1, 0.5, 0));
    expect_laws_of_impact(lab, surface_with(0.4, 2, 0.3));
}

static const double SLIDING_RESTITUTION = 0.98, SLIDING_FRICTION = 0.092, DEGREE = M_PI / 180;

// Friction takes mu (1 + e) of the normal speed from the tangential one, unless the sphere rolls first, at 5/7 of it.
static double rigid_rebound(double degrees) {
    const double slope = tan(degrees * DEGREE);
    return atan(fmax(slope - SLIDING_FRICTION * (1 + SLIDING_RESTITUTION), 5 * slope / 7) / SLIDING_RESTITUTION) /
           DEGREE;
}

static const plot rebound_plot = {
    "Rebound angle", "degrees from the normal, in", "degrees, out", 100, 100, rigid_rebound, 90};

// Spheres of radius 2.5 mm strike the floor at 3.9 m/s, at each multiple of five degrees from `steepest`.
static void expect_sliding(laboratory *lab, const char *series, int steepest, double gap, uint64_t steps) {
    lab_add_floor(lab);
    for (int degrees = steepest; degrees <= 80; degrees += 5)
        lab_add(lab, SPHERE(.radius = 0.0025, .mass = 2.6e-4, .position = {0, degrees / 100.0, 0.0025 + gap},
                            .velocity = {3.9 * sin(degrees * DEGREE), 0, -3.9 * cos(degrees * DEGREE)}));
    lab_run(lab, steps);
    const prill_sphere *after = lab_spheres(lab);
    for (int degrees = steepest; degrees <= 80; degrees += 5, after++) {
        const double rebound = atan2(after->velocity.x, after->velocity.z) / DEGREE;
        const double kept = after->velocity.x / (3.9 * sin(degrees * DEGREE));
        lab_plot(lab, &rebound_plot, series, degrees, rebound);
        lab_expect_share(lab, "rebound angle", rebound, rigid_rebound(degrees), 0.005);
        if (degrees == 40) {
            lab_expect_share(lab, "speed kept at 40 degrees", kept, 0.7829, 0.005);
            lab_expect_share(lab, "spin at 40 degrees", after->spin.y, 544.2, 0.005);
        } else if (degrees == 60) {
            lab_expect_share(lab, "speed kept at 60 degrees", kept, 0.8948, 0.005);
            lab_expect_share(lab, "spin at 60 degrees", after->spin.y, 355.2, 0.005);
        }
    }
}

static void rigid_sliding(laboratory *lab) {
    lab->def.dt = 1e-4;
    lab_open(lab, surface_with(SLIDING_RESTITUTION, SLIDING_FRICTION, 0));
    expect_sliding(lab, "rigid", 5, 0.0015, 30);
}

// At steeper angles a soft sphere sticks and its shear spring throws it back, which rigid theory leaves out.
static void soft_sliding(laboratory *lab) {
    const prill_law law = (prill_law)lab->variant;
    lab_open_soft(lab, law, springy(1e9, surface_with(SLIDING_RESTITUTION, SLIDING_FRICTION, 0)));
    expect_sliding(lab, law == PRILL_LAW_HERTZ ? "Hertz" : "Hooke", 40, 0, 300);
}

static void cradle(laboratory *lab) {
    lab->def.dt = 0.03;
    lab_open(lab, surface_with(1, 0, 0));
    lab_add(lab, SPHERE(.radius = 0.5, .position.x = -0.1, .velocity.x = 1));
    for (int k = 1; k < 5; k++)
        lab_add(lab, SPHERE(.radius = 0.5, .position.x = k));
    lab_run(lab, 30);
    for (int k = 0; k < 5; k++)
        lab_expect(lab, k == 4 ? "speed of the last" : "speed of the rest", lab_spheres(lab)[k].velocity.x, k == 4,
                   0.01);
}

static double apex_of(prill_sphere ball) {
    return ball.position.z + ball.velocity.z * ball.velocity.z / 2;
}

// Each ball falls through 1, under a gravity of 1.
static void thousand_bounces(laboratory *lab) {
    lab->def.dt = 0.03;
    lab->def.gravity.z = -1;
    lab_open(lab, surface_with(1, 0.5, 0));
    lab_add_floor(lab);
    lab_add(lab, SPHERE(.radius = 0.5, .position = {10, 0, 1.5}));
    lab_add(lab, SPHERE(.radius = 0.5, .position.z = 6.5));
    lab_add(lab, SPHERE(.radius = 2, .position.z = 3, .fixed = true));
    lab_run_for(lab, 1000 * 2 * sqrt(2));
    lab_expect_share(lab, "apex on a plane", apex_of(lab_spheres(lab)[0]) - 0.5, 1, 0.001);
    lab_expect_share(lab, "apex on a sphere", apex_of(lab_spheres(lab)[1]) - 5.5, 1, 0.001);
}

#define LAWS_OF_IMPACT                                                                                                 \
    "collisions", "normal velocity", "change of momentum", "change of angular momentum", "gain of energy"
#define SLIDING                                                                                                        \
    "speed kept at 40 degrees", "spin at 40 degrees", "speed kept at 60 degrees", "spin at 60 degrees", "rebound angle"

const experiment impact_experiments[] = {
    {"impact, head-on", head_on, {"velocity of the lighter", "velocity of the heavier", "place", "collisions"}, 0},
    {"impact, smooth", smooth_spheres, {LAWS_OF_IMPACT, "change of tangential velocity"}, 0},
    {"impact, rough", rough_spheres, {LAWS_OF_IMPACT}, 0},
    {"impact, sliding", rigid_sliding, {SLIDING}, 0},
    {"impact, sliding, Hertz", soft_sliding, {SLIDING}, PRILL_LAW_HERTZ},
    {"impact, sliding, Hooke", soft_sliding, {SLIDING}, PRILL_LAW_HOOKE},
    {"impact, Newton's cradle", cradle, {"speed of the last", "speed of the rest"}, 0},
    {"impact, 1,000 bounces", thousand_bounces, {"apex on a plane", "apex on a sphere"}, 0},
    {0},
};
