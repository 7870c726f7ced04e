// Walls as they are drawn and written to files, in the user's coordinates.
#ifndef PRILL_MODEL_WALLS_OUTLINE_H
#define PRILL_MODEL_WALLS_OUTLINE_H

#include "model/model.h"

// The walls at one time.
typedef struct wall_moment {
    const model *world;
    double time;
    const placement *recorded; // by wall; null where their motions say where they are
} wall_moment;

placement moment_placement(const wall_moment *moment, const wall *own);

typedef struct stage_bounds {
    box3 stage;  // holds the spheres, the domain, the walls that have ends and the nearest parts of the others
    box3 bounds; // somewhat more: where endless walls are cut off
} stage_bounds;

// `spheres` bounds the spheres, and ends whatever the domain leaves endless.
stage_bounds model_stage(const model *world, box3 spheres, double time);
stage_bounds moment_stage(const wall_moment *moment, box3 spheres);

// The spheres' bounds, grown to hold the meshes and the cylinders.
box3 with_shapes(const wall_moment *moment, box3 spheres);

// Puts the domain's faces, where it has them, in place of the box's.
box3 within_domain(const model *world, box3 box);

// What stands for the spheres' bounds where there are none: those of the meshes and cylinders, else a cube of side 2.
box3 bounds_without_spheres(const model *world, double time);

enum { TUBE_SIDES = 96, MAX_CORNERS = 2 * (4 + 6 + TUBE_SIDES + PRILL_MAX_WALLS) };

typedef struct polygon {
    real3 corners[MAX_CORNERS];
    size_t count;
} polygon;

// Keeps the part in front of a plane, and what lies within the tolerance behind it.
void polygon_clip(polygon *shape, real3 point, real3 normal, double tolerance);
prill_status polygon_triangles(const polygon *shape, triangle_array *triangles, prill_error *error); // appends them

// The part of a plane that is within the bounds and behind no other.
void plane_outline(const wall_moment *moment, const wall *plane, box3 bounds, polygon *shape);

// A corner of the prism that stands for a cylinder; `end` is 0 or 1.
real3 tube_corner(const wall *cylinder, const placement *at, box3 bounds, int side, int end);

// Appends the triangles of a mesh or a cylinder; none if it is not there.
prill_status shape_triangles(const wall *own, const placement *at, box3 bounds, triangle_array *triangles,
                             prill_error *error);

// Appends the wall's triangles as they are at that time; none if it is not there.
prill_status wall_triangles(const model *world, const wall *own, double time, box3 bounds, triangle_array *triangles,
                            prill_error *error);

#endif
