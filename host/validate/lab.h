// The bench on which an experiment builds a world, steps it and records what it measures. When the library reports a
// failure the experiment is abandoned, so that its own code has only physics in it.
#ifndef PRILL_VALIDATE_LAB_H
#define PRILL_VALIDATE_LAB_H

#include "model/model.h"
#include "prill/prill.h"
#include "validate/findings.h"

#include <setjmp.h>

#define SPHERE(...) ((prill_sphere){__VA_ARGS__})
#define UNIT_MASS_DENSITY (6 / M_PI) // for a diameter of 1

enum { MOST_MEETERS = 4 };

typedef struct laboratory {
    prill_world_def def; // of the next world; it starts with the back end and the device
    prill_world *world;
    prill_meeter *meeters[MOST_MEETERS];
    ARRAY(void *) blocks;

    const struct validation_plan *plan;
    const char *title; // of the experiment
    size_t variant;
    findings *found;

    void (*abandon)(struct laboratory *lab); // does not return
    jmp_buf exit;
    prill_status status;
    prill_error error;
} laboratory;

void lab_release(laboratory *lab);
void lab_require(laboratory *lab, prill_status status);         // of a call that was given the lab's error
void *lab_allocate(laboratory *lab, size_t count, size_t size); // zeroed; it lasts as long as the lab

prill_domain box_of(real3 size, prill_boundary boundary);
prill_surface surface_with(double restitution, double friction, double rolling_friction);
prill_surface springy(double stiffness, prill_surface between); // serves every law: it is Young's modulus too
prill_surface wetted(double surface_tension, double bridge_volume, prill_surface between);

// Each replaces the lab's world with one that has one material, of UNIT_MASS_DENSITY.
void lab_open(laboratory *lab, prill_surface surface);
void lab_open_soft(laboratory *lab, prill_law law, prill_surface surface);
// For spheres with a diameter of 1, under the solver that the experiment's variant names.
void lab_open_variant(laboratory *lab, double restitution, double friction);
// A periodic gas of spheres with diameter, mass and kT of 1, and dt = 0.03.
void lab_open_gas(laboratory *lab, prill_surface surface, size_t count, double fraction);

uint32_t lab_add_material(laboratory *lab, const char *name, prill_surface surface);
void lab_add(laboratory *lab, prill_sphere sphere);
void lab_add_plane(laboratory *lab, real3 point, real3 normal, uint32_t made_of);
void lab_add_wall(laboratory *lab, prill_wall_def def);
void lab_add_floor(laboratory *lab); // the plane z = 0
// A mesh in z = 0, whose edges the x axis crosses every half of a side.
void lab_add_strip(laboratory *lab, double side, uint32_t made_of);
void lab_fill(laboratory *lab, real3 low, real3 high, size_t count, range radii, double random_speed);

double lab_start(laboratory *lab); // returns dt
void lab_run(laboratory *lab, uint64_t steps);
double lab_run_for(laboratory *lab, double time); // returns the time of the whole steps in it
void lab_rebuild_lists(laboratory *lab);          // of a world that has stepped
void lab_reload(laboratory *lab);                 // takes the state off the device, as a checkpoint does, and back

// Takes a step from there, with the other sphere at rest if there is one, and gives the force on sphere 1.
real3 lab_force_from(laboratory *lab, real3 place, real3 velocity, real3 other_place);

const prill_sphere *lab_spheres(laboratory *lab); // until the next step
prill_stats lab_stats(laboratory *lab);
prill_wall_state lab_wall(laboratory *lab, size_t index);
real3 lab_wall_force(laboratory *lab, size_t index);

// Records one of the experiment's quantities. Of several readings, the worst is kept. True if this one passes.
bool lab_expect(laboratory *lab, const char *quantity, double measured, double expected, double tolerance);
void lab_expect_share(laboratory *lab, const char *quantity, double measured, double expected, double share);

void lab_plot(laboratory *lab, const plot *on, const char *series, double x, double y);

#endif
