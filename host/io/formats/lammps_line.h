// One line of a data file or a molecule file of LAMMPS.
#ifndef PRILL_IO_FORMATS_LAMMPS_LINE_H
#define PRILL_IO_FORMATS_LAMMPS_LINE_H

#include "io/formats/atom_style.h"
#include "io/text/input.h"

// A line is some cells, and then a comment. Either may be missing.
typedef struct data_line {
    const char *cells[MAX_ATOM_COLUMNS];
    double numbers[MAX_ATOM_COLUMNS]; // NaN for a cell that is a word
    size_t count, leading;            // of all cells, and of the numbers before the first word
    char words[64];                   // the cells after those, with single spaces between them
    const char *comment;
} data_line;

// The cells point into `text`, which is changed.
prill_status split_data_line(const input *file, char *text, data_line *line, prill_error *error);

#endif
