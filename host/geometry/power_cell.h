// The part of a union of spheres that belongs to one of them: its ball, less what lies past the planes in which its
// surface meets the others'. These cells do not overlap, and together they are the union.
#ifndef PRILL_GEOMETRY_POWER_CELL_H
#define PRILL_GEOMETRY_POWER_CELL_H

#include "base/memory.h"
#include "geometry/box.h"
#include "prill/clump.h"

typedef struct cell_face {
    real3 normal;        // outwards
    double distance;     // of its plane along that
    size_t first, count; // among the corners, anticlockwise from outside
} cell_face;

typedef ARRAY(real3) corner_array;

// A convex polyhedron, measured in radii from the sphere's centre. The cell is the part of it within the unit ball.
// It starts zeroed, and can be used again.
typedef struct power_cell {
    ARRAY(cell_face) faces; // none if the cell is empty
    corner_array corners, spare;
    box3 bounds;
} power_cell;

// Of two spheres that are the same, the first has the cell.
prill_status find_power_cell(const prill_member *members, size_t count, size_t own, power_cell *cell,
                             prill_error *error);

void power_cell_release(power_cell *cell);

#endif
