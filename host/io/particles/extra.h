// One of a file's columns that no sphere has a use for, which is read because a picture is to be coloured by it.
#ifndef PRILL_IO_PARTICLES_EXTRA_H
#define PRILL_IO_PARTICLES_EXTRA_H

#include "io/text/notes.h"

// Starts zeroed, apart from `wanted`.
typedef struct extra_column {
    const char *wanted;  // borrowed; null if none is
    name_list others;    // the names of the file's unused columns
    size_t first, width; // of the numbers that it is made of, among those of a row; the width is zero until it is found
} extra_column;

// Considers an unused quantity of `width` numbers, which start at `first` in a row, and says whether it is taken. Its
// own name stands for its size, and NAME_x to NAME_z or NAME_1 onwards for a component.
bool extra_offer(extra_column *self, const char *name, size_t first, size_t width);

// The column's value so far in a row, which starts at zero, with the number at `place` taken into it.
double extra_with(const extra_column *self, double value, size_t place, double number);

static inline bool extra_covers(const extra_column *self, size_t place) {
    return place >= self->first && place - self->first < self->width;
}

#endif
