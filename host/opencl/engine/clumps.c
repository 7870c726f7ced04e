// Clumps on the device: moving them to and fro, and the stages that keep them beside their members.
#include "model/clumps.h"

#include "layout/clump_layout.h"
#include "opencl/engine/image.h"

#include <stdlib.h>

_Static_assert((int)MEMBER_WORDS == (int)FLOATS_IF_GROUPS && (int)CLUMP_NUMBERS == (int)MOVING_NUMBERS,
               "the device's layout has room for the model's");

// One of the numbers that steps change, by its column.
static double *number_of(clump *grain, uint32_t column) {
    real3 *vectors[] = {&grain->position, &grain->velocity, &grain->angular_momentum, &grain->turn.axial};
    return column / 3 < COUNT_OF(vectors) ? component(vectors[column / 3], (int)column % 3) : &grain->turn.dip;
}

static void find_units(const engine *self, double scales[CLUMP_NUMBERS]) {
    const double of_vectors[] = {self->unit.length, unit_of(self, 0, 1, -1), unit_of(self, 1, 2, -1), 1, 1};
    for (uint32_t column = 0; column < CLUMP_NUMBERS; column++)
        scales[column] = of_vectors[column / 3];
}

// A remainder that does not give the number again is from before a change, or from another back end's steps.
static void put_number(cell *leading, cell *remainder, double value, double held) {
    const volatile float rest = (float)(value - held);
    const bool agrees = held != 0 && (double)rest + held == value;
    leading->number = agrees ? rest : (float)value;
    remainder->number = agrees ? (float)held : remainder_of(value);
}

static void put_clump(const engine *self, const model *world, clump grain, const double *scales, cell *home) {
    const size_t slice = self->slice;
    const clump_ease ease = ease_of_clump(world, &grain);
    for (uint32_t column = 0; column < CLUMP_NUMBERS; column++)
        put_number(home + column * slice, home + (CLUMP_NUMBERS + column) * slice,
                   *number_of(&grain, column) / scales[column], grain.remainders[column] / scales[column]);
    put_vector(home + CLUMP_INVERSE_MOMENTS * slice, slice,
               scale3(ease.inverse_moments, self->unit.mass * self->unit.length * self->unit.length), false);
    home[CLUMP_INVERSE_MASS * slice].number = (float)(ease.inverse_mass * self->unit.mass);
    home[CLUMP_RADIUS * slice].number = (float)(clump_as_sphere(world, &grain).radius / self->unit.length);
    home[CLUMP_ID * slice].whole = grain.id;
    home[CLUMP_FIRST_ID * slice].whole = grain.first_id;
    home[CLUMP_MEMBERS * slice].whole = (uint32_t)template_of(world, &grain)->member_count;
}

// A member's velocity follows from its clump's, and has no remainder.
static void put_members(const engine *self, const image *copy, const model *world, uint32_t slot) {
    const clump *grain = &world->clumps.items[slot];
    const selection members = members_of(world, grain);
    for (uint32_t number = 0; number < members.count; number++) {
        cell *home = optional_home_of(copy, selected(members, number), ROW_clump);
        home[MEMBER_CLUMP * copy->slice].whole = slot + 1;
        put_vector(home_of(copy, selected(members, number)) + (VELOCITY + 3) * copy->slice, copy->slice, zero3(),
                   false);
        home[MEMBER_NUMBER * copy->slice].whole = number;
        put_vector(home + MEMBER_OFFSET * copy->slice, copy->slice,
                   divide3(member_offset(world, grain, number), self->unit.length), false);
    }
}

// A block with no members reads the first slot, so there always is one.
void plan_clumps(engine *self, const model *world) {
    self->set.clump_count = (uint32_t)world->clumps.count;
    self->set.clump_room = model_has_clumps(world) ? (uint32_t)round_up(world->clumps.count + 1, self->slice) : 0;
    self->set.clump_copy = 0;
}

size_t bytes_for_clumps(const engine *self) {
    return has_clumps(self) ? 4 * CLUMP_WORDS(self->set) : 0;
}

prill_status upload_clumps(engine *self, const image *copy, const model *world, prill_error *error) {
    if (!has_clumps(self))
        return PRILL_OK;
    double scales[CLUMP_NUMBERS];
    find_units(self, scales);
    cell *cells;
    TRY(ALLOCATE(cells, CLUMP_WORDS(self->set), error));
    for (uint32_t slot = 0; slot < world->clumps.count; slot++) {
        put_clump(self, world, world->clumps.items[slot], scales,
                  cells + HOME_AMONG((size_t)slot, copy->slice, CLUMP_COLUMNS));
        put_members(self, copy, world, slot);
    }
    const prill_status status = buffer_write(&self->device, BUFFER(self, clumps), cells, bytes_for_clumps(self), error);
    free(cells);
    return status;
}

void get_clumps(const engine *self, const cell *cells, model *world) {
    const size_t slice = self->slice;
    double scales[CLUMP_NUMBERS];
    find_units(self, scales);
    for (size_t slot = 0; slot < self->set.clump_count; slot++) {
        const cell *home = cells + CLUMPS_AT(self->set, self->set.clump_copy) + HOME_AMONG(slot, slice, CLUMP_COLUMNS);
        clump *grain = model_find_clump(world, home[CLUMP_ID * slice].whole);
        for (uint32_t column = 0; grain && column < CLUMP_NUMBERS; column++) {
            grain->remainders[column] = home[(CLUMP_NUMBERS + column) * slice].number * scales[column];
            *number_of(grain, column) = home[column * slice].number * scales[column] + grain->remainders[column];
        }
    }
}

prill_status queue_clump_order(engine *self, prill_error *error) {
    if (!has_clumps(self))
        return PRILL_OK;
    self->set.clump_copy ^= 1;
    settings_changed(self);
    QUEUE(order_clumps, 0);
    return launch_stage(self, STAGE_enrol_members, 0, error);
}

prill_status queue_clump_step(engine *self, uint32_t step, prill_error *error) {
    return has_clumps(self) ? launch_over(self, STAGE_move_clumps, step, self->set.clump_count, error) : PRILL_OK;
}
