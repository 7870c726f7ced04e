// Liquid bridges under both solvers, against Willett's formula and Lian's distance. The spheres are like those of
// Willett's measurements, with a density of 2500.
#include "validate/experiments.h"

static const double RADIUS = 2.381e-3, DENSITY = 2500, TENSION = 0.0206, VOLUME = 74.2e-12, RUPTURE_GAP = 420.21e-6;

typedef enum partner { A_SPHERE, A_PLANE, A_MESH, A_DRUM, PARTNERS } partner;
#define RIGID(other) (PRILL_SOLVER_IMPULSE * PARTNERS + (other))
#define SOFT(other) (PRILL_SOLVER_FORCE * PARTNERS + (other))

static partner partner_in(const laboratory *lab) {
    return (partner)(lab->variant % PARTNERS);
}

// Twice the reduced radius.
static double mean_radius(const laboratory *lab) {
    return partner_in(lab) == A_SPHERE ? RADIUS : 2 * RADIUS;
}

static double willett_pull(const laboratory *lab, double gap) {
    const double scaled = gap * sqrt(mean_radius(lab) / VOLUME);
    return 2 * M_PI * mean_radius(lab) * TENSION / (1 + 1.05 * scaled + 2.5 * scaled * scaled);
}

// The partner's top is at the origin, and sphere 1 is this far above it.
static void open_pair(laboratory *lab, prill_surface between, double gap, double speed) {
    const double mass = DENSITY * sphere_volume(RADIUS);
    lab->def.solver = (prill_solver)(lab->variant / PARTNERS);
    lab->def.cohesion = PRILL_COHESION_LIQUID;
    lab_open(lab, wetted(TENSION, VOLUME, springy(1e7, between)));
    lab_add(lab, SPHERE(.radius = RADIUS, .mass = mass, .position.z = RADIUS + gap, .velocity.z = -speed));
    prill_wall_def drum = prill_default_wall_def();
    drum.shape = PRILL_SHAPE_CYLINDER;
    drum.normal = make3(1, 0, 0);
    drum.radius = drum.point.z = 10 * RADIUS;
    if (partner_in(lab) == A_SPHERE)
        lab_add(lab, SPHERE(.radius = RADIUS, .mass = mass, .position.z = -RADIUS));
    else if (partner_in(lab) == A_PLANE)
        lab_add_floor(lab);
    else if (partner_in(lab) == A_MESH)
        lab_add_strip(lab, RADIUS, 0);
    else
        lab_add_wall(lab, drum);
}

// The two are parting, too slowly to change the gap but fast enough that rigid ones do not press. A float holds
// the speed exactly, so that its rounding is not taken for a force.
static double pull_at(laboratory *lab, double gap, double x) {
    return -lab_force_from(lab, make3(x, 0, RADIUS + gap), make3(0, 0, 0x1p-13), make3(0, 0, -RADIUS)).z;
}

static void expect_pull(laboratory *lab, const char *quantity, double gap, double x) {
    lab_expect_share(lab, quantity, pull_at(lab, gap, x), willett_pull(lab, gap), 1e-3);
}

static void stretch(laboratory *lab) {
    static const double gaps[] = {0, 50e-6, 100e-6, 200e-6, 400e-6};
    static const double of_a_pair[] = {308.18e-6, 205.74e-6, 128.57e-6, 57.09e-6, 19.01e-6};
    lab->def.dt = 1e-6;
    open_pair(lab, surface_with(1, 0, 0), 0, 0);
    lab_expect(lab, "pull before touching", pull_at(lab, 50e-6, 0), 0, 0);
    pull_at(lab, -1e-8, 0);
    for (size_t k = 0; k < COUNT_OF(gaps); k++)
        lab_expect_share(lab, "pull", pull_at(lab, gaps[k], 0),
                         partner_in(lab) == A_SPHERE ? of_a_pair[k] : willett_pull(lab, gaps[k]), 1e-3);
    lab_rebuild_lists(lab);
    expect_pull(lab, "pull after new lists", 400e-6, 0);
    lab_reload(lab);
    expect_pull(lab, "pull after reloading", 400e-6, 0);
    for (int k = 0; partner_in(lab) == A_MESH && k < 100; k++)
        expect_pull(lab, "pull from triangle to triangle", 200e-6, 0.02 * k * RADIUS);
    double gap = 0.99 * RUPTURE_GAP;
    while (pull_at(lab, gap, 0) > 0 && gap < 1.01 * RUPTURE_GAP)
        gap += 2e-4 * RUPTURE_GAP;
    lab_expect_share(lab, "gap at which it breaks", gap, RUPTURE_GAP, 1e-3);
    lab_expect(lab, "pull after breaking", pull_at(lab, 50e-6, 0), 0, 0);
}

