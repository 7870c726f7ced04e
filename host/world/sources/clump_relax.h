#ifndef PRILL_WORLD_SOURCES_CLUMP_RELAX_H
#define PRILL_WORLD_SOURCES_CLUMP_RELAX_H

#include "world/sources/clump_space.h"

// Grows clumps from `scale` times their size to all of it, and pushes and turns them clear of each other. It keeps in
// `poses`, and leaves in the space, those that come clear.
prill_status grow_clumps(clump_space *space, double scale, pose_array *poses, prill_error *error);

#endif
