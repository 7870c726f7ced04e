// A world's spheres, column by column: for all of them, or for some ids. Only what is asked for crosses to or from the
// device. Threads, and when changes may be made, are as in world.h.
//
//   id, material, fixed                       whole numbers; fixed is 1 or 0, and an id cannot be set
//   radius, mass                              setting one leaves the other as it is
//   position, velocity, spin, acceleration    three numbers each
//   external_force, external_torque           likewise; they act in every step until they are set again
//   temperature                               one number
//   clump                                     the id of its clump, or 0; it cannot be changed. See clump.h
//
// All travel as doubles, a sphere's numbers side by side. A device holds floats, so after the first step a column
// reads back as it was rounded there: position, velocity and temperature to about 1e-14 of their size, spin,
// acceleration and the external columns to 1e-7.
#ifndef PRILL_COLUMN_H
#define PRILL_COLUMN_H

#include "prill/world.h"

// The name of a column, as static text; null past the last one.
PRILL_API const char *prill_column_name(size_t index);

// How many numbers a sphere has in a column; zero if there is no such column.
PRILL_API size_t prill_column_width(const char *name);

// How many spheres there are now.
PRILL_API prill_status prill_world_count(prill_world *world, size_t *count, prill_error *error);

// Fills `values` with the column's numbers for each of `count` ids, which may come in any order and more than once.
// With null `ids` it is for all spheres in id order, and `count` must be their number.
PRILL_API prill_status prill_world_get_column(prill_world *world, const char *name, const uint32_t *ids, size_t count,
                                              double *values, prill_error *error);

// Sets them likewise. Of an id that comes twice, the last values count. Positions are wrapped into a periodic domain,
// and a fixed sphere stays at rest.
PRILL_API prill_status prill_world_set_column(prill_world *world, const char *name, const uint32_t *ids, size_t count,
                                              const double *values, prill_error *error);

#endif
