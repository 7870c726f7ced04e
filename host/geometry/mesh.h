// Triangles, and a tree for finding those near a place.
#ifndef PRILL_GEOMETRY_MESH_H
#define PRILL_GEOMETRY_MESH_H

#include "base/memory.h"
#include "physics/plate.h"
#include "prill/wall.h"

enum { MESH_LEVELS = 16 };

typedef ARRAY(prill_triangle) triangle_array;

// The order of the triangles is the tree: any aligned run of a power of two of them lies close together.
typedef struct mesh {
    triangle_array triangles;
    ARRAY(uint32_t) numbers; // each one's place among those that were given; empty in an older checkpoint

    // These follow from the triangles. A box of the lowest level bounds four of them, and each other four boxes.
    box3 *boxes;
    size_t first_box[MESH_LEVELS + 1];
    int levels;
} mesh;

// Triangles of no area and repeats are dropped, and neither the order nor the winding of the rest leaves a trace.
// Release the mesh whether or not this succeeds.
prill_status mesh_create(mesh *made, const prill_triangle *triangles, size_t count, prill_error *error);

// A triangle's place among those that were given. Of repeats it is the first's.
static inline size_t mesh_number_of(const mesh *held, size_t index) {
    return held->numbers.count ? held->numbers.items[index] : index;
}

// Makes the boxes of a mesh that has only its triangles, in the order that mesh_create gave them.
prill_status mesh_restore(mesh *held, prill_error *error);

// Moves the middle of its bounds to the origin, and returns where that was.
real3 mesh_centre(mesh *held);

// Turns it about the origin. Triangles that lay close together still do, so their order stays.
void mesh_turn(mesh *held, real3 turn);

void mesh_release(mesh *held);

box3 bounds_of_triangles(const prill_triangle *triangles, size_t count); // a point if there are none
box3 mesh_bounds(const mesh *held);

real3 doubled_area(const prill_triangle *own); // along its normal
real3 triangle_normal(const prill_triangle *own);
int compare_points(const void *a, const void *b); // for qsort

// Calls `visit` for each triangle whose bounds meet the box.
typedef void triangle_visitor(const prill_triangle *corners, void *context);
void mesh_visit(const mesh *held, box3 within, triangle_visitor *visit, void *context);

// Where nothing is within `reach`, the distance is infinite. The point is measured from `centre`.
footing mesh_nearest(const mesh *held, real3 centre, double reach);

// Only the distance. It is far quicker for a point that is deep inside a fine mesh.
double mesh_distance(const mesh *held, real3 point);

// Returns how many there are.
int mesh_facets(const mesh *held, real3 centre, route along, uint32_t dimensions, facet found[MOST_FACETS]);

#endif
