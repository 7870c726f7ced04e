// What acts on single spheres: a given fluid, and forces of one's own. Threads and ownership are as in world.h.
#ifndef PRILL_FLUID_H
#define PRILL_FLUID_H

#include "prill/rule.h"

typedef enum prill_drag { PRILL_DRAG_SCHILLER_NAUMANN, PRILL_DRAG_STOKES } prill_drag;

// It fills all space, drags and buoys every sphere that moves, and is not moved by them.
typedef struct prill_fluid {
    size_t size;
    double density, viscosity; // the viscosity is the dynamic one. Both must be given, and either may be 0.
    prill_vec3 velocity;
    prill_drag drag;
} prill_fluid;

// At rest, with Schiller and Naumann's drag, and with no density or viscosity yet.
static inline prill_fluid prill_default_fluid(void) {
    prill_fluid fluid = PRILL_ZEROED;
    fluid.size = sizeof fluid;
    fluid.density = fluid.viscosity = NAN;
    return fluid;
}

// Puts the world in a fluid from now on, or with null takes it out. A domain that deforms or is tilted refuses one.
PRILL_API prill_status prill_world_set_fluid(prill_world *world, const prill_fluid *fluid, prill_error *error);

// What a force is told. Its source sees the same members, as float3, float and uint.
typedef struct prill_body {
    prill_vec3 position;       // in the middle of the step
    prill_vec3 velocity, spin; // at its start
    double radius, mass;
    double temperature; // zero in a world that has none
    uint32_t material;
} prill_body;

// Returns the force on the sphere. It is called from the thread that starts or steps the world.
typedef prill_vec3 prill_force_function(const prill_body *sphere, double time, void *context);

// Give `source`, which runs on OpenCL, or `function`, which runs on the reference, or both.
typedef struct prill_force_def {
    size_t size;
    const char *name;   // for messages, compile errors among them
    const char *source; // OpenCL C that defines: float3 force(const prill_body sphere, const float time)
    const prill_rule_parameter *parameters; // named constants for the source
    size_t parameter_count;
    prill_force_function *function;
    void *context;      // for the function; borrowed
    const uint32_t *on; // the materials that it acts on; all of them if there are none
    size_t on_count;
} prill_force_def;

// On all materials, with no source or function yet.
static inline prill_force_def prill_default_force_def(void) {
    prill_force_def def = PRILL_ZEROED;
    def.size = sizeof def;
    return def;
}

// Adds a force, under either solver, before the world starts and after the materials that it names. It copies all that
// the definition points to, but for `context`.
PRILL_API prill_status prill_world_add_force(prill_world *world, const prill_force_def *def, prill_error *error);

#endif
