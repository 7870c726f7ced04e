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
    double phase, from, until;
    surface_motion sliding;
    real3 force;
    wall_servo servo;
    double temperature;
    bool changes_motion; // or its presence; false if only its temperature is new
} wall_revision;

// walls.c
prill_status check_motion(const model *contents, const prill_wall_motion *wanted, prill_error *error);
prill_status check_presence(double from, double until, prill_error *error);
prill_status check_sliding(const model *contents, surface_motion sliding, prill_error *error);
prill_status check_wall_index(const model *contents, size_t index, prill_error *error);
void move_pivot(wall *own, real3 pivot); // in the model's frame; nothing else moves
void give_motion(const model *contents, wall *own, const prill_wall_motion *wanted);

// The unit vector along `vector`. It is `known` if they are parallel, either way, or if `vector` is zero.
real3 direction_along(real3 vector, real3 known);

// wall_patches.c. The first makes room for those of every wall. The second has their loads summed from now on.
prill_status allot_patches(model *contents, prill_error *error);
prill_status world_sum_patches(prill_world *world, prill_error *error);

// wall_yielding.c. The last gives a new wall, which has its shape and its motion, the mass or the servo that it is to
// have.
prill_status check_servo(const model *contents, prill_shape shape, real3 normal, wall_servo servo,
                         const prill_wall_motion *wanted, prill_error *error);
prill_status check_free_motion(uint32_t free, real3 force, const prill_wall_motion *wanted, prill_error *error);
prill_status check_yielding(const model *contents, const prill_wall_def *def, prill_error *error);
prill_status make_yield(const model *contents, const prill_wall_def *def, wall *added, prill_error *error);

// wall_moving.c. The faces of the domain come first among the walls.
size_t count_faces(const model *contents);

prill_status check_wall_revision(const model *contents, const wall_revision *draft, prill_error *error);

// Gives the revision that changes nothing. Refuses a face of the domain.
prill_status begin_wall_revision(prill_world *world, size_t index, wall_revision *present, prill_error *error);

// The wall goes on from where it is, and a swing keeps its phase. The revision must have been checked. Send the scenery
// next.
prill_status revise_wall(prill_world *world, const wall_revision *wanted, prill_error *error);

#endif
