// The text dumps of LAMMPS and LIGGGHTS, in the styles atom and custom.
#ifndef PRILL_IO_LAMMPS_DUMP_H
#define PRILL_IO_LAMMPS_DUMP_H

#include "io/particles.h"

bool lammps_dump_recognise(const char *head);
prill_status lammps_dump_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame
void lammps_dump_write(FILE *stream, const particle_frame *frame);

#endif
