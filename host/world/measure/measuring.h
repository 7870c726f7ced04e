// Forces, contacts, energies and probes, worked out on the host from a stored model. Nothing here touches a world or
// changes the model, so any thread may measure a copy.
#ifndef PRILL_WORLD_MEASURE_MEASURING_H
#define PRILL_WORLD_MEASURE_MEASURING_H

#include "model/model.h"

// As prill_contact_force.
typedef struct pair_force {
    uint32_t first, second; // places among the model's spheres, the lower first
    real3 normal;           // from the second to the first, between their nearest images
    real3 force;            // on the first
    double overlap;
} pair_force;

// The order of prill_probe_reading's stress.
enum { STRESS_XX, STRESS_YY, STRESS_ZZ, STRESS_XY, STRESS_XZ, STRESS_YZ, STRESS_PARTS };

// Starts zeroed, and may be used again and again.
typedef struct measurements {
    ARRAY(prill_sphere_load) spheres;  // in the model's order
    ARRAY(pair_force) pairs;           // in order of ids; empty unless they are asked for
    ARRAY(prill_probe_reading) probes; // in the model's order
    uint64_t contacts;                 // sphere pairs that touch
    double max_overlap, mean_overlap;
    double kinetic_energy, rotational_energy;
    double potential_energy; // of gravity and the spheres' own accelerations; zero at the user's origin
    real3 momentum;
} measurements;

prill_status measure_model(const model *contents, bool lists_pairs, measurements *found, prill_error *error);
void measurements_release(measurements *found);

// Only the energies and the momentum, which need no memory.
void measure_motion(const model *contents, measurements *found);

#endif
