// Where the shapes are in each step of a batch, and which spheres they may come near.
#include "model/walls/touches.h"
#include "opencl/engine/engine.h"

enum { LEAST_LIFE = 16, LONGEST_LIFE = 1 << 20, MOST_POSES = 1 << 14 };

// A device's frame for a plane or a tube has z along its normal or axis, so that one precise change of frame serves all
// shapes.
static void put_axes(const wall *own, pose frame, wall_pose *made) {
    if (own->shape != PRILL_SHAPE_MESH) {
        const real3 x = out_of_wall(frame, wall_tube(own).across), z = out_of_wall(frame, own->normal);
        frame = (pose){.x = x, .y = cross3(z, x), .z = z};
    }
    put_floats(frame.x, made->x);
    put_floats(frame.y, made->y);
    put_floats(frame.z, made->z);
    put_floats(remainders_of(frame.x), made->x_remainder);
    put_floats(remainders_of(frame.y), made->y_remainder);
    put_floats(remainders_of(frame.z), made->z_remainder);
    made->is_turned = own->shape != PRILL_SHAPE_MESH || wall_turns(own);
}

static void put_window(const engine *self, tiling tiles, wall_pose *made) {
    put_floats(divide3(tiles.middle, self->unit.length), made->window_middle);
    put_floats(divide3(tiles.half_size, self->unit.length), made->window_half_size);
    for (int axis = 0; axis < 3; axis++)
        made->window_cut_size[axis] = (float)least(along(tiles.cut_size, axis) / self->unit.length, NEVER);
}

static wall_pose pose_in_step(const engine *self, const wall *own, int64_t steps_ahead, double share) {
    const model *world = self->walls.world;
    const placement at = wall_placed_in_step(own, parts_before(world, self->part) + (uint64_t)steps_ahead,
                                             part_length(world, self->part), share);
    const real3 origin = divide3(at.origin, self->unit.length);
    wall_pose made = {.is_there = at.is_there};
    put_floats(origin, made.origin);
    put_floats(remainders_of(origin), made.remainder);
    put_axes(own, at.frame, &made);
    put_window(self, wall_repeated(world, own, at).tiles, &made);
    put_floats(divide3(at.frame.lever, self->unit.length), made.lever);
    put_floats(scale3(at.frame.velocity, self->unit.time / self->unit.length), made.velocity);
    put_floats(scale3(at.frame.spin, self->unit.time), made.spin);
    put_floats(divide3(at.frame.acceleration, self->unit.length / (self->unit.time * self->unit.time)),
               made.acceleration);
    made.slides = at.frame.slides;
    put_floats(scale3(at.frame.surface_velocity, self->unit.time / self->unit.length), made.surface_velocity);
    put_floats(scale3(at.frame.surface_spin, self->unit.time), made.surface_spin);
    return made;
}

// The device moves a wall that yields, from where that was placed.
static wall_pose pose_for_batch(const engine *self, wall own, uint32_t step) {
    own.yielded = (yield_state){0};
    return pose_in_step(self, &own, step, self->set.is_soft ? 0.5 : 0);
}

static prill_status write_poses(engine *self, prill_error *error) {
    const size_t bytes = self->walls.poses.count * sizeof(wall_pose);
    if (bytes > BUFFER(self, poses)->bytes) {
        TRY(buffer_reserve(&self->device, BUFFER(self, poses), 2 * bytes, error));
        settings_changed(self);
    }
    return buffer_write(&self->device, BUFFER(self, poses), self->walls.poses.items, bytes, error);
}

