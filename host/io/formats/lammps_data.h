// The data files of LAMMPS and LIGGGHTS, in the styles of atom_style.h.
#ifndef PRILL_IO_FORMATS_LAMMPS_DATA_H
#define PRILL_IO_FORMATS_LAMMPS_DATA_H

#include "io/particles/particles.h"

bool lammps_data_recognise(const char *head);
prill_status lammps_data_read(input *file, particle_set *set, note_list *notes, prill_error *error);
void lammps_data_write(FILE *stream, const particle_frame *frame);

// In the style atomic, which has no radii or spins. ASE reads that, and not the style sphere.
void lammps_data_write_atomic(FILE *stream, const particle_frame *frame);

#endif
