// Evenly spaced points inside a closed mesh, for counting how much of it spheres cover.
#ifndef PRILL_GEOMETRY_LATTICE_H
#define PRILL_GEOMETRY_LATTICE_H

#include "geometry/mesh.h"
#include "prill/clump.h"

// A point is open while it is inside the mesh and nothing covers it. It starts zeroed; free `open_before`.
typedef struct lattice {
    real3 first, spacing;
    size_t counts[3];
    uint32_t *open_before; // in each row along x: how many open points precede each point, and then the row's end
    size_t open;           // in all
} lattice;

// `shift` is where in its cell each point lies, from 0 to 1. It is quickest for a mesh that is longest along x.
prill_status lattice_lay(lattice *points, const mesh *surface, double volume, real3 shift, prill_error *error);

size_t lattice_open_within(const lattice *points, prill_member sphere);
void lattice_cover(lattice *points, prill_member sphere);

// Writes at most `most` open points, spread over all of them, and returns how many.
size_t lattice_sample(const lattice *points, real3 *found, size_t most);

#endif
