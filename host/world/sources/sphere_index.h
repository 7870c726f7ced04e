// An octree over a model's spheres, so that each of many fills or emitters looks only at the spheres near it.
#ifndef PRILL_WORLD_SOURCES_SPHERE_INDEX_H
#define PRILL_WORLD_SOURCES_SPHERE_INDEX_H

#include "model/model.h"

typedef struct octant {
    box3 bounds;       // of its spheres' surfaces, if it has any
    uint32_t count;    // of the spheres within it
    uint32_t children; // the first of eight, or zero in a leaf
    uint32_t latest;   // of a leaf's spheres
} octant;

// Starts zeroed. Spheres may be appended to the model between searches; after any other change, release the index.
typedef struct sphere_index {
    ARRAY(octant) octants;   // the root first
    ARRAY(uint32_t) earlier; // for each sphere in the tree, the one before it in its leaf
    box3 cube;               // that the root divides
    size_t searches;
    ARRAY(uint32_t) found; // places in the model, in order
} sphere_index;

// Sets `found` to the spheres whose bounds meet the box or one of its periodic images.
prill_status index_search(sphere_index *index, const model *contents, box3 within, prill_error *error);

// Leaves it as it started.
void index_release(sphere_index *index);

#endif
