// Walls as they are drawn and written to files, in the user's coordinates.
#ifndef PRILL_MODEL_WALLS_OUTLINE_H
#define PRILL_MODEL_WALLS_OUTLINE_H

#include "model/model.h"

typedef struct stage_bounds {
    box3 stage;  // holds the spheres, the domain, the walls that have ends and the nearest parts of the others
    box3 bounds; // somewhat more: where endless walls are cut off
} stage_bounds;

// `spheres` bounds the spheres, and ends whatever the domain leaves endless.
stage_bounds model_stage(const model *world, box3 spheres, double time);

// What stands for the spheres' bounds where there are none: those of the meshes and cylinders, else a cube of side 2.
box3 bounds_without_spheres(const model *world, double time);

enum { MAX_CORNERS = 2 * (4 + 6 + PRILL_MAX_WALLS) };

typedef struct polygon {
    real3 corners[MAX_CORNERS];
    size_t count;
} polygon;

// The part of a plane that is within the bounds and behind no other.
void plane_outline(const model *world, const wall *plane, double time, box3 bounds, polygon *shape);

enum { TUBE_SIDES = 96 };

// A corner of the prism that stands for a cylinder, in the wall's own frame; `end` is 0 or 1.
real3 tube_corner(const model *world, const wall *cylinder, double time, box3 bounds, int side, int end);

// Appends the wall's triangles as they are at that time; none if it is not there.
prill_status wall_triangles(const model *world, const wall *own, double time, box3 bounds, triangle_array *triangles,
                            prill_error *error);

#endif
