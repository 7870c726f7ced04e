#include "model/drawing/snapshot.h"

_Static_assert(PRILL_MAX_MATERIALS <= 64, "a tally has a bit for each material");

void backend_packer_destroy(backend_packer *self) {
    if (self)
        self->destroy(self);
}

snapshot_summary empty_summary(void) {
    return (snapshot_summary){.extremes = {INFINITY, -INFINITY}};
}

void summary_join(snapshot_summary *summary, const snapshot_summary *other) {
    if (!other->count)
        return;
    const box3 bounds = other->bounds;
    summary->bounds = summary->count ? including(including(summary->bounds, bounds.low), bounds.high) : bounds;
    summary->count += other->count;
    summary->valued += other->valued;
    summary->materials |= other->materials;
    summary->energy += other->energy;
    summary->extremes.least = least(summary->extremes.least, other->extremes.least);
    summary->extremes.greatest = greatest(summary->extremes.greatest, other->extremes.greatest);
    summary->values += other->values;
    summary->squares += other->squares;
}

void summary_add(snapshot_summary *summary, const snapshot_tally *tally) {
    summary_join(summary, &(snapshot_summary){.count = tally->count,
                                              .valued = tally->valued,
                                              .materials = tally->materials[0] | (uint64_t)tally->materials[1] << 32,
                                              .bounds = {from_floats(tally->low), from_floats(tally->high)},
                                              .energy = tally->energy,
                                              .extremes = {tally->least_value, tally->greatest_value},
                                              .values = tally->values,
                                              .squares = tally->squares});
}
