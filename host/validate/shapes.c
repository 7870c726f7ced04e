// A ball against meshes, tubes and moving walls, under each solver. Expected values are the closed forms of rigid-body
// mechanics. The ball has a diameter and a mass of 1.
#include "validate/experiments.h"

enum { SQUARES = 8 }; // along a strip

static void open_with_ball(laboratory *lab, real3 gravity, prill_sphere ball) {
    lab->def.gravity = gravity;
    lab_open_variant(lab, 0.5, 0.5);
    ball.radius = 0.5;
    lab_add(lab, ball);
}

// A strip of triangles in z = 0, from x = -4 to 4, so that the ball crosses edges.
static void add_strip(laboratory *lab, real3 velocity) {
    prill_triangle triangles[2 * SQUARES];
    for (int k = 0; k < SQUARES; k++) {
        const double x = k - 0.5 * SQUARES;
        triangles[2 * k] = (prill_triangle){{{x, -1, 0}, {x + 1, -1, 0}, {x + 1, 1, 0}}};
        triangles[2 * k + 1] = (prill_triangle){{{x, -1, 0}, {x + 1, 1, 0}, {x, 1, 0}}};
    }
    prill_wall_def strip = prill_default_wall_def();
    strip.shape = PRILL_SHAPE_MESH;
    strip.triangles = triangles;
    strip.triangle_count = COUNT_OF(triangles);
    strip.motion.velocity = velocity;
    lab_add_wall(lab, strip);
}

static void roll_down_a_mesh(laboratory *lab) {
    open_with_ball(lab, make3(0.3, 0, -1), SPHERE(.position = {-3, 0, 0.5}));
    add_strip(lab, zero3());
    const double time = lab_run_for(lab, 6);
    lab_expect_share(lab, "acceleration down a mesh", lab_spheres(lab)->velocity.x / time, 5.0 / 7 * 0.3, 0.01);
    lab_expect_share(lab, "load on it", lab_wall_force(lab, 0).z, -1, 0.01);
}

// Friction spins the ball up until it rolls on the belt, with 2/7 of the belt's speed.
static void ride_a_belt(laboratory *lab) {
    open_with_ball(lab, make3(0, 0, -1), SPHERE(.position = {2, 0, 0.5}));
    add_strip(lab, make3(1, 0, 0));
    lab_run_for(lab, 3);
    lab_expect_share(lab, "speed on a moving mesh", lab_spheres(lab)->velocity.x, 2.0 / 7, 0.01);
}

// A rolling pendulum of length 2 swings at the angular frequency sqrt(5 g / 14), and is lowest after a quarter period.
static void swing_in_a_tube(laboratory *lab) {
    const double angle = 0.05, frequency = sqrt(5.0 / 14);
    open_with_ball(lab, make3(0, 0, -1), SPHERE(.position = {2 * sin(angle), 0, -2 * cos(angle)}));
    prill_wall_def pipe = prill_default_wall_def();
    pipe.shape = PRILL_SHAPE_CYLINDER;
    pipe.normal = make3(0, 1, 0);
    pipe.radius = 2.5;
    lab_add_wall(lab, pipe);
    lab_run_for(lab, M_PI / 2 / frequency);
    lab_expect_share(lab, "speed at the bottom of a tube", -lab_spheres(lab)->velocity.x, 2 * angle * frequency, 0.01);
}

static void leave_a_piston(laboratory *lab) {
    open_with_ball(lab, zero3(), SPHERE(.position.z = 0.7));
    prill_wall_def piston = prill_default_wall_def();
    piston.motion.velocity.z = 1;
    lab_add_wall(lab, piston);
    lab_run_for(lab, 1);
    lab_expect_share(lab, "speed off a piston", lab_spheres(lab)->velocity.z, 1 + 0.5, 0.01);
}

static void meet_shapes(laboratory *lab) {
    roll_down_a_mesh(lab);
    ride_a_belt(lab);
    swing_in_a_tube(lab);
    leave_a_piston(lab);
}

#define QUANTITIES                                                                                                     \
    "acceleration down a mesh", "load on it", "speed on a moving mesh", "speed at the bottom of a tube",               \
        "speed off a piston"

const experiment shape_experiments[] = {
    {"shapes, rigid", meet_shapes, {QUANTITIES}, PRILL_SOLVER_IMPULSE},
    {"shapes, soft", meet_shapes, {QUANTITIES}, PRILL_SOLVER_FORCE},
    {0},
};
