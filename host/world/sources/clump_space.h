// The room for new clumps. Each member is tried by itself, so long clumps lie as closely as their shapes allow.
#ifndef PRILL_WORLD_SOURCES_CLUMP_SPACE_H
#define PRILL_WORLD_SOURCES_CLUMP_SPACE_H

#include "model/recipes.h"
#include "world/sources/packing_space.h"

// A clump that is being placed, in the model's frame.
typedef struct clump_pose {
    real3 position;
    quaternion turn; // of the template as it was given
    double size;
    size_t drawn; // its place among the spheres that were drawn for the clumps
} clump_pose;

typedef ARRAY(clump_pose) pose_array;

typedef struct clump_space {
    packing_space room;
    const prill_member *members; // the template's
    size_t member_count;
    real3 centre;
    double reach;
    double swell;          // what relaxing adds to each radius, at a size of 1
    size_t first_occupant; // those before it are the world's own spheres
    uint64_t draws;        // so far; it numbers the next
} clump_space;

// Makes ready for `count` clumps of the recipe. Release `room` whether or not this succeeds.
prill_status clump_space_create(clump_space *space, const model *world, sphere_index *index, const recipe *makes,
                                const mesh *surface, size_t count, prill_error *error);

// In a clump whose lengths are `scale` times what they will be.
static inline occupant member_of_pose(const clump_space *space, const clump_pose *grain, size_t number, double scale) {
    const prill_member *member = &space->members[number];
    const double size = scale * grain->size;
    return (occupant){.position = add_scaled3(grain->position,
                                              rotated_by(grain->turn, subtract3(member->centre, space->centre)), size),
                      .radius = size * member->radius};
}

// Whether it would be inside the region, and clear of every wall and every sphere.
bool clump_is_free(const clump_space *space, const clump_pose *grain, double scale);

// Tries random places and turns, of which about `tries` lie in the region, until `draws` reaches `last_draw`.
bool find_pose(clump_space *space, random_key key, int tries, uint64_t last_draw, double scale, clump_pose *grain);

prill_status clump_occupy(clump_space *space, const clump_pose *grain, double scale, prill_error *error);

// Removes all the new clumps.
void clump_space_empty(clump_space *space);

#endif
