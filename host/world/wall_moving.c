// Moving a wall between steps. A wall has no orientation of its own besides that of its motion, so any other turn is
// worked into its normal or its triangles.
#include "geometry/box.h"
#include "world/changes.h"
#include "world/copy.h"
#include "world/walls.h"

static prill_status find_movable(prill_world *world, size_t index, wall **found, prill_error *error) {
    const model *contents = &world->model;
    if (index >= contents->walls.count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no wall %zu; the world has %zu", index, contents->walls.count);
    *found = &contents->walls.items[index];
    size_t faces = 0;
    for (int face = 0; face < 6; face++)
        faces += contents->domain.boundary[face / 2][face % 2] == PRILL_BOUNDARY_WALL;
    if (index < faces)
        return FAIL(error, PRILL_BAD_INPUT,
                    "\"%s\" is a face of the domain, which cannot move; add a plane in its place", (*found)->name);
    return world_fault(world, error);
}

// About the wall's point.
static void turn_shape(const prill_world *world, wall *own, real3 turn) {
    if (length3(turn) == 0)
        return;
    if (own->shape != PRILL_SHAPE_MESH) {
        own->normal = unit3(turned3(own->normal, turn));
        return;
    }
    world_await_copies(world);
    mesh_turn(&own->surface, turn);
    own->turns++;
}

prill_status prill_world_set_wall_motion(prill_world *world, size_t index, const prill_wall_motion *wanted,
                                         prill_error *error) {
    model *contents = &world->model;
    wall *own;
    TRY(check_motion(contents, wanted, error));
    TRY(find_movable(world, index, &own, error));
    const bool was_plain = wall_is_plain(own);
    const double now = prill_world_time(world), begins = greatest(now, own->from);
    own->point = wall_placed_at(own, begins).origin;
    turn_shape(world, own, wall_turn_at(own, begins));
    give_motion(contents, own, wanted);
    own->since = now;
    own->moves++;
    if (was_plain != wall_is_plain(own))
        TRY(world_renew_wall_keys(world, (uint32_t)index, error));
    return world_send_scenery(world, error);
}

// The turn is taken back to the time when the motion began, so that a swing keeps its phase.
prill_status prill_world_move_wall(prill_world *world, size_t index, prill_vec3 turn, prill_vec3 shift,
                                   prill_error *error) {
    if (!isfinite(length3(turn)) || !isfinite(length3(shift)))
        return FAIL(error, PRILL_BAD_INPUT, "a wall's turn and shift must be finite");
    if (world->model.dimensions == 2 && (shift.z != 0 || turn.x != 0 || turn.y != 0))
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a wall must shift in the plane, and turn about z");
    wall *own;
    TRY(find_movable(world, index, &own, error));
    const real3 first_turn = turned3(turn, scale3(wall_turn_at(own, greatest(prill_world_time(world), own->from)), -1));
    const real3 arm = subtract3(own->point, own->pivot);
    turn_shape(world, own, first_turn);
    own->point = add3(own->point, add3(shift, subtract3(turned3(arm, first_turn), arm)));
    own->pivot = add3(own->pivot, shift);
    own->moves++;
    own->jumps++;
    return world_send_scenery(world, error);
}
