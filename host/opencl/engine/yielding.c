// Walls with mass, and servos: from the model to the device before a batch, and back after it.
#include "model/walls/machines.h"
#include "opencl/engine/engine.h"

enum { STEPS_OF_ROOM = 16 }; // at a wall's present speed

static void put_reals(float *to, const void *from, size_t count) {
    for (size_t k = 0; k < count; k++)
        to[k] = (float)((const double *)from)[k];
}

static symmetric3 scaled_tensor(symmetric3 tensor, double factor) {
    return (symmetric3){scale3(tensor.diagonal, factor), scale3(tensor.mixed, factor)};
}

static wall_drive drive_in_units(const engine *self, wall_drive drive) {
    drive.inverse_mass = scaled_tensor(drive.inverse_mass, self->unit.mass);
    drive.inertia = scaled_tensor(drive.inertia, unit_of(self, -1, -2, 0));
    drive.force = scale3(drive.force, unit_of(self, -1, -1, 2));
    drive.weight = scale3(drive.weight, unit_of(self, -1, -1, 2));
    drive.centre = divide3(drive.centre, self->unit.length);
    drive.max_speed *= unit_of(self, 0, -1, 1);
    drive.mass /= self->unit.mass;
    drive.extent /= self->unit.length;
    return drive;
}

// A power of 1 gives the user's units, and -1 the device's.
static yield_motion motion_in_units(const engine *self, yield_motion given, int power) {
    given.shift = scale3(given.shift, unit_of(self, 0, power, 0));
    given.velocity = scale3(given.velocity, unit_of(self, 0, power, -power));
    given.spin = scale3(given.spin, unit_of(self, 0, 0, -power));
    return given;
}

static yield_state state_in_units(const engine *self, yield_state given, int power) {
    return (yield_state){motion_in_units(self, given.now, power),
                         motion_in_units(self, given.remainder, power),
                         {scale3(given.carried.linear, unit_of(self, power, power, -2 * power)),
                          scale3(given.carried.angular, unit_of(self, power, 2 * power, -2 * power))}};
}

// A state that has not come from a device has more digits than a float.
static void put_state(float *to, yield_state state) {
    const double *now = (const double *)&state.now;
    double *remainder = (double *)&state.remainder;
    for (size_t k = 0; k < REALS_OF(yield_motion); k++)
        remainder[k] += remainder_of(now[k]);
    put_reals(to, &state, REALS_OF(yield_state));
}

// The turn's room moves the wall's far end by as much as the shift's.
void give_room(engine *self, const wall *own, sent_wall *sent, double room) {
    const double span = STEPS_OF_ROOM * self->walls.world->dt;
    sent->marked = own->yielded.now;
    sent->drift_room = greatest(room, greatest(length3(sent->marked.velocity), own->servo.max_speed) * span);
    sent->turn_room = wall_turns(own) ? greatest(room / wall_extent(own), length3(sent->marked.spin) * span) : 0;
}

static void put_yielding(const engine *self, const wall *own, const sent_wall *sent, yielding_wall *made) {
    const wall_drive drive = drive_in_units(self, wall_drive_of(self->walls.world, own));
    const yield_motion marked = motion_in_units(self, sent->marked, -1);
    put_reals(made->drive, &drive, REALS_OF(wall_drive));
    put_state(made->state, state_in_units(self, own->yielded, -1));
    put_floats(marked.shift, made->marked_shift);
    put_reals(made->marked_turn, &marked.turn, REALS_OF(quaternion));
    made->drift = (float)(sent->drift_room / self->unit.length);
    made->sway = (float)sent->turn_room;
    made->is_servo = wall_is_servo(own);
}

prill_status upload_yielding(engine *self, prill_error *error) {
    const model *world = self->walls.world;
    const size_t count = self->set.yielding_count + 1;
    if (count == 1)
        return PRILL_OK;
    TRY(ARRAY_RESERVE(self->walls.yielding, count, error));
    yielding_wall *entries = self->walls.yielding.items;
    entries[0] = (yielding_wall){0};
    for (uint32_t w = 0, shape = 0; w < world->walls.count; shape += !wall_is_plain(&world->walls.items[w++])) {
        const sent_wall *sent = &self->walls.sent.items[w];
        if (!wall_yields(&world->walls.items[w]))
            continue;
        entries[sent->shape.yielding] = (yielding_wall){.shape = shape};
        put_yielding(self, &world->walls.items[w], sent, &entries[sent->shape.yielding]);
    }
    return buffer_write(&self->device, BUFFER(self, yielding), entries, count * sizeof *entries, error);
}

prill_status download_yielding(engine *self, model *world, prill_error *error) {
    if (!self->set.yielding_count || !self->last.steps_done)
        return PRILL_OK;
    yielding_wall *entries = self->walls.yielding.items;
    TRY(buffer_read(&self->device, BUFFER(self, yielding), entries, (self->set.yielding_count + 1) * sizeof *entries,
                    error));
    for (size_t w = 0; w < world->walls.count; w++) {
        wall *own = &world->walls.items[w];
        if (!wall_yields(own))
            continue;
        yield_state state;
        for (size_t k = 0; k < REALS_OF(yield_state); k++)
            ((double *)&state)[k] = entries[self->walls.sent.items[w].shape.yielding].state[k];
        own->yielded = state_in_units(self, state, 1);
        TRY(check_wall_in_range(world, own, error));
    }
    return PRILL_OK;
}
