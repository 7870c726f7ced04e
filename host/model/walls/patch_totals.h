// From the totals that the solvers keep for each patch of a wall to its pressure and shear, for files and for pictures.
#ifndef PRILL_MODEL_WALLS_PATCH_TOTALS_H
#define PRILL_MODEL_WALLS_PATCH_TOTALS_H

#include "base/long_sum.h"
#include "prill/wall.h"

#include <stdbool.h>

struct model;
struct wall;

// All that a patch of a wall has taken since the start.
typedef struct patch_total {
    long_sum normal_impulse, shear_impulse;
    prill_vec3 plain_impulse; // of a plane: what came while it was plain, and so is in neither of those
} patch_total;

// Both are zero while the model does not sum them.
patch_total patch_total_of(const struct model *contents, const struct wall *own, size_t patch);
double patch_wear(const struct model *contents, const struct wall *own, size_t patch); // a volume

// The impulses that have come between two totals.
double normal_gain(const struct wall *own, patch_total now, patch_total before);
double shear_gain(const struct wall *own, patch_total now, patch_total before);

// The line along which the plane z = 0 cuts a triangle. False if there is none.
bool triangle_section(const prill_triangle *own, prill_vec3 ends[2]);

// What a load is spread over: the triangle's area, or in two dimensions the length of that line.
double loaded_area(const struct model *contents, const prill_triangle *own);

#endif
