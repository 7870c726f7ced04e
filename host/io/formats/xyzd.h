// The binary packings of Baranov's packing-generation: x, y, z and diameter as little-endian doubles.
#ifndef PRILL_IO_FORMATS_XYZD_H
#define PRILL_IO_FORMATS_XYZD_H

#include "io/particles/particles.h"

// Takes the box from the .nfo file beside it, if there is one.
prill_status xyzd_read(input *file, particle_set *set, note_list *notes, prill_error *error);

#endif
