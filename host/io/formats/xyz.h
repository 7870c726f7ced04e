// Plain and extended XYZ.
#ifndef PRILL_IO_FORMATS_XYZ_H
#define PRILL_IO_FORMATS_XYZ_H

#include "io/particles/particles.h"

bool xyz_recognise(const char *head);
prill_status xyz_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame
void xyz_write(FILE *stream, const particle_frame *frame);

#endif
