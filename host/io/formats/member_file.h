// The spheres of one clump, as other programs save them.
#ifndef PRILL_IO_FORMATS_MEMBER_FILE_H
#define PRILL_IO_FORMATS_MEMBER_FILE_H

#include "io/text/input.h"
#include "io/text/notes.h"
#include "prill/clump.h"

#define MOLECULE_EXTENSION "mol"

// Starts zeroed.
typedef struct member_list {
    ARRAY(prill_member) members;
    size_t mass_line; // where the file gives a mass or an inertia, which are not read; zero if it does not
} member_list;

// Reads a molecule of LAMMPS, or a table of x, y, z and radius, as LIGGGHTS, DEM-Engine and MercuryDPM have. Free the
// members whether or not this succeeds.
prill_status member_file_read(input *file, member_list *found, note_list *notes, prill_error *error);

// In lammps_molecule.c.
bool molecule_recognise(const char *head);
prill_status molecule_read(input *file, member_list *found, note_list *notes, prill_error *error);

#endif
