// Two spheres joined by a rule that is a spring, under each solver: a harmonic oscillator.
#include "validate/experiments.h"
#include "world/running/self_test.h"

// The masses are 1 and 3, so the reduced mass is 3/4. The spring starts stretched by a quarter.
static void oscillate(laboratory *lab) {
    const double frequency = sqrt(4.0 / 3), stretch = 0.25;
    lab->def.solver = (prill_solver)lab->variant;
    lab->def.law = PRILL_LAW_HOOKE;
    lab->def.dt = 0.005;
    lab_open(lab, springy(100, prill_default_surface()));
    lab_add(lab, SPHERE(.radius = 0.5, .mass = 1));
    lab_add(lab, SPHERE(.radius = 0.5, .mass = 3, .position.x = 1 + TEST_SPRING_GAP + stretch));
    lab_require(lab, add_test_spring(lab->world, &lab->error));
    const double time = lab_run_for(lab, 1.2 * 2 * M_PI / frequency);
    const prill_sphere *both = lab_spheres(lab);
    lab_expect(lab, "stretch", both[1].position.x - both[0].position.x - 1 - TEST_SPRING_GAP,
               stretch * cos(frequency * time), 1e-3 * stretch);
    lab_expect_share(lab, "rate of stretching", both[1].velocity.x - both[0].velocity.x,
                     -stretch * frequency * sin(frequency * time), 1e-3);
    lab_expect(lab, "momentum", lab_stats(lab).momentum.x, 0, 1e-6);
}

const experiment rule_experiments[] = {
    {"rule of a spring, rigid", oscillate, {"stretch", "rate of stretching", "momentum"}, PRILL_SOLVER_IMPULSE},
    {"rule of a spring, soft", oscillate, {"stretch", "rate of stretching", "momentum"}, PRILL_SOLVER_FORCE},
    {0},
};
