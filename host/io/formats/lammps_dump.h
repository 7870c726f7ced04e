// The text dumps of LAMMPS and LIGGGHTS, in the styles atom and custom.
#ifndef PRILL_IO_FORMATS_LAMMPS_DUMP_H
#define PRILL_IO_FORMATS_LAMMPS_DUMP_H

#include "io/particles/particles.h"

bool lammps_dump_recognise(const char *head);
prill_status lammps_dump_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame
void lammps_dump_write(FILE *stream, const particle_frame *frame);

// With ITEM: TIME, which a reader that counts nine lines of header does not expect.
void lammps_dump_write_timed(FILE *stream, const particle_frame *frame);

// ASE takes only chemical elements for names, and keeps only those further columns whose names begin with d_.
void lammps_dump_write_for_ase(FILE *stream, const particle_frame *frame);

#endif
