// Moving a wall between steps. A wall has no orientation of its own besides that of its motion, so any other turn is
// worked into its normal or its triangles.
#include "geometry/box.h"
#include "world/changes.h"
#include "world/copy.h"
#include "world/heat.h"
#include "world/running/heating.h"
#include "world/walls.h"

size_t count_faces(const model *contents) {
    size_t faces = 0;
    for (int face = 0; face < 6; face++)
        faces += contents->domain.boundary[face / 2][face % 2] == PRILL_BOUNDARY_WALL;
    return faces;
}

static prill_status find_movable(prill_world *world, size_t index, wall **found, prill_error *error) {
    const model *contents = &world->model;
    TRY(check_wall_index(contents, index, error));
    *found = &contents->walls.items[index];
    if (index < count_faces(contents))
        return FAIL(error, PRILL_BAD_INPUT,
                    "\"%s\" is a face of the domain, which cannot move; add a plane in its place", (*found)->name);
    return world_fault(world, error);
}

static prill_status find_driven(prill_world *world, size_t index, wall **found, prill_error *error) {
    TRY(find_movable(world, index, found, error));
    if (wall_yields(*found))
        return FAIL(error, PRILL_BAD_INPUT,
                    "\"%s\" has mass or is a servo, so only an update can change its force or its velocity",
                    (*found)->name);
    return PRILL_OK;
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

// Works the motion so far into the wall's place and shape, so that another can begin now.
static void settle(const prill_world *world, wall *own) {
    const double now = prill_world_time(world), begins = greatest(now, own->from);
    own->point = wall_placed_at(own, begins).origin;
    own->pivot = add3(own->pivot, wall_shift_at(own, begins));
    turn_shape(world, own, wall_turn_at(own, begins));
    own->yielded = (yield_state){0};
    own->since = now;
    own->from = greatest(own->from, 0);
}

prill_status prill_world_set_wall_motion(prill_world *world, size_t index, const prill_wall_motion *wanted,
                                         prill_error *error) {
    model *contents = &world->model;
    wall *own;
    TRY(check_motion(contents, wanted, error));
    TRY(find_driven(world, index, &own, error));
    const bool was_plain = wall_is_plain(own);
    TRY(begin_wall_change(world, own, error));
    settle(world, own);
    give_motion(contents, own, wanted);
    end_wall_change(world, own);
    own->moves++;
    if (was_plain != wall_is_plain(own))
        TRY(world_renew_wall_keys(world, (uint32_t)index, error));
    return world_send_scenery(world, error);
}

prill_status begin_wall_revision(prill_world *world, size_t index, wall_revision *present, prill_error *error) {
    wall *own;
    TRY(find_movable(world, index, &own, error));
    const yield_motion free = own->body.mass > 0 ? own->yielded.now : (yield_motion){0};
    *present = (wall_revision){
        .index = index,
        .motion = {.velocity = add3(own->velocity, free.velocity),
                   .spin = add3(own->spin, free.spin),
                   .amplitude = own->amplitude,
                   .hertz = own->hertz},
        .spin_axis = direction_along(own->spin, length3(own->spin_axis) > 0 ? own->spin_axis : make3(0, 0, 1)),
        .swing_direction = direction_along(own->amplitude, own->swing_direction),
        .from = greatest(own->from, 0),
        .until = own->until,
        .phase = own->phase,
        .sliding = own->sliding,
        .force = own->body.force,
        .servo = own->servo,
        .temperature = own->temperature};
    if (length3(present->sliding.axis) == 0)
        present->sliding.axis = make3(0, 0, 1);
    return PRILL_OK;
}

static prill_status check_revised_drive(const model *contents, const wall_revision *draft, prill_error *error) {
    const wall *own = &contents->walls.items[draft->index];
    if (own->body.mass > 0 && (draft->servo.max_speed > 0 || draft->has_new_pivot))
        return FAIL(error, PRILL_BAD_INPUT, "a wall with mass cannot become a servo, or take a new pivot");
    if (own->body.mass > 0)
        return check_free_motion(own->body.free, draft->force, &draft->motion, error);
    if (length3(draft->force) != 0)
        return FAIL(error, PRILL_BAD_INPUT, "force is for a wall with mass; a servo's is servo.force");
    if (draft->servo.max_speed == 0)
        return PRILL_OK;
    const real3 normal = turned3(own->normal, wall_turn_at(own, model_time(contents)));
    return check_servo(contents, own->shape, normal, draft->servo, &draft->motion, error);
}

prill_status check_wall_revision(const model *contents, const wall_revision *draft, prill_error *error) {
    TRY(check_motion(contents, &draft->motion, error));
    TRY(check_sliding(contents, draft->sliding, error));
    TRY(check_presence(draft->from, draft->until, error));
    return check_revised_drive(contents, draft, error);
}

static bool is_swing(real3 amplitude, double hertz) {
    return length3(amplitude) * hertz > 0;
}

static void take_rates(wall *own, const prill_wall_motion *wanted) {
    own->velocity = wanted->velocity;
    own->spin = wanted->spin;
    own->amplitude = wanted->amplitude;
    own->hertz = wanted->hertz;
}

static void shift_wall(wall *own, real3 shift) {
    own->point = add3(own->point, shift);
    own->pivot = add3(own->pivot, shift);
}

// Has a motion that begins now begin so much earlier, from where it would then have been. That may be before time 0.
static void backdate(const prill_world *world, wall *own, double age) {
    const double now = own->since;
    own->since = now - age;
    own->from = least(own->from, own->since);
    const real3 back = scale3(wall_turn_at(own, now), -1);
    own->point = add3(own->pivot, turned3(subtract3(own->point, own->pivot), back));
    turn_shape(world, own, back);
    shift_wall(own, scale3(wall_shift_at(own, now), -1));
}

static void restart_motion(const prill_world *world, wall *own, const wall_revision *wanted) {
    const double now = prill_world_time(world);
    const bool swings_on = now > own->from && now >= wanted->from && is_swing(own->amplitude, own->hertz) &&
                           is_swing(wanted->motion.amplitude, wanted->motion.hertz);
    const double swings = own->hertz * (now - wall_start(own));
    settle(world, own);
    take_rates(own, &wanted->motion);
    own->servo = wanted->servo;
    own->phase = wanted->phase;
    own->from = wanted->from;
    if (wanted->has_new_pivot)
        move_pivot(own, subtract3(wanted->motion.pivot, world->model.origin));
    if (swings_on)
        backdate(world, own, (swings - floor(swings)) / own->hertz);
}

// Whether the wall's turn and the phase of its swing go on as they were. Its motion then need not begin again, which
// would rewrite a turning mesh and send it to the device.
static bool keeps_its_clock(const wall *own, const wall_revision *wanted, double now) {
    const bool swings = is_swing(wanted->motion.amplitude, wanted->motion.hertz);
    if (now <= own->from || wanted->from != greatest(own->from, 0) || wanted->has_new_pivot ||
        wanted->phase != own->phase || wanted->servo.max_speed > 0 ||
        compare_points(&own->spin, &wanted->motion.spin) != 0)
        return false;
    return swings ? is_swing(own->amplitude, own->hertz) && own->hertz == wanted->motion.hertz : length3(own->spin) > 0;
}

// A velocity or a spin that is set takes the place of the one that the wall has come to.
static void revise_yielding(wall *own, const wall_revision *wanted) {
    yield_state *state = &own->yielded;
    if (own->body.mass > 0 && compare_points(&state->now.velocity, &wanted->motion.velocity) != 0) {
        state->now.velocity = wanted->motion.velocity;
        state->remainder.velocity = zero3();
        own->jumps++;
    }
    if (own->body.mass > 0 && compare_points(&state->now.spin, &wanted->motion.spin) != 0) {
        state->now.spin = wanted->motion.spin;
        state->remainder.spin = zero3();
        own->jumps++;
    }
    if (compare_points(&own->servo.direction, &wanted->servo.direction) != 0)
        state->now.velocity = state->remainder.velocity = zero3();
    own->body.force = wanted->force;
    own->servo = wanted->servo;
    own->from = wanted->from;
}

prill_status revise_wall(prill_world *world, const wall_revision *wanted, prill_error *error) {
    wall *own = &world->model.walls.items[wanted->index];
    own->temperature = wanted->temperature;
    if (!wanted->changes_motion)
        return PRILL_OK;
    TRY(begin_wall_change(world, own, error));
    const bool was_plain = wall_is_plain(own);
    const double now = prill_world_time(world);
    own->jumps += wanted->from != greatest(own->from, 0) || wanted->until != own->until; // it may be near spheres anew
    own->jumps += wall_is_servo(own) != (wanted->servo.max_speed > 0);
    own->sliding = wanted->sliding;
    if (own->body.mass > 0 || (wall_is_servo(own) && wanted->servo.max_speed > 0)) {
        revise_yielding(own, wanted);
    } else if (keeps_its_clock(own, wanted, now)) {
        const real3 shift = wall_shift_at(own, now);
        take_rates(own, &wanted->motion);
        shift_wall(own, subtract3(shift, wall_shift_at(own, now)));
    } else {
        restart_motion(world, own, wanted);
    }
    own->until = wanted->until;
    own->spin_axis = wanted->spin_axis;
    own->swing_direction = wanted->swing_direction;
    own->moves++;
    end_wall_change(world, own);
    return was_plain == wall_is_plain(own) ? PRILL_OK : world_renew_wall_keys(world, (uint32_t)wanted->index, error);
}

// The turn is taken back to the time when the motion began, so that a swing keeps its phase.
prill_status prill_world_move_wall(prill_world *world, size_t index, prill_vec3 turn, prill_vec3 shift,
                                   prill_error *error) {
    if (!isfinite(length3(turn)) || !isfinite(length3(shift)))
        return FAIL(error, PRILL_BAD_INPUT, "a wall's turn and shift must be finite");
    if (world->model.dimensions == 2 && (shift.z != 0 || turn.x != 0 || turn.y != 0))
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a wall must shift in the plane, and turn about z");
    wall *own;
    TRY(find_driven(world, index, &own, error));
    TRY(disturb_if_frozen(world, error));
    const real3 first_turn = turned3(turn, scale3(wall_turn_at(own, greatest(prill_world_time(world), own->from)), -1));
    const real3 arm = subtract3(own->point, own->pivot);
    turn_shape(world, own, first_turn);
    own->point = add3(own->point, add3(shift, subtract3(turned3(arm, first_turn), arm)));
    own->pivot = add3(own->pivot, shift);
    own->moves++;
    own->jumps++;
    return world_send_scenery(world, error);
}
