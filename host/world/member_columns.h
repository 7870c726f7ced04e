// Setting a column of spheres that are members of clumps. A clump stays rigid: it takes the mean of its members'
// velocities or spins, by mass, and is fixed or freed whole. Its members can only be moved all alike.
#ifndef PRILL_WORLD_MEMBER_COLUMNS_H
#define PRILL_WORLD_MEMBER_COLUMNS_H

#include "base/error.h"
#include "model/columns.h"

// A column as it is to be, for all spheres.
typedef struct wanted_column {
    table_row row;
    double *values; // null unless it bears on any clump
} wanted_column;

// Fills it with the present values.
prill_status begin_wanted_column(const model *contents, table_row row, wanted_column *wanted, prill_error *error);

prill_status check_members_can_follow(const model *contents, wanted_column wanted, prill_error *error);

// Changes the clumps, and their members with them.
void set_clumps(const model *contents, wanted_column wanted);

// Whether set_clumps sets the column of the sphere at this place.
bool is_set_by_clump(const model *contents, wanted_column wanted, size_t place);

#endif
