// The inside of a closed mesh, and how mass is spread over a mesh.
#ifndef PRILL_GEOMETRY_SOLID_H
#define PRILL_GEOMETRY_SOLID_H

#include "geometry/mesh.h"
#include "physics/yield_state.h"

bool mesh_encloses(const mesh *surface, real3 point);

// NaN if the mesh is not closed, or passes through itself.
double mesh_volume(const mesh *surface);

// Of a closed mesh of density 1, in its own frame. The inertia is about `pivot`.
real3 solid_centre(const mesh *surface);
symmetric3 solid_inertia(const mesh *surface, real3 pivot);

// The centre of mass of a thin, even sheet.
real3 sheet_centre(const mesh *surface);

#endif
