// The atom styles of LAMMPS, as the columns that they give a row under Atoms in a data file.
#ifndef PRILL_IO_FORMATS_ATOM_STYLE_H
#define PRILL_IO_FORMATS_ATOM_STYLE_H

#include "io/text/notes.h"

enum { MAX_ATOM_COLUMNS = 24, IMAGE_FLAGS = 3 };

// A letter stands for each column: i for the id, t the type, d the diameter, r the density, and x, y and z. The others
// are not used. Image flags, which may end any row, are left out.
typedef struct atom_style {
    char name[16];
    char columns[MAX_ATOM_COLUMNS + 1]; // empty if they are not known
} atom_style;

// The style that a comment names, or whose columns it lists. Its name is empty if there is none. A style that prill
// lacks has a name and no columns, and so has a hybrid whose parts are not named.
atom_style atom_style_in(const char *comment);

// With blanks between them.
name_list atom_column_names(const char *letters);

#endif
