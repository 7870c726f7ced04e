#include "viewer/loads/load_meter.h"

#include "world/walls.h"

#include <stdlib.h>

void load_meter_release(load_meter *self) {
    free(self->older.patches.items);
    free(self->newer.patches.items);
    free(self->present.patches.items);
}

static prill_status take_reading(load_reading *reading, prill_world *world, prill_error *error) {
    TRY(world_refresh(world, error));
    const model *contents = world_model(world);
    reading->step = contents->steps;
    reading->patches.count = 0;
    for (const wall *own = contents->walls.items; own < contents->walls.items + contents->walls.count; own++)
        for (size_t patch = 0; patch < wall_patches(own); patch++)
            TRY(ARRAY_PUSH(reading->patches, patch_total_of(contents, own, patch), error));
    return PRILL_OK;
}

prill_status load_meter_start(load_meter *self, prill_world *world, prill_error *error) {
    const bool has_totals = world_model(world)->sums_patches;
    self->is_on = true;
    self->older.step = self->newer.step = self->older.patches.count = self->newer.patches.count = 0;
    world_sum_wall_impulses(world);
    TRY(world_sum_patches(world, error));
    if (has_totals)
        return PRILL_OK;
    TRY(take_reading(&self->older, world, error));
    return take_reading(&self->newer, world, error);
}

static uint64_t next_due(const load_meter *self) {
    return (self->newer.step / self->interval + 1) * self->interval;
}

prill_status load_meter_prepare(load_meter *self, prill_world *world, uint64_t *steps, prill_error *error) {
    const uint64_t now = world_steps(world);
    if (now >= next_due(self)) {
        const load_reading spare = self->older;
        self->older = self->newer;
        self->newer = spare;
        TRY(take_reading(&self->newer, world, error));
    }
    *steps = *steps < next_due(self) - now ? *steps : next_due(self) - now;
    return PRILL_OK;
}

static const load_reading *baseline(const load_meter *self) {
    return self->present.step - self->newer.step >= self->interval ? &self->newer : &self->older;
}

prill_status load_meter_read(load_meter *self, prill_world *world, uint64_t *since, prill_error *error) {
    TRY(take_reading(&self->present, world, error));
    *since = baseline(self)->step;
    return PRILL_OK;
}

double load_meter_amount(const load_meter *self, const model *world, const wall *own, size_t patch,
                         enum wall_colouring kind) {
    if (kind == BY_WEAR)
        return patch_wear(world, own, patch);
    const load_reading *past = baseline(self);
    const size_t place = own->first_patch + patch;
    const patch_total now = self->present.patches.items[place];
    const patch_total before = past->patches.count ? past->patches.items[place] : (patch_total){0};
    const double duration = (double)(self->present.step - past->step) * world->dt;
    return duration > 0 ? (kind == BY_SHEAR ? shear_gain : normal_gain)(own, now, before) / duration : 0;
}
