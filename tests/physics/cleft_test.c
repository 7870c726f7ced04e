// A fine sphere that rolls out of the cleft between two coarse ones, under the force solver.
#include "support/walls.h"

#define GRAVITY 9.81
#define START (M_PI / 18) // from the top of the cleft, about the line of the coarse centres

typedef struct cleft {
    double coarse, fine, friction;
} cleft;

static double track_radius(cleft shape) {
    return sqrt(pow(shape.coarse + shape.fine, 2) - pow(shape.coarse, 2));
}

// A rigid sphere rolls on an arm that is a small share of its radius, so its spin takes most of the energy.
static double rolling_speed(cleft shape, double angle) {
    const double arm = track_radius(shape) / (shape.coarse + shape.fine);
    return sqrt(2 * GRAVITY * track_radius(shape) * (cos(START) - cos(angle)) / (1 + 0.4 / (arm * arm)));
}

static prill_world *make_cleft(prill_world_def def, prill_law law, cleft shape) {
    def.gravity.z = -GRAVITY;
    const double young = 4e3 * UNIT_MASS_DENSITY * shape.fine / 5e-5; // every size then sinks in by the same share
    prill_world *world = make_soft_world(
        def, law,
        springy(law == PRILL_LAW_HERTZ ? young : 0.01 * young * shape.fine, surface_with(0.5, shape.friction, 0)));
    const double track = track_radius(shape);
    add_sphere(world, SPHERE(.radius = shape.fine, .position = {0, track * sin(START), track * cos(START)}));
    for (int side = -1; side <= 1; side += 2)
        add_sphere(world, SPHERE(.radius = shape.coarse, .position.x = side * shape.coarse, .fixed = true));
    return world;
}

static prill_sphere roll_to(prill_world *world, cleft shape, double angle) {
    const double tick = 0.01 * track_radius(shape) / rolling_speed(shape, M_PI / 2);
    for (int k = 0; k < 1000 && atan2(spheres_of(world)->position.y, spheres_of(world)->position.z) < angle; k++)
        run_for(world, tick);
    return *spheres_of(world);
}

// With nothing to hold it, a sphere has left the cleft by the time that it is level with the coarse centres.
BOTH(cleft, a_fine_sphere_rolls_as_a_rigid_one_would_and_falls_off) {
    const cleft shapes[] = {{5e-3, 5e-5, 0.5}, {0.03, 1e-3, 0.8}, {1, 0.1, 0.5}};
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        prill_world *world = make_cleft(def, PRILL_LAW_HERTZ, shapes[k]);
        const prill_sphere rolling = roll_to(world, shapes[k], 0.7);
        EXPECT_SHARE(length3(rolling.velocity), rolling_speed(shapes[k], atan2(rolling.position.y, rolling.position.z)),
                     0.01);
        const prill_sphere level_with = roll_to(world, shapes[k], M_PI / 2);
        EXPECT_BELOW(level_with.position.z, 0);
        EXPECT_BELOW(track_radius(shapes[k]), level_with.position.y);
        EXPECT_BELOW(0, level_with.velocity.y);
    }
}

// Hooke's spring is not twisted, and so holds a very fine sphere for a little longer.
BOTH(cleft, under_hookes_law_it_falls_off_too) {
    const cleft shape = {0.03, 1e-3, 0.5};
    const prill_sphere level_with = roll_to(make_cleft(def, PRILL_LAW_HOOKE, shape), shape, M_PI / 2);
    EXPECT_BELOW(level_with.position.z, 0);
    EXPECT_BELOW(track_radius(shape), level_with.position.y);
    EXPECT_BELOW(0, level_with.velocity.y);
}

// Equal masses take equal and opposite kicks only if both spheres reach the same bits.
BOTH(cleft, a_spinning_pair_of_unequal_radii_keeps_its_momentum_exactly) {
    def.dt = 1e-3;
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_HOOKE; law++) {
        prill_world *world = make_soft_world(def, law, springy(1e3, surface_with(0.5, 0.9, 0)));
        const real3 velocity = make3(1, 0.3, -0.2);
        add_sphere(world, SPHERE(.radius = 0.7, .mass = 1, .velocity = velocity, .spin = {9, -2, 1}));
        add_sphere(world, SPHERE(.radius = 0.11, .mass = 1, .position = {0.8, 0.1, 0.1},
                                 .velocity = scale3(velocity, -1), .spin = {-31, 5, 7}));
        run(world, 300);
        EXPECT_BELOW(0.5, distance3(spheres_of(world)[0].velocity, velocity));
        cr_expect_eq(length3(add3(spheres_of(world)[0].velocity, spheres_of(world)[1].velocity)), 0);
    }
}