// Marks last until the fastest shape has gone a few skins, or about the least radius. Their span allows for the steps
// at either end.
prill_status mark_near_walls(engine *self, prill_error *error) {
    if (!self->set.shape_count)
        return PRILL_OK;
    const model *world = self->walls.world;
    const double room = greatest(3 * self->set.skin, 0.5 * world->radii.least / self->unit.length);
    const double life = floor(clamped(ratio(room, self->walls.greatest_speed), LEAST_LIFE, LONGEST_LIFE));
    const double now = (double)world->steps * world->dt, span = (life + 2) * world->dt;
    self->walls.marks_end = world->steps + (uint64_t)life;
    self->walls.poses.count = 0;
    for (size_t w = 0; w < world->walls.count; w++) {
        const wall *own = &world->walls.items[w];
        if (wall_is_plain(own))
            continue;
        wall_pose made = pose_in_step(self, own, 0, 0);
        made.is_there = own->from < now + span && own->until > now - world->dt;
        made.drift = (float)(wall_drift_speed(own) * span / self->unit.length);
        made.span = (float)(span / self->unit.time);
        sent_wall *sent = &self->walls.sent.items[w];
        if (wall_yields(own)) {
            give_room(self, own, sent, room * self->unit.length);
            made.drift = (float)(sent->drift_room / self->unit.length);
            made.sway = (float)sent->turn_room;
            made.span = 0;
        }
        TRY(ARRAY_PUSH(self->walls.poses, made, error));
        sent->drift_left = wall_drift_speed(own) * span;
        sent->turn_left = length3(own->spin) * span;
        sent->since = now;
        sent->marked_spin = own->spin;
    }
    TRY(write_poses(self, error));
    return launch_stage(self, STAGE_mark_near_walls, 0, error);
}

static bool keeps_its_axis(const sent_wall *was, const wall *now, double time, double least_radius) {
    const real3 pivot = add3(was->as_sent.pivot, wall_shift_at(&was->as_sent, time));
    return length3(subtract3(add3(now->pivot, wall_shift_at(now, time)), pivot)) < 1e-6 * least_radius &&
           length3(cross3(now->spin, was->marked_spin)) <= 1e-9 * length3(now->spin) * length3(was->marked_spin);
}

// A controller may change a wall's speed in every step, and must not pay for a rebuild of the lists each time.
void spend_marks(engine *self, sent_wall *was, const wall *now) {
    const model *world = self->walls.world;
    const double time = (double)world->steps * world->dt, speed = wall_drift_speed(now), spin = length3(now->spin);
    was->drift_left -= wall_drift_speed(&was->as_sent) * (time - was->since);
    was->turn_left -= length3(was->as_sent.spin) * (time - was->since);
    was->since = time;
    if (!keeps_its_axis(was, now, time, world->radii.least)) // the next change will compare with the new pivot
        was->turn_left = 0;
    const double span =
        least(speed > 0 ? was->drift_left / speed : INFINITY, spin > 0 ? was->turn_left / spin : INFINITY);
    const bool hold = now->jumps == was->as_sent.jumps && wall_is_plain(now) == wall_is_plain(&was->as_sent) &&
                      now->servo.max_speed <= was->as_sent.servo.max_speed;
    const double life = hold ? greatest(floor(span / world->dt) - 2, 0) : 0;
    self->walls.marks_end = (uint64_t)least((double)self->walls.marks_end, (double)world->steps + life);
    self->lists_are_stale |= life == 0;
}

void retire_marks(engine *self) {
    self->lists_are_stale |= self->set.shape_count && self->walls.world->steps >= self->walls.marks_end;
}

// The force solver meets the walls in the middle of a step, and the impulse solver follows them from its start.
prill_status upload_poses(engine *self, uint32_t *steps, prill_error *error) {
    if (!self->set.shape_count)
        return PRILL_OK;
    const model *world = self->walls.world;
    *steps = (uint32_t)least(*steps, least((double)(self->walls.marks_end - world->steps),
                                           floor((double)MOST_POSES / self->set.shape_count)));
    const uint32_t posed = *steps + (self->set.yielding_count > 0); // a soft step's end poses them for the next
    TRY(ARRAY_RESERVE(self->walls.poses, (size_t)posed * self->set.shape_count, error));
    TRY(upload_yielding(self, error));
    self->walls.poses.count = 0;
    for (uint32_t s = 0; s < posed; s++)
        for (size_t w = 0; w < world->walls.count; w++)
            if (!wall_is_plain(&world->walls.items[w]))
                self->walls.poses.items[self->walls.poses.count++] = pose_for_batch(self, world->walls.items[w], s);
    return write_poses(self, error);
}

prill_status upload_present_poses(engine *self, prill_error *error) {
    const model *world = self->walls.world;
    const int has_stepped = world->steps > 0;
    self->walls.poses.count = 0;
    for (const wall *own = world->walls.items; own < world->walls.items + world->walls.count; own++)
        if (!wall_is_plain(own))
            TRY(ARRAY_PUSH(self->walls.poses, pose_in_step(self, own, -has_stepped, has_stepped), error));
    return write_poses(self, error);
}
