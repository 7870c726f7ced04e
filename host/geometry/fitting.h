// Spheres that stand for a closed mesh. These are quickest for one that is longest along x.
#ifndef PRILL_GEOMETRY_FITTING_H
#define PRILL_GEOMETRY_FITTING_H

#include "geometry/mesh.h"
#include "prill/clump.h"

// Places `count` spheres inside the mesh, or fewer if they leave nothing to cover. A larger count only adds to them.
prill_status fit_spheres(const mesh *surface, double volume, prill_member *members, size_t *count, prill_error *error);

// The share of the mesh that lies in some sphere, to about 0.001.
prill_status measure_coverage(const mesh *surface, double volume, const prill_member *members, size_t count,
                              double *share, prill_error *error);

#endif
