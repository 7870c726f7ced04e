// Finding a clump from its members alone, as a particle file has them.
#ifndef PRILL_MODEL_RECOGNISE_H
#define PRILL_MODEL_RECOGNISE_H

#include "model/clumps.h"

// Finds the template that these spheres fit best, in its order, and sets the clump's shape, size and turn. They may lie
// across the faces of a periodic box with these edges. Returns false if they fit none.
bool recognise_clump(const model *world, const prill_sphere *members, size_t count, triangular edges, clump *found);

#endif
