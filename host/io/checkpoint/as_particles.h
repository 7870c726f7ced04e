// A checkpoint as a particle file: its spheres, their materials' names and its box.
#ifndef PRILL_IO_CHECKPOINT_AS_PARTICLES_H
#define PRILL_IO_CHECKPOINT_AS_PARTICLES_H

#include "io/particles/particles.h"

// Opens the file again by its name.
prill_status checkpoint_read_particles(input *file, particle_set *set, note_list *notes, prill_error *error);

#endif
