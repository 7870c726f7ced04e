// Pushing overlapping spheres apart, to pack unequal ones more densely than a lattice or random placement can.
#ifndef PRILL_WORLD_SOURCES_PACKING_RELAX_H
#define PRILL_WORLD_SOURCES_PACKING_RELAX_H

#include "world/sources/packing_space.h"

// Moves the spheres within the space's box, then removes any that still overlap. Those that remain occupy the space.
prill_status relax_spheres(packing_space *space, sphere_array *spheres, prill_error *error);

#endif
