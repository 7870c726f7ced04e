// The readers and writers of other programs' particle files. formats.c has a row for each.
#ifndef PRILL_IO_FORMATS_CODECS_H
#define PRILL_IO_FORMATS_CODECS_H

#include "io/particles/particles.h"

// lammps_data.c
bool lammps_data_recognise(const char *head);
prill_status lammps_data_read(input *file, particle_set *set, note_list *notes, prill_error *error);
void lammps_data_write(FILE *stream, const particle_frame *frame);
// In the style atomic, which has no radii or spins. ASE reads that, and not the style sphere.
void lammps_data_write_atomic(FILE *stream, const particle_frame *frame);

// lammps_dump.c
bool lammps_dump_recognise(const char *head);
prill_status lammps_dump_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame
void lammps_dump_write(FILE *stream, const particle_frame *frame);
// With ITEM: TIME, which a reader that counts nine lines of header does not expect.
void lammps_dump_write_timed(FILE *stream, const particle_frame *frame);
// ASE takes only chemical elements for names, and keeps only those further columns whose names begin with d_.
void lammps_dump_write_for_ase(FILE *stream, const particle_frame *frame);

// mercury.c
bool mercury_recognise(const char *head);
prill_status mercury_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame

// xyz.c
bool xyz_recognise(const char *head);
prill_status xyz_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame
void xyz_write(FILE *stream, const particle_frame *frame);

// xyzd.c. Takes the box from the .nfo file beside it, if there is one.
prill_status xyzd_read(input *file, particle_set *set, note_list *notes, prill_error *error);

// yade.c
bool yade_recognise(const char *head);
prill_status yade_read(input *file, particle_set *set, note_list *notes, prill_error *error);
void yade_write(FILE *stream, const particle_frame *frame);

#endif
