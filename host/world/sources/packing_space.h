// The room that is left in a region, among a world's walls and spheres and the spheres placed so far.
#ifndef PRILL_WORLD_SOURCES_PACKING_SPACE_H
#define PRILL_WORLD_SOURCES_PACKING_SPACE_H

#include "base/random.h"
#include "world/sources/region.h"
#include "world/sources/sphere_index.h"

// Placed spheres keep this much more than their summed radii apart, so that rounding to float makes no overlap.
#define PACKING_CLEARANCE (1 + 1e-5)

// A sphere may be this share of its radius and still count as fitting, so that a box exactly as wide holds it.
#define PACKING_SNUGNESS (1 - 1e-9)

// Overlapping spheres are pushed as if they were this much larger, so that they come clear of each other in a finite
// time.
#define RELAXING_SWELL 1.015

// In two dimensions `min` and `size` are zero along z.
typedef struct fill_box {
    double min[3], size[3];
    bool wraps[3]; // it spans a periodic axis, so it has no faces across it
} fill_box;

// The part of the region's bounds that is inside the domain, in the model's frame.
fill_box usable_box(const model *world, const fill_region *where);

static inline double box_measure(const fill_box *box, uint32_t dimensions) {
    return box->size[0] * box->size[1] * (dimensions == 2 ? 1 : box->size[2]);
}

typedef struct occupant {
    real3 position;
    double radius;
    uint32_t next;  // in the same bucket; one more than its index, or zero
    uint32_t grain; // members of one new clump share it, and may overlap; zero for any other sphere
} occupant;

enum { SPACE_LEVELS = 64 };

// Hashed cells, with a level per doubling of radius, so that one boulder does not coarsen the cells of the rest.
typedef struct packing_space {
    const model *world;
    const fill_region *where;
    const mesh *surface; // of a region that is a mesh
    fill_box box;
    placement *walls; // where they are now
    periods periodic;
    double max_radius;                // of the spheres to be placed
    double base_radius;               // the greatest of the lowest level
    double level_radii[SPACE_LEVELS]; // the greatest at each level, or zero
    int levels;                       // past the last one in use
    ARRAY(occupant) occupants;
    uint32_t *buckets;
    size_t bucket_mask;
} packing_space;

// Makes ready for `count` spheres of these radii. Release the space whether or not this succeeds.
prill_status space_create(packing_space *space, const model *world, sphere_index *index, const fill_region *where,
                          range radii, const mesh *surface, size_t count, prill_error *error);
void space_release(packing_space *space);

// False if the box is too thin for the sphere.
bool space_may_hold(const packing_space *space, double radius);

// How many places to draw in the box, so that about `tries` lie in the region.
double space_draws_for(const packing_space *space, int tries);

// Tries random places, of which about `tries` lie in the region. `allowance` is how many may yet be drawn, by this call
// and later ones, and also numbers the draws.
bool space_find_place(const packing_space *space, random_key key, double radius, int tries, uint64_t *allowance,
                      real3 *place);

// Whether a sphere in the box would be inside the region, and clear of every wall and every sphere.
bool space_is_free(const packing_space *space, real3 position, double radius);

prill_status space_occupy(packing_space *space, real3 position, double radius, prill_error *error);

// The same for a member of a new clump.
prill_status space_occupy_as(packing_space *space, occupant own, prill_error *error);

// Removes all but the first `count` occupants.
void space_vacate(packing_space *space, size_t count);

// Needed after occupants have been moved.
void space_rehash(packing_space *space);

// How an occupant overlaps the walls and the others.
typedef struct crowding {
    real3 push; // the sum of the depths, each along the way out
    double deepest;
} crowding;

crowding space_crowding(const packing_space *space, const occupant *own);

#endif
