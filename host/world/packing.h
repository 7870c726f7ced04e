// Finding room for new spheres among those that a world already has.
#ifndef PRILL_WORLD_PACKING_H
#define PRILL_WORLD_PACKING_H

#include "model/model.h"

// Checks `def`, then appends to `placed` as many of its spheres as fit, with id 0 and in the model's frame.
// `wanted` is how many were asked for. The same model, definition and `stream` give the same spheres.
prill_status pack_spheres(const model *world, const prill_fill_def *def, uint64_t stream, sphere_array *placed,
                          uint64_t *wanted, prill_error *error);

// The volume of a sphere or, in two dimensions, the area of its disc.
static inline double covered_by(uint32_t dimensions, double radius) {
    return dimensions == 2 ? M_PI * radius * radius : sphere_volume(radius);
}

#endif
