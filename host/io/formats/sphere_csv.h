// Spheres as a table with a row each.
#ifndef PRILL_IO_FORMATS_SPHERE_CSV_H
#define PRILL_IO_FORMATS_SPHERE_CSV_H

#include "io/particles/particles.h"

prill_status sphere_csv_read(input *file, particle_set *set, note_list *notes, prill_error *error);
void sphere_csv_write(FILE *stream, const particle_frame *frame);
void contact_csv_write(FILE *stream, const particle_frame *frame);
void bond_csv_write(FILE *stream, const particle_frame *frame);

// Text that stands between quotation marks, with its own doubled.
void csv_write_escaped(FILE *stream, const char *text);

// One cell, which any spreadsheet takes for text.
void csv_write_name(FILE *stream, const char *name);

#endif
