// What adding a wall and moving one share.
#ifndef PRILL_WORLD_WALLS_H
#define PRILL_WORLD_WALLS_H

#include "world/world.h"

// A wall's motion and presence, as they are to be.
typedef struct wall_revision {
    size_t index;
    prill_wall_motion motion; // the pivot counts only if it is new, and is then where it is to be now
    bool has_new_pivot;
    real3 spin_axis, swing_direction;
    double from, until;
} wall_revision;

// walls.c
prill_status check_motion(const model *contents, const prill_wall_motion *wanted, prill_error *error);
prill_status check_presence(double from, double until, prill_error *error);
void give_motion(const model *contents, wall *own, const prill_wall_motion *wanted);

// Has the loads on every patch summed from now on. It changes no result.
prill_status world_sum_patches(prill_world *world, prill_error *error);

// The unit vector along `vector`. It is `known` if they are parallel, either way, or if `vector` is zero.
real3 direction_along(real3 vector, real3 known);

// wall_moving.c. The faces of the domain come first among the walls.
size_t count_faces(const model *contents);

// Gives the revision that changes nothing. Refuses a face of the domain.
prill_status begin_wall_revision(prill_world *world, size_t index, wall_revision *present, prill_error *error);

// The wall goes on from where it is, and a swing keeps its phase. The revision must have been checked. Send the scenery
// next.
prill_status revise_wall(prill_world *world, const wall_revision *wanted, prill_error *error);

#endif
