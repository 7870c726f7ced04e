// What both back ends need of walls that yield or wear.
#ifndef PRILL_MODEL_WALLS_MACHINES_H
#define PRILL_MODEL_WALLS_MACHINES_H

#include "model/model.h"

wall_drive wall_drive_of(const model *world, const wall *own);

// The least mass that a sphere may find the wall to have, anywhere on it. Infinite unless it has mass.
double wall_least_mass(const wall *own);

// Fails as a divergence if a wall that yields turns by a radian in a step, or has flown out of range.
prill_status check_wall_in_range(const model *world, const wall *own, prill_error *error);

size_t count_patches(const model *world); // of all its walls

// Whether its patches are summed. A plain wall has only its totals.
static inline bool has_patch_loads(const model *world, const wall *own) {
    return wall_wears(own) || (world->sums_patches && !wall_is_plain(own));
}

// Whether the walls' impulses, work and wear are summed over all steps.
bool model_totals_walls(const model *world);

#endif
