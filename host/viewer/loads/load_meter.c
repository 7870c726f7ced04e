#include "viewer/loads/load_meter.h"

#include "world/walls.h"

#include <stdlib.h>

void load_meter_release(load_meter *self) {
    free(self->older.patches.items);
    free(self->newer.patches.items);
    free(self->present.patches.items);
}

static patch_totals totals_of(const model *world, const wall *own, size_t patch) {
    if (wall_is_plain(own)) // it has only the sum of its impulses
        return (patch_totals){{[BY_PRESSURE] = fabs(dot3(own->impulse, own->normal)),
                               [BY_SHEAR] = length3(tangential3(own->impulse, own->normal))}};
    if (own->first_patch + patch >= world->patches.count)
        return (patch_totals){{0}};
    const patch_load *sums = &world->patches.items[own->first_patch + patch];
    return (patch_totals){{[BY_PRESSURE] = sums->normal_impulse.value,
                           [BY_SHEAR] = sums->shear_impulse.value,
                           [BY_WEAR] = sums->wear.value}};
}

static prill_status take_reading(load_reading *reading, prill_world *world, prill_error *error) {
    TRY(world_refresh(world, error));
    const model *contents = world_model(world);
    reading->step = contents->steps;
    reading->patches.count = 0;
    for (const wall *own = contents->walls.items; own < contents->walls.items + contents->walls.count; own++)
        for (size_t patch = 0; patch < wall_patches(own); patch++)
            TRY(ARRAY_PUSH(reading->patches, totals_of(contents, own, patch), error));
    return PRILL_OK;
}

prill_status load_meter_start(load_meter *self, prill_world *world, prill_error *error) {
    const bool has_totals = world_model(world)->patches.count;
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

double load_meter_amount(const load_meter *self, const model *world, size_t patch, enum wall_colouring kind) {
    const load_reading *before = baseline(self);
    const double total = self->present.patches.items[patch].of[kind];
    if (kind == BY_WEAR)
        return total;
    const double duration = (double)(self->present.step - before->step) * world->dt;
    return duration > 0 ? fabs(total - (before->patches.count ? before->patches.items[patch].of[kind] : 0)) / duration
                        : 0;
}
