// The spheres that a world has, followed by a few that stand for all that its emitters will give: the extremes of their
// size, speed and place. What must suit a whole run, such as dt, is chosen from these.
#ifndef PRILL_MODEL_EXTREMES_H
#define PRILL_MODEL_EXTREMES_H

#include "model/model.h"

size_t extreme_count(const model *world);
prill_sphere extreme_at(const model *world, size_t index); // a member of a clump is as member_stand_in gives it

// The same, with the mass for which its contacts must be resolved.
prill_sphere extreme_in_contact(const model *world, size_t index);

// As model_bounds and radius_range.
box3 lifetime_bounds(const model *world);
range lifetime_radii(const model *world);

// Sets of materials, with a bit for each.
typedef struct material_uses {
    uint64_t spheres, moving, walls;
} material_uses;

material_uses material_uses_of(const model *world);

#endif
