// The first half of a round: each sphere that is due finds its next impact.
#include "impulse/screen.cl"

FORMULA void flag_lasting(const world *w, mask lasting, word spheres, uint round) {
    const word_lanes sphere = {spheres};
    FOR_LANES (lane, lane_bits(lasting)) {
        flags(w, MAY_LAST)[sphere.lane[lane]] = 1;
        if (round > 0)
            flags(w, FLAGGED_LATE)[sphere.lane[lane]] = 1;
    }
}

// Returns which of the spheres have an impact ahead. Flags both spheres of each lasting contact; in the first
// round a partner sees to its own flag.
FORMULA mask propose(const world *w, candidates *c, word id, word last_partner, uint round) {
    const bool is_last = round == IMPACT_ROUNDS;
    real_lanes time = {NEVER};
    word_lanes hash = {(word)(0)}, name = {(word)(NONE)}, pending = {(word)(0)};
    mask may_last = 0, ends_inside = 0;
    while (next_candidate(w, c)) {
        const meeting with = pair_candidate(w, c);
        const encounter met = encounter_with(w, c, with);
        if (c->is_unfinished)
            continue;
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
    const word_lanes struck = {yielding_of(w, place_of_facet(name.all))};
    FOR_LANES (lane, w->set.yielding_count ? lane_bits(struck.all != 0u) : 0)
        atomic_inc(&w->yielding[struck.lane[lane]].proposals);
    word_lanes next_claim = {(word)(NONE)};
    if (!is_last) // before the other stores, since an atomic waits for those ahead of it
        FOR_LANES (lane, lane_bits((pending.all & (uint)PARTNER_MOVES) != 0u))
            next_claim.lane[lane] =
                atomic_xchg(chain(w, FIRST_CLAIM) + name.lane[lane], CLAIM_OF(self.lane[lane], round));
    FOR_LANES (lane, lane_bits(pending.all != 0u)) {
        const proposal made = {time.lane[lane], hash.lane[lane], name.lane[lane], next_claim.lane[lane]};
        store_proposal(w, self.lane[lane], made);
        flags(w, PENDING)[self.lane[lane]] = pending.lane[lane];
    }
    return pending.all != 0u;
}

// Starts to fetch the first candidate of each sphere.
FORMULA void prefetch_search(const world *w, const queue *q, uint first) {
    for (uint k = first; k < min(first + LANES, q->count); k++) {
        const uint sphere = queued_at(q, k), passed = as_uint(*passed_bits(w, sphere));
        const uint other = list_of(w, sphere)[(31 - clz(passed | 1)) * SLICE] / LISTED;
        prefetch(path_pairs(w, PATH_DETAIL) + other);
        prefetch(w->identities + other);
        prefetch(chain(w, FIRST_CLAIM) + other);
        prefetch(w->identities + sphere);
        prefetch(path_pairs(w, PATH_DETAIL) + sphere);
        prefetch(chain(w, LAST_PARTNER) + sphere);
    }
}

// The spheres that wait take the places, in the queue, of those that have been searched.
FORMULA void search_queue(const world *w, uint round, queue *q) {
    const uint count = q->count;
    uint waiting = 0;
    FOR_QUEUED (k, count) {
        q->count = count;
        if (LANES > 1)
            prefetch_search(w, q, k + 2 * LANES);
        mask valid;
        const word spheres = queued(q, k, &valid);
        candidates c = candidates_of(w, spheres, valid);
        c.passed = valid ? as_word(gather_records(w->proposals, spheres).xyz.x) : (word)(0);
        c.screened = 32;
        const word last_partner = round ? gather_words(chain(w, LAST_PARTNER), spheres) : (word)(NONE);
        const mask waits = propose(w, &c, gather_ids(w, spheres), last_partner, round);
        q->count = waiting;
        enqueue(q, waits, spheres);
        waiting = q->count;
    }
}

// The last search only finds what is left over.
STAGE(search_impacts) {
    const bool is_screened = LANES == 1 && phase == 0 && !w->is_for_few;
    if (!takes_round(w, phase))
        return;
    FOR_SHARES (from, until, phase == 0 && !is_screened ? w->set.count : count_due(w, phase)) {
        queue q;
        q.count = 0;
        if (is_screened)
            enqueue(&q, (mask)(-1), (word)(due_list(w, 0)[from]));
        else
            screen_share(w, LANES == 1 ? max(phase, 1u) : phase, from, until, &q);
        search_queue(w, phase, &q);
        if (phase < IMPACT_ROUNDS)
            enlist(due_list(w, phase + 1), &w->control->listed[phase + 1], &q);
    }
}
