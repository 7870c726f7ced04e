// Measuring on a device.
#ifndef PRILL_OPENCL_ENGINE_MEASURE_H
#define PRILL_OPENCL_ENGINE_MEASURE_H

#include "opencl/engine/engine.h"

// Word by word, since a bin may have more digits than a double. The unit must be a power of two.
static inline long_sum plus_exact_sum(long_sum total, const exact_sum *sum, double unit) {
    for (int k = 0; k < 2 * LOAD_BINS; k += 2) {
        const double bin_unit = ldexp(unit, BIN_SPACING * (k / 2) - 150);
        const int64_t bin = (int64_t)((uint64_t)sum->words[k + 1] << 32 | sum->words[k]), low = bin % (1 << 30);
        total = long_plus(long_plus(total, (double)(bin - low) * bin_unit), (double)low * bin_unit);
    }
    return total;
}

static inline uint32_t material_for_device(const probe *which) {
    return which->has_material ? which->material : ANY_MATERIAL;
}

// No radius may round to zero, which stands for none, and its square must fit a float.
static inline float radius_for_device(const engine *self, const probe *which) {
    return which->radius > 0 ? (float)clamped(which->radius / self->unit.length, 1e-18, 1e18) : 0;
}

// touching.c. Makes the lists, and under the impulse solver the paths and links, hold for the present state. It then
// runs what `queue` queues, and does it all again for as long as that reports an overflow in the control block.
typedef prill_status pair_work(engine *self, void *context, prill_error *error);
prill_status run_on_present_pairs(engine *self, pair_work *queue, void *context, prill_error *error);

// Before work that reads what rigid contacts carried. A fixed sphere asks its partner, and heat the lower id.
static inline void want_ghosts_history(engine *self, bool is_wanted) {
    self->lists_are_stale |= self->halo.ghosts_lack_history && is_wanted;
}

// measure.c
prill_status measure_on_device(backend *base, model *world, bool with_loads, measurements *found, prill_error *error);

// crossings.c, before and after steps
prill_status begin_crossings(engine *self, const model *world, prill_error *error);
prill_status collect_crossings(engine *self, model *world, prill_error *error);

#endif
