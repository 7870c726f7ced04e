// Belts, walls that yield, and wear, under each solver. Expected values are the closed forms of rigid-body mechanics,
// and Archard's and Finnie's laws. The spheres have a diameter and a mass of 1.
#include "validate/experiments.h"

static bool is_soft(const laboratory *lab) {
    return lab->variant == PRILL_SOLVER_FORCE;
}

static void open_under(laboratory *lab, double gravity, double restitution, double friction) {
    lab->def.gravity = make3(0, 0, -gravity);
    lab_open_variant(lab, restitution, friction);
}

// With friction mu, the ball slips for a time 2 U / (7 mu g) and over a length U^2 / (7 mu g).
static void set_on_a_belt(laboratory *lab) {
    const double gravity = 0.1, friction = 0.3, archard = 1e-6, lasts = 2 / (7 * friction * gravity);
    open_under(lab, gravity, 0.5, friction);
    lab_add(lab, SPHERE(.position.z = 0.5, .radius = 0.5));
    prill_wall_def belt = prill_default_wall_def();
    belt.surface_velocity.x = 1;
    belt.archard = archard;
    lab_add_wall(lab, belt);
    double time = lab_run_for(lab, 0.97 * lasts), ended = 0;
    for (double worn = 0; time < 1.03 * lasts; worn = lab_wall(lab, 0).wear) {
        time += lab_run_for(lab, 0.0201);
        ended = lab_wall(lab, 0).wear > worn ? time : ended;
    }
    lab_expect_share(lab, "time of slip on a belt", ended, lasts, 0.01);
    const double worn = lab_wall(lab, 0).wear;
    lab_expect_share(lab, "Archard's wear", worn, archard / (7 * friction), 0.01);
    lab_run_for(lab, 1);
    lab_expect_share(lab, "speed on a belt", lab_spheres(lab)->velocity.x, 2.0 / 7, 0.01);
    lab_expect_share(lab, "work of a belt", lab_wall(lab, 0).work, 2.0 / 7, 0.01);
    lab_expect(lab, "wear by rolling, as a share", lab_wall(lab, 0).wear / worn - 1, 0, 1e-6);
}

static void strike_a_free_wall(laboratory *lab) {
    open_under(lab, 0, 0.8, 0);
    lab_add(lab, SPHERE(.position.z = 0.603, .velocity.z = -1, .radius = 0.5));
    prill_wall_def piston = prill_default_wall_def();
    piston.mass = 3;
    piston.free = PRILL_FREE_TO_SHIFT;
    lab_add_wall(lab, piston);
    lab_run_for(lab, 0.3);
    const double share = is_soft(lab) ? 0.01 : 1e-5;
    lab_expect_share(lab, "speed of a struck wall", -lab_wall(lab, 0).motion.velocity.z, 0.45, share);
    lab_expect_share(lab, "speed off it", -lab_spheres(lab)->velocity.z, -0.35, share);
}

static void strike_a_flap(laboratory *lab) {
    const double arm = 1.5, inertia = 20;
    open_under(lab, 0, 0.8, 0);
    lab_add(lab, SPHERE(.position = {arm, 0.2, 0.603}, .velocity.z = -1, .radius = 0.5));
    const prill_triangle triangles[] = {{{{0, -1, 0}, {3, -1, 0}, {3, 1, 0}}}, {{{0, -1, 0}, {3, 1, 0}, {0, 1, 0}}}};
    prill_wall_def flap = prill_default_wall_def();
    flap.shape = PRILL_SHAPE_MESH;
    flap.triangles = triangles;
    flap.triangle_count = COUNT_OF(triangles);
    flap.mass = 5;
    flap.inertia = make3(inertia, inertia, inertia);
    flap.free = PRILL_FREE_TURN_Y;
    lab_add_wall(lab, flap);
    lab_run_for(lab, 0.3);
    lab_expect_share(lab, "spin of a struck flap", lab_wall(lab, 0).motion.spin.y, 1.8 * arm / (inertia + arm * arm),
                     is_soft(lab) ? 0.01 : 1e-5);
}

static void cut_a_wall(laboratory *lab) {
    static const double degrees[] = {10, 30, 45, 60, 90}, cut[] = {0.2516, 0.25, 0.1667, 0.0833, 0};
    for (size_t k = 0; k < COUNT_OF(degrees); k++) {
        const double angle = degrees[k] * M_PI / 180;
        open_under(lab, 0, 0.8, 0.3);
        lab_add(lab, SPHERE(.position.z = 0.513, .velocity = {2 * cos(angle), 0, -2 * sin(angle)}, .radius = 0.5));
        prill_wall_def target = prill_default_wall_def();
        target.finnie = 1e-6;
        lab_add_wall(lab, target);
        lab_run_for(lab, 0.1);
        lab_expect(lab, "Finnie's wear", lab_wall(lab, 0).wear / (4 * target.finnie), cut[k], 0.01 * cut[k] + 1e-9);
    }
}

enum { BED_SPHERES = 40, FLOOR = 4, LID = 5 };

// In a box with smooth sides.
static void cover_a_bed(laboratory *lab, prill_wall_def lid) {
    lab->def.domain = box_of(make3(3.4, 3.4, 20), PRILL_BOUNDARY_WALL);
    lab->def.domain.boundary[2][1] = PRILL_BOUNDARY_OPEN;
    lab->def.sums_wall_impulses = true;
    open_under(lab, 1, 0.2, 0);
    lab_fill(lab, zero3(), make3(3.4, 3.4, 6), BED_SPHERES, (range){0.5, 0.5}, 0);
    lid.point.z = 6;
    lid.normal.z = -1;
    lab_add_wall(lab, lid);
    lab_run_for(lab, 10);
}

static double mean_load(laboratory *lab, size_t index) {
    const double before = lab_wall(lab, index).impulse.z, time = lab_run_for(lab, 4);
    return (lab_wall(lab, index).impulse.z - before) / time;
}

static void press_a_bed(laboratory *lab) {
    prill_wall_def lid = prill_default_wall_def(), ram = lid;
    lid.mass = 60;
    lid.free = PRILL_FREE_Z;
    cover_a_bed(lab, lid);
    lab_expect_share(lab, "load under a lid", -mean_load(lab, FLOOR), lid.mass + BED_SPHERES, 0.005);
    ram.servo_direction.z = -1;
    ram.servo_force = 60;
    ram.servo_speed = 1;
    cover_a_bed(lab, ram);
    lab_expect_share(lab, "force on a servo", mean_load(lab, LID), ram.servo_force, 0.005);
}

static void yield_to_spheres(laboratory *lab) {
    strike_a_free_wall(lab);
    strike_a_flap(lab);
    press_a_bed(lab);
}

static void wear_walls(laboratory *lab) {
    set_on_a_belt(lab);
    cut_a_wall(lab);
}

#define YIELDING                                                                                                       \
    "speed of a struck wall", "speed off it", "spin of a struck flap", "load under a lid", "force on a servo"
#define WEARING                                                                                                        \
    "time of slip on a belt", "speed on a belt", "work of a belt", "Archard's wear", "wear by rolling, as a share",    \
        "Finnie's wear"

const experiment machine_experiments[] = {
    {"machines that yield, rigid", yield_to_spheres, {YIELDING}, PRILL_SOLVER_IMPULSE},
    {"machines that yield, soft", yield_to_spheres, {YIELDING}, PRILL_SOLVER_FORCE},
    {"machines that wear, rigid", wear_walls, {WEARING}, PRILL_SOLVER_IMPULSE},
    {"machines that wear, soft", wear_walls, {WEARING}, PRILL_SOLVER_FORCE},
    {0},
};