// From the integral of the pull up to the rupture.
static double catching_speed(const laboratory *lab) {
    const double length = sqrt(VOLUME / mean_radius(lab)), root = sqrt(10 - 1.05 * 1.05);
    const double work =
        willett_pull(lab, 0) * length * 2 / root * (atan((5 * RUPTURE_GAP / length + 1.05) / root) - atan(1.05 / root));
    return partner_in(lab) == A_SPHERE ? 32.22e-3 : sqrt(2 * work / (DENSITY * sphere_volume(RADIUS)));
}

// Zero if the pair has not parted by the time that the slowest one would have.
static double parting_speed(laboratory *lab, double speed) {
    open_pair(lab, surface_with(1, 0, 0), 100e-6, speed);
    lab_run_for(lab, 6 * RUPTURE_GAP / catching_speed(lab));
    const prill_sphere *spheres = lab_spheres(lab);
    const prill_sphere below = partner_in(lab) == A_SPHERE ? spheres[1] : SPHERE(.position.z = -RADIUS);
    const bool has_parted = spheres->position.z - below.position.z - 2 * RADIUS > RUPTURE_GAP;
    return has_parted ? spheres->velocity.z - below.velocity.z : 0;
}

// Any elastic pair that escapes has lost the square of the catching speed.
static void catch_pair(laboratory *lab) {
    const double expected = catching_speed(lab), speed = 1.5 * expected;
    lab_expect(lab, "caught at 0.97, dt auto", parting_speed(lab, 0.97 * expected), 0, 0);
    lab_expect(lab, "leaves at 1.03, dt auto", parting_speed(lab, 1.03 * expected) > 0, 1, 0);
    lab->def.dt = lab->def.solver == PRILL_SOLVER_FORCE ? 1e-5 : 2e-4;
    lab_expect_share(lab, "catching speed", sqrt(speed * speed - pow(parting_speed(lab, speed), 2)), expected, 1e-3);
}

// With no weight, only the bridge presses the sphere on the floor.
static void slide(laboratory *lab) {
    const double thrown[3] = {0.5};
    open_pair(lab, surface_with(0.2, 0.5, 0), -1e-8, 0);
    lab_run_for(lab, 0.05);
    lab_expect(lab, "force at rest / pull", lab_wall_force(lab, 0).z / willett_pull(lab, 0), 0, 1e-3);
    lab_require(lab, prill_world_set_column(lab->world, "velocity", NULL, 1, thrown, &lab->error));
    const double time = lab_run_for(lab, 0.02);
    const prill_sphere *own = lab_spheres(lab);
    lab_expect_share(lab, "friction", own->mass * (thrown[0] - own->velocity.x) / time, 0.5 * willett_pull(lab, 0),
                     2e-3);
}

#define STRETCHED                                                                                                      \
    "pull before touching", "pull", "pull after new lists", "pull after reloading", "gap at which it breaks",          \
        "pull after breaking"
#define CAUGHT "caught at 0.97, dt auto", "leaves at 1.03, dt auto", "catching speed"
#define SLIDING "force at rest / pull", "friction"

// clang-format off
#define UNDER(solver, VARIANT) \
    {"bridge of a pair, " solver, stretch, {STRETCHED}, VARIANT(A_SPHERE)}, \
    {"bridge to a plane, " solver, stretch, {STRETCHED}, VARIANT(A_PLANE)}, \
    {"bridge to a mesh, " solver, stretch, {STRETCHED, "pull from triangle to triangle"}, VARIANT(A_MESH)}, \
    {"bridge to a drum, " solver, stretch, {STRETCHED}, VARIANT(A_DRUM)}, \
    {"bridge catching a pair, " solver, catch_pair, {CAUGHT}, VARIANT(A_SPHERE)}, \
    {"bridge catching on a mesh, " solver, catch_pair, {CAUGHT}, VARIANT(A_MESH)}, \
    {"bridge while sliding, " solver, slide, {SLIDING}, VARIANT(A_PLANE)}
// clang-format on

const experiment bridge_experiments[] = {UNDER("impulse", RIGID), UNDER("force", SOFT), {0}};
