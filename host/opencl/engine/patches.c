// The loads and the wear on the walls' patches, from the device's sums in fixed point.
#include "opencl/engine/ranks/ranks.h"

#include <string.h>

// A power of two, so that adding the device's sums to the model's loses nothing, however often that is done.
double unit_of_wear(const wall *own) {
    return wall_wears(own) ? ldexp(1, ilogb(greatest(own->archard, own->finnie))) : 1;
}

static size_t patch_bytes(const engine *self) {
    return 4 * self->walls.patch_count * PATCH_WORDS;
}

prill_status clear_patches(engine *self, const model *world, prill_error *error) {
    buffer *sums = BUFFER(self, patches);
    self->walls.patch_count = world->patches.count;
    if (!self->walls.patch_count)
        return PRILL_OK;
    TRY(buffer_reserve(&self->device, sums, patch_bytes(self), error));
    settings_changed(self);
    TRY(buffer_map(&self->device, sums, CL_MAP_WRITE, true, NULL, error));
    memset(sums->mapped, 0, patch_bytes(self));
    return buffer_unmap(&self->device, sums, error);
}

static void add_sum(long_sum *total, const uint32_t *patch, enum patch_sum which, double unit) {
    const uint32_t *words = patch + which * PATCH_SUM_WORDS;
    for (int k = PATCH_SUM_WORDS - 1; k >= 0; k--) {
        const double digits = k == PATCH_SUM_WORDS - 1 ? (double)(int32_t)words[k] : (double)words[k];
        if (digits != 0)
            *total = long_plus(*total, ldexp(digits, 32 * k - PATCH_DIGITS) * unit);
    }
}

static void add_patches(const engine *self, const wall *own, const uint32_t *words, patch_load *totals) {
    const double unit = unit_of(self, 1, 1, -1), wear_unit = unit_of(self, 1, 2, -2) * unit_of_wear(own);
    for (size_t k = own->first_patch; k < own->first_patch + wall_patches(own) && k < self->walls.patch_count; k++) {
        const uint32_t *patch = words + k * PATCH_WORDS;
        for (uint32_t axis = 0; axis < 3; axis++)
            add_sum(&totals[k].impulse[axis], patch, PATCH_IMPULSE + axis, unit);
        add_sum(&totals[k].normal_impulse, patch, PATCH_NORMAL, unit);
        add_sum(&totals[k].shear_impulse, patch, PATCH_SHEAR, unit);
        add_sum(&totals[k].wear, patch, PATCH_WEAR, wear_unit);
    }
}

prill_status collect_patches(engine *self, model *world, prill_error *error) {
    buffer *sums = BUFFER(self, patches);
    if (!self->walls.patch_count)
        return PRILL_OK;
    TRY(buffer_map(&self->device, sums, CL_MAP_READ | CL_MAP_WRITE, true, NULL, error));
    add_patches_of_ranks(self, sums->mapped, self->walls.patch_count * PATCH_SUMS);
    for (size_t w = 0; w < world->walls.count; w++)
        add_patches(self, &world->walls.items[w], sums->mapped, world->patches.items);
    memset(sums->mapped, 0, patch_bytes(self));
    return buffer_unmap(&self->device, sums, error);
}
