// The region that new spheres are placed in: a box, a cylinder or the inside of a closed mesh.
#ifndef PRILL_WORLD_SOURCES_REGION_H
#define PRILL_WORLD_SOURCES_REGION_H

#include "model/model.h"

// Checks a definition's region. `surface` gets a mesh's triangles; release it whether or not this succeeds.
prill_status read_region(const prill_region *def, uint32_t dimensions, fill_region *where, mesh *surface,
                         prill_error *error);

// Whether it has the same cross-section all along this axis.
bool region_is_prism(const fill_region *where, int axis);

// How far a point, in the user's frame, is inside a cylinder or a mesh, and the way farther in. The distance is
// negative outside, and its size is cut to `reach`. Without `has_ends`, a cylinder goes on for ever.
footing region_depth(const fill_region *where, const mesh *surface, real3 point, double reach, bool has_ends);

#endif
