// Joining the ranks' sums and findings. A device's sums are integers, so they come to what one device would have.
#include "opencl/engine/ranks/ranks.h"

#include <string.h>

enum { SUMS_AT_ONCE = 3 * 1024 };

// The words need not be aligned as one number.
void add_bins_of_ranks(const engine *self, void *bins, size_t bytes) {
    uint64_t sums[SUMS_AT_ONCE];
    for (size_t done = 0, some; ranks_of(self) && done < bytes; done += some) {
        some = bytes - done < sizeof sums ? bytes - done : sizeof sums;
        memcpy(sums, (char *)bins + done, some);
        ranks_add(ranks_of(self), sums, some / sizeof *sums);
        memcpy((char *)bins + done, sums, some);
    }
}

// Each word is summed apart, and the carries follow.
void add_patches_of_ranks(const engine *self, uint32_t *words, size_t sums) {
    _Static_assert(SUMS_AT_ONCE % PATCH_SUM_WORDS == 0, "no sum is cut in two");
    uint64_t wide[SUMS_AT_ONCE];
    for (size_t left = sums * PATCH_SUM_WORDS, some; ranks_of(self) && left; left -= some, words += some) {
        some = left < SUMS_AT_ONCE ? left : SUMS_AT_ONCE;
        for (size_t k = 0; k < some; k++)
            wide[k] = words[k];
        ranks_add(ranks_of(self), wide, some);
        for (size_t k = 0; k < some; k++) {
            wide[k] += k % PATCH_SUM_WORDS ? wide[k - 1] >> 32 : 0;
            words[k] = (uint32_t)wide[k];
        }
    }
}

// A float that is not negative sorts as its bits do.
static void take_greatest_words(const engine *self, uint32_t *const *words, size_t count) {
    double values[16];
    for (size_t k = 0; k < count; k++)
        values[k] = *words[k];
    ranks_take_greatest(ranks_of(self), values, count);
    for (size_t k = 0; k < count; k++)
        *words[k] = (uint32_t)values[k];
}

// So every rank makes the room that any has lacked.
void share_halts(engine *self) {
    control *last = &self->last;
    uint32_t *const words[] = {&last->halt,
                               &last->overflow,
                               &last->diverged_id,
                               &last->stops[0],
                               &last->stops[1],
                               &last->has_drifted,
                               &last->links,
                               &last->has_left_prediction,
                               &last->facets,
                               &last->end_overlap,
                               &last->rows[CONTACT_ROWS],
                               &last->quickest_heating};
    take_greatest_words(self, words, COUNT_OF(words));
}

prill_status share_yielding(engine *self, prill_error *error) {
    if (!ranks_of(self) || !self->set.yielding_count)
        return PRILL_OK;
    yielding_wall *entries = self->walls.yielding.items;
    const size_t bytes = (self->set.yielding_count + 1) * sizeof *entries;
    TRY(buffer_read(&self->device, BUFFER(self, yielding), entries, bytes, error));
    for (yielding_wall *own = entries + 1; own <= entries + self->set.yielding_count; own++) {
        uint64_t sums[WALL_BINS + 1] = {[WALL_BINS] = own->proposals};
        memcpy(sums, own->bins, sizeof own->bins);
        ranks_add(ranks_of(self), sums, COUNT_OF(sums));
        memcpy(own->bins, sums, sizeof own->bins);
        own->proposals = (uint32_t)sums[WALL_BINS];
    }
    return buffer_write(&self->device, BUFFER(self, yielding), entries, bytes, error);
}

prill_status share_audit(engine *self, prill_error *error) {
    control *last = &self->last;
    uint64_t totals[SUMS] = {0}, stripe[SUMS];
    for (int s = 0; s < SUM_STRIPES; s++) {
        memcpy(stripe, last->sums[s], sizeof stripe);
        for (int k = 0; k < SUMS; k++)
            totals[k] += stripe[k];
    }
    ranks_add(ranks_of(self), totals, SUMS);
    memset(last->sums, 0, sizeof last->sums);
    memcpy(last->sums[0], totals, sizeof totals);
    uint32_t *const words[] = {&last->start_overlap, &last->end_overlap, &last->deviation, &last->greatest_strain};
    take_greatest_words(self, words, COUNT_OF(words));
    return buffer_write(&self->device, BUFFER(self, control), last, sizeof *last, error);
}
