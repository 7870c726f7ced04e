// A ball that rolls or slides on a hollow wall gains no energy from it. Gravity is 1, down the y axis in tubes.
#include "support/walls.h"

typedef struct energy_range {
    double least, greatest; // as shares of the first
} energy_range;

// `floor` is the least potential energy that the ball can have.
static energy_range follow_energy(prill_world *world, real3 gravity, double floor, double time) {
    enum { LOOKS = 100 };
    const double first = total_energy(world) - dot3(gravity, spheres_of(world)->position) - floor;
    energy_range found = {1, 1};
    for (int look = 0; look < LOOKS; look++) {
        run_for(world, time / LOOKS);
        const double share = (total_energy(world) - dot3(gravity, spheres_of(world)->position) - floor) / first;
        found = (energy_range){lesser_or_nan(found.least, share), greater_or_nan(found.greatest, share)};
    }
    return found;
}

// Let go at rest, `degrees` from the bottom, with its centre `span` from the axis.
static energy_range swing(prill_world_def def, prill_wall_def side, double span, double degrees, double friction,
                          double time) {
    def.gravity = make3(0, -1, 0);
    prill_world *world = make_wall_world(def, 0.5, friction);
    add_wall_to(world, side);
    const double angle = degrees * M_PI / 180;
    add_sphere(world, SPHERE(.position = {span * sin(angle), -span * cos(angle), 0}, .radius = 0.5));
    return follow_energy(world, def.gravity, -span, time);
}

// This is a ball of 2 cm in a tube of 20, for 30 seconds at the automatic step.
BOTH(wall_energy, a_ball_in_a_tube_keeps_its_energy_for_forty_swings) {
    def.dt = 0.03;
    const energy_range found = swing(def, tube_wall(5, 2), 4.5, 30, 0.5, 666);
    EXPECT_BELOW(found.greatest, 1.01);
    EXPECT_BELOW(0.99, found.least);
}

UNDER_BOTH_SOLVERS(wall_energy, a_ball_keeps_its_energy_in_tubes_of_other_sizes) {
    const double spans[] = {1, 4.5, 40}, degrees[] = {20, 50, 10}, frictions[] = {0.5, 0, 0.5};
    for (size_t k = 0; k < COUNT_OF(spans); k++) {
        def.dimensions = k == 1 ? 2 : 3;
        const energy_range found = swing(def, tube_wall(spans[k] + 0.5, 2), spans[k], degrees[k], frictions[k],
                                         def.solver == PRILL_SOLVER_FORCE ? 10 : 50);
        EXPECT_BELOW(found.greatest, 1.01);
        EXPECT_BELOW(0.98, found.least);
    }
}

// With no friction, a tube that turns about its own axis can do no work.
BOTH(wall_energy, a_smooth_drum_gives_nothing_by_turning) {
    def.dt = 0.03;
    for (int k = -1; k < 3; k += 3) {
        prill_wall_def drum = tube_wall(5, 2);
        drum.motion.spin.z = 0.3 * k;
        const energy_range found = swing(def, drum, 4.5, 30, 0, 90);
        EXPECT_BELOW(found.greatest, 1.01);
        EXPECT_BELOW(0.99, found.least);
    }
}

// A ball that rolls on the spot at the bottom of a rough drum stays there, and takes no work from it.
BOTH(wall_energy, a_ball_rolls_on_the_spot_in_a_rough_drum) {
    def.dt = 0.03;
    def.gravity = make3(0, -1, 0);
    prill_world *world = make_wall_world(def, 0.5, 0.5);
    prill_wall_def drum = tube_wall(5, 2);
    drum.motion.spin.z = 0.3;
    add_wall_to(world, drum);
    add_sphere(world, SPHERE(.position = {0, -4.5, 0}, .spin = {0, 0, 3}, .radius = 0.5));
    const energy_range found = follow_energy(world, def.gravity, -4.5, 90);
    EXPECT_BELOW(found.greatest, 1.001);
    EXPECT_BELOW(0.999, found.least);
    EXPECT_BELOW(distance3(spheres_of(world)->position, make3(0, -4.5, 0)), 0.005);
}

// Each crease is a slight impact, so some energy is lost, but the ball rolls on.
BOTH(wall_energy, a_ball_in_a_prism_gains_nothing_however_many_sides_it_has) {
    def.dt = 0.03;
    const size_t sides[] = {60, 360, 1500, 1500, 6000};
    const double degrees[] = {30, 8, 30, 8, 8};
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        const double span = 5 * cos(M_PI / (double)sides[k]) - 0.5;
        const energy_range found = swing(def, prism_wall(5, 2, sides[k], 1), span, degrees[k], 0.5, 45);
        EXPECT_BELOW(found.greatest, 1.01);
        EXPECT_BELOW(0.5, found.least);
    }
}

// Rolling friction carries the ball part of the way up. All that it has must have come from the drum's torque.
BOTH(wall_energy, a_ball_in_a_turning_drum_has_no_more_than_the_work_done_on_it) {
    def.dt = 0.03;
    def.gravity = make3(0, -1, 0);
    def.sums_wall_impulses = true;
    for (int k = 0; k < 4; k++) {
        prill_world *world = make_world(def, surface_with(0.5, 0.8, k % 2 ? 0.4 : 0));
        prill_wall_def drum = k / 2 ? prism_wall(5, 2, 500, 1) : tube_wall(5, 2);
        drum.motion.spin.z = 0.1;
        add_wall_to(world, drum);
        add_sphere(world, SPHERE(.position = {0, -4.5, 0}, .velocity = {0.45, 0, 0}, .spin.z = 0.1, .radius = 0.5));
        const double first = total_energy(world);
        for (int look = 0; look < 20; look++) {
            run_for(world, 3);
            const double given = first - 0.1 * state_of_wall(world, 0).angular_impulse.z;
            EXPECT_BELOW(total_energy(world) + spheres_of(world)->position.y + 4.5, given + 0.01 * first);
        }
    }
}

static double bowl(double x, double y) {
    return 5 - sqrt(25 - x * x - y * y);
}

static void expect_no_gain(prill_world_def def, prill_wall_def hollow, prill_sphere ball, double floor) {
    prill_world *world = make_wall_world(def, 0.5, 0.5);
    add_wall_to(world, hollow);
    add_sphere(world, ball);
    EXPECT_BELOW(follow_energy(world, def.gravity, floor, def.solver == PRILL_SOLVER_FORCE ? 5 : 40).greatest, 1.01);
    EXPECT_BELOW(floor, spheres_of(world)->position.z + 0.01);
}

// The cone's sides have a slope of 3/4.
UNDER_BOTH_SOLVERS(wall_energy, a_ball_that_circles_in_a_bowl_or_a_cone_gains_nothing) {
    const prill_sphere in_bowl = {.position = {1.5, 0, 5.002 - sqrt(18)}, .velocity = {0, 0.3, 0}, .radius = 0.5};
    expect_no_gain(def, sheet_wall(bowl, 2.5, 30), in_bowl, 0.5);
    expect_no_gain(def, sheet_wall(bowl, 2.5, 100), in_bowl, 0.5);
    const prill_sphere in_cone = {.position = {2, 0, 2.126}, .velocity = {0, 1.2, 0}, .radius = 0.5};
    expect_no_gain(def, band_wall(0, 4, 3, 400), in_cone, 0.625);
}
