// The spheres of a file as a frame, for writing or showing them with no scene between.
#ifndef PRILL_IO_PARTICLES_SET_FRAME_H
#define PRILL_IO_PARTICLES_SET_FRAME_H

#include "io/particles/particles.h"

// Starts zeroed. Its names are borrowed from the set.
typedef struct set_frame {
    particle_frame frame;
    prill_sphere *spheres;
    real3 *forces;
    double *loads;
    uint32_t *contact_counts;
    double *optional[OPTIONAL_COUNT];
    const char *materials[MAX_TYPES + 1];
    uint32_t type_numbers[MAX_TYPES];
} set_frame;

// Ids count from 1, as in a scene. Spheres with no mass get one from `density`, which may be zero. Release the frame
// whether or not it is made.
prill_status set_frame_make(set_frame *made, const particle_set *set, double density, prill_error *error);
void set_frame_release(set_frame *made);

#endif
