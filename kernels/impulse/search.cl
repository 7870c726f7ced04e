// The first half of a round: each sphere that is due finds its next impact.
#include "core/tally.h"
#include "impulse/candidates.h"
#include "impulse/rounds.h"

FORMULA void flag_lasting(const world *w, mask lasting, word spheres, uint round) {
    const word_lanes sphere = {spheres};
    FOR_LANES (lane, lane_bits(lasting)) {
        flags(w, MAY_LAST)[sphere.lane[lane]] = 1;
        if (round > 0)
            flags(w, FLAGGED_LATE)[sphere.lane[lane]] = 1;
    }
}

// Returns whether any of the spheres has an impact ahead. Flags both spheres of each lasting contact; in the first
// round a partner sees to its own flag.
FORMULA bool propose(const world *w, candidates *c, word id, word last_partner, uint round) {
    const bool is_last = round == IMPACT_ROUNDS;
    real_lanes time = {NEVER};
    word_lanes hash = {(word)(0)}, name = {(word)(NONE)}, pending = {(word)(0)};
    mask may_last = 0, ends_inside = 0;
    while (next_candidate(w, c)) {
        const meeting with = meet_candidate(w, c);
        const encounter met = with.met;
        const word traits = with.traits;
        const mask lasting = c->valid & (is_last ? met.lasting_if_last : met.lasting);
        may_last |= lasting;
        if (round > 0 && !c->is_wall && any_lane(lasting))
            flag_lasting(w, lasting, c->name, round);
        const mask hits = c->valid & (met.impact_time < NEVER) &
                          !repeats_impact(with.known_as, last_partner, met.impact_time, c->own.time);
        ends_inside |= c->valid & met.ends_inside & !met.lasting & !hits;
        if (!any_lane(hits))
            continue;
        const word key = c->is_wall ? with.known_as : gather_ids(w, c->name);
        const mask first = hits & comes_first(met.impact_time, pair_hash(id, key), time.all, hash.all);
        const word kind = WAITS + one_if(id < key) * HAS_LOWER_KEY + one_if(!has_trait(traits, FIXED)) * PARTNER_MOVES;
        time.all = first ? met.impact_time : time.all;
        hash.all = first ? pair_hash(id, key) : hash.all;
        name.all = first ? c->name : name.all;
        pending.all = first ? kind : pending.all;
    }
    flag_lasting(w, may_last, c->self, round);
    const word_lanes self = {c->self};
    FOR_LANES (lane, lane_bits(ends_inside))
        flags(w, ENDS_INSIDE)[self.lane[lane]] = 1;
    const uint waiting = lane_bits(pending.all != 0u);
    word_lanes next_claim = {(word)(NONE)};
    if (!is_last) // before the other stores, since an atomic waits for those ahead of it
        FOR_LANES (lane, lane_bits((pending.all & (uint)PARTNER_MOVES) != 0u))
            next_claim.lane[lane] = atomic_xchg(chain(w, FIRST_CLAIM) + name.lane[lane], self.lane[lane]);
    FOR_LANES (lane, waiting) {
        const proposal made = {time.lane[lane], hash.lane[lane], name.lane[lane], next_claim.lane[lane]};
        store_proposal(w, self.lane[lane], made);
        flags(w, PENDING)[self.lane[lane]] = pending.lane[lane];
    }
    return waiting != 0;
}

// Later rounds visit scattered spheres, which a CPU's hardware prefetcher cannot predict.
FORMULA void prefetch_search(const world *w, uint sphere) {
    global const uint *row = w->neighbours + ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[sphere / SLICE], sphere, 1);
    for (uint slot = 0; slot < 12; slot++)
        prefetch(row + slot * SLICE);
    prefetch(path_pairs(w, PATH_SWEEP) + sphere);
    prefetch(path_pairs(w, PATH_DETAIL) + sphere);
}

// The last search only finds what is left over.
STAGE(search_impacts) {
    if (phase > 0 && !w->control->any_pending[phase - 1])
        return;
    queue q;
    q.count = 0;
    FOR_BLOCKS (first, w->set.count) {
        const mask due = phase == 0 ? (mask)(0) : is_flagged(w, CHANGED, first) | is_flagged(w, PENDING, first);
        if (phase > 0 && !any_lane(due))
            continue;
        FOR_LANES (lane, lane_bits(due))
            q.spheres[q.count++] = first + lane;
        BYTES_AT(flags(w, CHANGED), first) = BYTES_AT(flags(w, PENDING), first) = 0;
    }

    bool any_pending = false;
    word tests = 0;
    const uint start = min(item * CHUNK, w->set.count);
    const uint count = phase == 0 ? min(CHUNK, w->set.count - start) : q.count;
    for (uint k = 0; k < count; k += LANES) {
        candidates c;
        word id, last_partner = NONE;
        if (phase == 0) {
            c = candidates_of_block(w, start + k, (mask)(-1), FIXED);
            id = WORDS_AT(w->identities, start + k);
            const word brisk = screen_neighbours(w, &c);
            WORDS_AT(chain(w, FIRST_SCREENING), start + k) = c.passed;
            c.passed = has_trait(c.own.traits, PILED) ? c.passed & brisk : c.passed; // begin_paths set MAY_LAST
        } else {
            for (uint ahead = k + LANES; ahead < min(k + 2 * LANES, count); ahead++)
                prefetch_search(w, q.spheres[ahead]);
            mask valid;
            const word spheres = queued(&q, k, &valid);
            c = candidates_of(w, spheres, valid);
            id = gather_ids(w, spheres);
            last_partner = gather_words(chain(w, LAST_PARTNER), spheres);
        }
        any_pending |= propose(w, &c, id, last_partner, phase);
        tests += c.count;
    }
    if (any_pending)
        w->control->any_pending[phase] = 1;
    tally(w, PAIR_TESTS, item, sum_of_lanes(tests));
}
