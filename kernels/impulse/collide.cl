// The second half of a round: the impacts that come first happen.
#include "impulse/strikes.h"

// The partners of the queued spheres, where they move.
FORMULA word moving_partners(const world *w, word spheres, mask *moves) {
    *moves &= has_trait(gather_flags(w, PENDING, spheres), PARTNER_MOVES);
    return *moves ? as_word(gather_records(w->proposals, spheres).xyz.z) : spheres;
}

FORMULA void prefetch_claims(const world *w, global const uint *waiting, uint first, uint until) {
    for (uint k = first + 3 * LANES; k < min(first + 4 * LANES, until); k++)
        prefetch(w->proposals + waiting[k]);
    for (uint k = first + LANES; k < min(first + 2 * LANES, until); k++) {
        const uint partner = min(proposal_of(w, waiting[k]).partner, w->set.stored);
        prefetch(w->proposals + partner);
        prefetch(chain(w, FIRST_CLAIM) + partner);
        prefetch(chain(w, FIRST_CLAIM) + waiting[k]);
    }
}

FORMULA void prefetch_strikers(const world *w, const queue *q, uint first) {
    for (uint k = first; k < min(first + LANES, q->count); k++) {
#pragma unroll
        for (uint side = 0; side < 2; side++) {
            const uint sphere = side ? min(proposal_of(w, queued_at(q, k)).partner, w->set.stored) : queued_at(q, k);
            prefetch(path_pairs(w, PATH_SWEEP) + sphere);
            prefetch(path_pairs(w, PATH_DETAIL) + sphere);
            prefetch(path_plane(w, PATH_SPIN) + sphere);
            prefetch(w->identities + w->set.plane + sphere);
            prefetch(chain(w, LAST_PARTNER) + sphere);
            prefetch(w->anchors + sphere);
        }
    }
}

FORMULA word strike_queue(const world *w, uint round, const queue *winners) {
    word collisions = 0;
    queue unawares;
    unawares.count = 0;
    FOR_QUEUED (k, winners->count) {
        if (LANES > 1)
            prefetch_strikers(w, winners, k + LANES);
        mask valid;
        const word spheres = queued(winners, k, &valid);
        collisions += strike(w, round, spheres, valid, true);
        const word partners = moving_partners(w, spheres, &valid);
        enqueue(&unawares, valid & (gather_flags(w, PENDING, partners) == 0u), partners);
    }
    enlist(due_list(w, round + 1) + w->control->listed[round + 1], &w->control->joined[round + 1], &unawares);
    return collisions;
}

STAGE(collide_pairs) {
    global const uint *waiting = due_list(w, phase + 1);
    word collisions = 0;
    FOR_SHARES (from, until, w->control->listed[phase + 1]) {
        queue winners;
        winners.count = 0;
        for (uint first = from; first < until; first += LANES) {
            if (LANES > 1)
                prefetch_claims(w, waiting, first, until);
            mask valid;
            const word spheres = due_spheres(waiting, first, until, &valid);
            enqueue(&winners, may_strike(w, phase, spheres, valid), spheres);
        }
        collisions += strike_queue(w, phase, &winners);
    }
    tally(w, STEP_COLLISIONS, sum_of_lanes(collisions));
}
