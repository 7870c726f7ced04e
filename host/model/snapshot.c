#include "model/snapshot.h"

void backend_packer_destroy(backend_packer *self) {
    if (self)
        self->destroy(self);
}

snapshot_summary empty_summary(void) {
    return (snapshot_summary){.extremes = {INFINITY, -INFINITY}};
}

void summary_add(snapshot_summary *summary, const snapshot_tally *tally) {
    if (!tally->count)
        return;
    const real3 low = from_floats(tally->low), high = from_floats(tally->high);
    summary->bounds = summary->count ? including(including(summary->bounds, low), high) : (box3){low, high};
    summary->count += tally->count;
    summary->energy += tally->energy;
    summary->extremes.least = least(summary->extremes.least, tally->least_value);
    summary->extremes.greatest = greatest(summary->extremes.greatest, tally->greatest_value);
    summary->values += tally->values;
    summary->squares += tally->squares;
}
