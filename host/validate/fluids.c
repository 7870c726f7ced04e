// Glass beads that settle in water and in air, under each solver. Units are SI.
#include "validate/experiments.h"

#define GRAVITY 9.81
#define GLASS_DENSITY 2500

static const prill_fluid water = {sizeof water, .density = 1000, .viscosity = 1e-3};
static const prill_fluid air = {sizeof air, .density = 1.2, .viscosity = 1.8e-5};

static void drop_bead(laboratory *lab, prill_fluid fluid, double diameter, double dt) {
    lab->def.solver = (prill_solver)lab->variant;
    lab->def.law = PRILL_LAW_HOOKE;
    lab->def.gravity.z = -GRAVITY;
    lab->def.dt = dt;
    lab_open(lab, springy(1e-9, prill_default_surface()));
    lab_require(lab, prill_world_set_fluid(lab->world, &fluid, &lab->error));
    lab_add(lab, SPHERE(.radius = diameter / 2, .mass = GLASS_DENSITY * sphere_volume(diameter / 2)));
}

static double speed_after(laboratory *lab, uint64_t steps) {
    lab_run(lab, steps);
    return -lab_spheres(lab)->velocity.z;
}

static void settle_by_stokes(laboratory *lab) {
    const double diameter = 50e-6, response = GLASS_DENSITY * diameter * diameter / (18 * water.viscosity);
    const double final_speed = response * GRAVITY * (1 - water.density / GLASS_DENSITY);
    prill_fluid slow_water = water;
    slow_water.drag = PRILL_DRAG_STOKES;
    drop_bead(lab, slow_water, diameter, response / 20);
    for (int looks = 1; looks <= 12; looks++)
        lab_expect_share(lab, "speed on the way", speed_after(lab, 5), final_speed * -expm1(-0.25 * looks), 1e-3);
    lab_expect_share(lab, "depth", -lab_spheres(lab)->position.z, final_speed * response * (3 + expm1(-3)), 1e-3);
    drop_bead(lab, slow_water, diameter, 10 * response);
    for (int looks = 1; looks <= 4; looks++)
        lab_expect_share(lab, "final speed at dt = 10 tau", speed_after(lab, 3), final_speed, 1e-3);
}

// At each of these speeds Schiller and Naumann's drag equals the weight less the buoyancy. The last is past Re = 1000,
// where the coefficient is constant.
static void settle_by_schiller_and_naumann(laboratory *lab) {
    drop_bead(lab, water, 1e-3, 1e-3);
    lab_expect_share(lab, "1 mm in water", speed_after(lab, 400), 0.145946, 1e-3);
    drop_bead(lab, air, 1e-3, 2e-2);
    lab_expect_share(lab, "1 mm in air", speed_after(lab, 400), 6.83865, 1e-3);
    drop_bead(lab, water, 1e-2, 4e-3);
    lab_expect_share(lab, "10 mm in water", speed_after(lab, 400), 0.667764, 1e-3);
}

#define STOKES "speed on the way", "depth", "final speed at dt = 10 tau"
#define SPEEDS "1 mm in water", "1 mm in air", "10 mm in water"

const experiment fluid_experiments[] = {
    {"fluid, Stokes, rigid", settle_by_stokes, {STOKES}, PRILL_SOLVER_IMPULSE},
    {"fluid, Stokes, soft", settle_by_stokes, {STOKES}, PRILL_SOLVER_FORCE},
    {"fluid, final speed, rigid", settle_by_schiller_and_naumann, {SPEEDS}, PRILL_SOLVER_IMPULSE},
    {"fluid, final speed, soft", settle_by_schiller_and_naumann, {SPEEDS}, PRILL_SOLVER_FORCE},
    {0},
};
