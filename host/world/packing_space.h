// The room that is left in a box, among a world's walls and spheres and the spheres placed so far.
#ifndef PRILL_WORLD_PACKING_SPACE_H
#define PRILL_WORLD_PACKING_SPACE_H

#include "model/model.h"

// Placed spheres keep this much more than their summed radii apart, so that rounding to float makes no overlap.
#define PACKING_CLEARANCE (1 + 1e-5)

// A sphere may be this share of its radius and still count as fitting, so that a box exactly as wide holds it.
#define PACKING_SNUGNESS (1 - 1e-9)

// In two dimensions `min` and `size` are zero along z.
typedef struct fill_box {
    double min[3], size[3];
    bool wraps[3]; // it spans a periodic axis, so it has no faces across it
} fill_box;

typedef struct occupant {
    real3 position;
    double radius;
    uint32_t next; // in the same bucket; one more than its index, or zero
} occupant;

enum { SPACE_LEVELS = 64 };

// Hashed cells, with a level per doubling of radius, so that one boulder does not coarsen the cells of the rest.
typedef struct packing_space {
    const model *world;
    fill_box box;
    periods periodic;
    double base_radius;               // of the spheres to be placed, the greatest
    double level_radii[SPACE_LEVELS]; // the greatest at each level, or zero
    int levels;                       // past the last one in use
    ARRAY(occupant) occupants;
    uint32_t *buckets;
    size_t bucket_mask;
} packing_space;

// Makes ready for `count` spheres of at most `radius`. Release the space whether or not this succeeds.
prill_status space_create(packing_space *space, const model *world, const fill_box *box, double radius, size_t count,
                          prill_error *error);
void space_release(packing_space *space);

// Whether a sphere would be clear of every wall and every sphere.
bool space_is_free(const packing_space *space, real3 position, double radius);

prill_status space_occupy(packing_space *space, real3 position, double radius, prill_error *error);

// Needed after occupants have been moved, or removed from the end.
void space_rehash(packing_space *space);

// How an occupant overlaps the walls and the others.
typedef struct crowding {
    real3 push; // the sum of the depths, each along the way out
    double deepest;
} crowding;

crowding space_crowding(const packing_space *space, const occupant *own);

// From `second` to `first`, between their nearest images.
real3 space_separation(const packing_space *space, real3 first, real3 second);

#endif
