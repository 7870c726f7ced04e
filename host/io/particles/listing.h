// Rows of words and numbers between blanks, as simulators write them, under names that the format gives in its own way.
#ifndef PRILL_IO_PARTICLES_LISTING_H
#define PRILL_IO_PARTICLES_LISTING_H

#include "io/particles/particles.h"

#define BLANKS " \t"

enum { MAX_LISTING_WIDTH = 1024 };

// Cells that are no column of a sphere. ASE keeps momenta and not velocities, and masses under a name of its own. A
// file that has passed through it may have both.
enum { CELL_MOMENTUM = NO_COLUMN + 1, CELL_ASE_MASS = CELL_MOMENTUM + 3, CELL_KINDS };

// Starts zeroed, apart from the extra column that the set wants.
typedef struct listing {
    unsigned cells[MAX_LISTING_WIDTH]; // each a sphere_column, or one of the above
    bool has_momenta, has_ase_masses;
    size_t width;
    column_set columns;
    extra_column extra;
} listing;

// Adds the cells that a name stands for. `width` is their number, or zero if the name must say. A name that is not
// known, or whose width is wrong for it, stands for cells that are passed over; a vector may lack its z.
prill_status listing_name(listing *layout, const input *file, const char *name, size_t width, prill_error *error);

// Adds cells that are passed over with no warning, since they repeat others.
prill_status listing_skip(listing *layout, const input *file, size_t width, prill_error *error);

// Checks the names, and readies the set for rows.
prill_status listing_begin(const listing *layout, const input *file, particle_set *set, note_list *notes,
                           prill_error *error);

// The next line that is neither blank nor a comment, or null at the end.
prill_status listing_line(input *file, char **line, prill_error *error);

size_t listing_width(const char *row);

// Reads `count` rows, as `count_line` declares. `first` is null, or the first row if that has been taken from the
// input.
prill_status listing_read(const listing *layout, input *file, char *first, double count, size_t count_line,
                          particle_set *set, prill_error *error);

// The number of words in the text, if all are finite numbers and there are at most `room`; otherwise zero. Commas and
// brackets also part them. The text is left as it is.
size_t numbers_parse(const char *text, double *values, size_t room);

// A name as one word: blanks, quotes, # and % are written as in a URL. Decoding works in place.
void word_write(FILE *stream, const char *name);
char *word_decode(char *token);

#endif
