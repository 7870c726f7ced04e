// A ball on a plane. Expected values are the closed forms of rigid-body mechanics.
#include "validate/experiments.h"

static const double GRAVITY = 9.81;

static void rigid_ball(laboratory *lab, prill_surface between, double angle, prill_sphere ball) {
    const real3 normal = make3(sin(angle), 0, cos(angle));
    lab->def.dt = 0.003;
    lab->def.gravity.z = -GRAVITY;
    lab_open(lab, between);
    lab_add_plane(lab, zero3(), normal, 0);
    ball.radius = 0.1;
    ball.position = scale3(normal, ball.radius);
    lab_add(lab, ball);
}

static void soft_ball(laboratory *lab, double angle, prill_sphere ball) {
    lab->def.gravity = make3(sin(angle), 0, -cos(angle));
    lab_open_soft(lab, (prill_law)lab->variant, springy(1e5, surface_with(0.3, 0.5, 0.1)));
    lab_add_floor(lab);
    ball.radius = ball.position.z = 0.5;
    lab_add(lab, ball);
}

static double speed_of_ball(laboratory *lab) {
    return length3(lab_spheres(lab)->velocity);
}

static double slip_of_ball(laboratory *lab) {
    return lab_spheres(lab)->velocity.x - 0.1 * lab_spheres(lab)->spin.y;
}

// Per unit of gravity.
static double rolling_acceleration(double angle, double rolling_friction) {
    return 5.0 / 7 * (sin(angle) - rolling_friction * cos(angle));
}

// The slip falls at 7/2 mu g, until t = 2 v / (7 mu g).
static void from_sliding(laboratory *lab) {
    const double steps_to_roll = 2 * 6 / (7 * 0.2 * GRAVITY) / 0.003, sliding = ceil(0.99 * steps_to_roll);
    rigid_ball(lab, surface_with(0.5, 0.2, 0), 0, SPHERE(.velocity.x = 6));
    lab_run(lab, (uint64_t)sliding);
    lab_expect_share(lab, "slip 1% before it rolls", slip_of_ball(lab), 6 * (1 - sliding / steps_to_roll), 0.5);
    lab_run(lab, (uint64_t)(1.01 * steps_to_roll - sliding));
    lab_expect(lab, "slip 1% after", slip_of_ball(lab), 0, 0.001 * 5 / 7 * 6);
    lab_run(lab, 100);
    lab_expect_share(lab, "share of speed kept", lab_spheres(lab)->velocity.x / 6, 5.0 / 7, 0.001);
}

static void down_a_slope(laboratory *lab) {
    rigid_ball(lab, surface_with(0.5, 0.5, 0), M_PI / 9, SPHERE(0));
    lab_run(lab, 300);
    lab_expect_share(lab, "acceleration", speed_of_ball(lab) / 0.9, GRAVITY * rolling_acceleration(M_PI / 9, 0), 0.01);
}

// A smooth ball spins on top of a fixed one of twice its radius, so R* is 1/3. Its weight is 1.
static void expect_torque_between_spheres(laboratory *lab) {
    lab->def.gravity = make3(0, 0, -1);
    lab_open(lab, springy(1e5, surface_with(0.3, 0, 0.1)));
    lab_add(lab, SPHERE(.radius = 0.5, .position.z = 1.5, .spin.y = 2));
    lab_add(lab, SPHERE(.radius = 1, .fixed = true));
    lab_run_for(lab, 0.5);
    const double early = lab_spheres(lab)->spin.y, time = lab_run_for(lab, 0.5);
    lab_expect_share(lab, "torque on a sphere", 0.4 * 0.25 * (early - lab_spheres(lab)->spin.y) / time, 0.1 / 3, 0.01);
}

// The slopes are 1% either side of the limit, so a torque that is 0.5% out changes the steeper one's speed by half.
static void rigid_rolling_friction(laboratory *lab) {
    rigid_ball(lab, surface_with(0.5, 0.5, 0.1), 0, SPHERE(.velocity.x = 1, .spin.y = 10));
    lab_run(lab, 300);
    lab_expect_share(lab, "acceleration", (lab_spheres(lab)->velocity.x - 1) / 0.9,
                     GRAVITY * rolling_acceleration(0, 0.1), 0.01);
    rigid_ball(lab, surface_with(0.5, 0.5, 0.2), 0.99 * atan(0.2), SPHERE(0));
    lab_run(lab, 1000);
    lab_expect(lab, "speed on a gentle slope", speed_of_ball(lab), 0, 1e-5);
    rigid_ball(lab, surface_with(0.5, 0.5, 0.2), 1.01 * atan(0.2), SPHERE(0));
    lab_run(lab, 1000);
    lab_expect_share(lab, "speed on a steeper one", speed_of_ball(lab),
                     3 * GRAVITY * rolling_acceleration(1.01 * atan(0.2), 0.2), 0.5);
    expect_torque_between_spheres(lab);
}

// A soft ball rolls a little as the spring takes up its weight. On the gentle slope it has 1% to spare to stop with,
// and on the steeper one it is timed from afterwards.
static void soft_rolling_friction(laboratory *lab) {
    soft_ball(lab, 0, SPHERE(.velocity.x = 1, .spin.y = 2));
    double time = lab_run_for(lab, 5);
    lab_expect_share(lab, "acceleration", (lab_spheres(lab)->velocity.x - 1) / time, rolling_acceleration(0, 0.1),
                     0.01);
    soft_ball(lab, atan(0.099), SPHERE(0));
    lab_run_for(lab, 25);
    lab_expect(lab, "speed on a gentle slope", speed_of_ball(lab), 0, 1e-5);
    soft_ball(lab, atan(0.101), SPHERE(0));
    lab_run_for(lab, 2);
    const double early = lab_spheres(lab)->velocity.x;
    time = lab_run_for(lab, 8);
    lab_expect_share(lab, "gain on a steeper one", lab_spheres(lab)->velocity.x - early,
                     time * rolling_acceleration(atan(0.101), 0.1), 0.1);
    expect_torque_between_spheres(lab);
}

#define ROLLING_FRICTION "acceleration", "torque on a sphere", "speed on a gentle slope"

const experiment rolling_experiments[] = {
    {"rolling, from a slide", from_sliding, {"slip 1% before it rolls", "slip 1% after", "share of speed kept"}, 0},
    {"rolling, down a slope", down_a_slope, {"acceleration"}, 0},
    {"rolling friction", rigid_rolling_friction, {ROLLING_FRICTION, "speed on a steeper one"}, 0},
    {"rolling friction, Hertz", soft_rolling_friction, {ROLLING_FRICTION, "gain on a steeper one"}, PRILL_LAW_HERTZ},
    {"rolling friction, Hooke", soft_rolling_friction, {ROLLING_FRICTION, "gain on a steeper one"}, PRILL_LAW_HOOKE},
    {0},
};
