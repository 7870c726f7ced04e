// The spheres that a world has, followed by a few that stand for all that its emitters will give: the extremes of their
// size, speed and place. What must suit a whole run, such as dt, is chosen from these.
#ifndef PRILL_MODEL_EXTREMES_H
#define PRILL_MODEL_EXTREMES_H

#include "model/model.h"

// In a distributed world, these three are of this rank's spheres, and the functions after them of all.
size_t extreme_count(const model *world);
prill_sphere extreme_at(const model *world, size_t index); // a member of a clump is as member_stand_in gives it

// The same, with the mass for which its contacts must be resolved.
prill_sphere extreme_in_contact(const model *world, size_t index);

uint64_t extremes_in_all(const model *world);

// The sphere with the least score is picked, and of several the first by id. One whose score is infinite never is.
typedef struct sphere_choice {
    double (*score)(const prill_sphere *sphere, const void *context);
    const void *context;
    bool in_contact; // as extreme_in_contact gives it
} sphere_choice;

// Where there is none to pick, the sphere is all zeros.
prill_sphere pick_extreme(const model *world, sphere_choice how);
void pick_extremes(const model *world, sphere_choice how, prill_sphere by_material[PRILL_MAX_MATERIALS]);

// Of those that move.
double score_lightest(const prill_sphere *sphere, const void *unused);
double score_smallest(const prill_sphere *sphere, const void *unused);

// As model_bounds and radius_range.
box3 lifetime_bounds(const model *world);
range lifetime_radii(const model *world);

// Sets of materials, with a bit for each.
typedef struct material_uses {
    uint64_t spheres, moving, walls;
} material_uses;

material_uses material_uses_of(const model *world);

#endif
