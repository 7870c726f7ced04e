// Spheres as a table with a row each.
#ifndef PRILL_IO_SPHERE_CSV_H
#define PRILL_IO_SPHERE_CSV_H

#include "io/particles.h"

prill_status sphere_csv_read(input *file, particle_set *set, note_list *notes, prill_error *error);

// A failure to write is left on the stream, for its owner to report.
prill_status sphere_csv_write(FILE *stream, prill_world *world, prill_error *error);

#endif
