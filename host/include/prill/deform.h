// A periodic domain that is strained, sheared or held at a stress. Threads and ownership are as in world.h.
//
// Its lowest corner stays where it is, and the spheres' velocities are their true ones. It must be periodic along every
// axis, and have no walls, emitters, fluid, fixed spheres or probes that count crossings. Arrays of six are in the
// order xx, yy, zz, xy, xz, yz, and compression is a positive stress.
#ifndef PRILL_DEFORM_H
#define PRILL_DEFORM_H

#include "prill/world.h"

typedef struct prill_deformation {
    size_t size;
    double rate[6];   // of true strain; xz is how fast the velocity along x grows with z
    double stress[6]; // that the part holds, whatever its rate says; NaN where it goes by its rate
    double max_rate;  // of the parts that hold a stress; 0: an inertial number of 0.01, or the greatest rate
} prill_deformation;

typedef struct prill_domain_state {
    size_t size;
    prill_vec3 min, max, tilt; // as in the world's definition, but now
    double rate[6], strain[6];
    double stress[6]; // of contacts, and of motion about the domain's own flow
    double fraction;  // of its volume that the spheres have
} prill_domain_state;

// One that keeps the domain as it is.
static inline prill_deformation prill_default_deformation(void) {
    prill_deformation still = PRILL_ZEROED;
    still.size = sizeof still;
    for (int part = 0; part < 6; part++)
        still.stress[part] = NAN;
    return still;
}

// Deforms the domain from now on. Each sphere that is there gets the change in the flow where it is. One that is added
// later keeps the velocity that it is given, except that a fill adds the flow's.
PRILL_API prill_status prill_world_deform(prill_world *world, const prill_deformation *wanted, prill_error *error);

// Starts the world and measures it. Refuses a domain that is neither tilted nor deformed.
PRILL_API prill_status prill_world_read_domain(prill_world *world, prill_domain_state *state, prill_error *error);

#endif
