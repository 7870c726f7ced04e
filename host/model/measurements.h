// What a back end measures of the present state, in the user's units.
#ifndef PRILL_MODEL_MEASUREMENTS_H
#define PRILL_MODEL_MEASUREMENTS_H

#include "model/model.h"
#include "physics/stress.h"

#include <stdlib.h>

// As prill_contact_force.
typedef struct pair_force {
    uint32_t first, second; // places among the model's spheres, the lower first
    real3 normal;           // from the second to the first, between their nearest images
    real3 force;            // on the first
    double overlap;
} pair_force;

typedef ARRAY(pair_force) pair_force_array;

// The sum over a sphere's contacts of lever arm times force: its stress times its volume.
typedef struct force_moment {
    double parts[STRESS_PARTS];
} force_moment;

typedef ARRAY(prill_wall_contact) wall_contact_array;

// Starts zeroed, and may be used again and again.
typedef struct measurements {
    ARRAY(prill_sphere_load) spheres;  // in the model's order; may be empty unless they are asked for
    ARRAY(prill_probe_reading) probes; // in the model's order
    uint64_t contacts;                 // sphere pairs that touch
    double max_overlap, mean_overlap;
    double kinetic_energy, rotational_energy;
    double potential_energy; // of gravity and the spheres' own accelerations; zero at the user's origin
    real3 momentum;

    // Of a box that deforms, and zero otherwise. Its kinetic part is that of motion relative to the box's own flow.
    double domain_stress[STRESS_PARTS];

    double mean_temperature; // the world adds this to what its back end has found

    // No back end fills these. They hold what the public functions for them have last returned.
    wall_contact_array wall_contacts;
    ARRAY(prill_grid_cell) grid_cells;
} measurements;

static inline void measurements_release(measurements *found) {
    free(found->spheres.items);
    free(found->probes.items);
    free(found->wall_contacts.items);
    free(found->grid_cells.items);
    *found = (measurements){0};
}

// The time over which the impulse solver's impacts are foreseen: a step or, if that is less, what a typical sphere
// takes to travel a fiftieth of its radius. It takes the sums of the radii and of the squares of the speeds.
static inline double impact_window(double dt, double radii, double squares, size_t spheres) {
    return least(dt, ratio(0.02 * radii, sqrt(squares * (double)spheres)));
}

#endif
