// After a round's impacts, a heavy sphere that has had one takes all the others that wait for it.
#include "impulse/strikes.h"

// A follower is a much lighter sphere whose next impact is with a heavy one (see HEAVY_RATIO). The linked list of
// followers borrows the LAST_PARTNER array. That is safe, because no other work-item uses a follower's entry in this
// stage, and the follower's impact then overwrites it.
FORMULA global uint *follower_links(const world *w) {
    return chain(w, LAST_PARTNER);
}

// Lists the much lighter spheres that wait for `heavy` alone, and returns the first, or NONE.
FORMULA uint list_followers(const world *w, uint round, uint winner, uint heavy) {
    global const uint *inverse_masses = w->identities + w->set.plane;
    uint head = NONE;
    for (uint claim = chain(w, FIRST_CLAIM)[heavy]; IS_CLAIM(claim, round);
         claim = proposal_of(w, CLAIMANT(claim)).next_claim) {
        const uint sphere = CLAIMANT(claim);
        if (sphere != winner &&
            any_lane(as_float(inverse_masses[sphere]) > HEAVY_RATIO * as_float(inverse_masses[heavy])) &&
            any_lane(beats_claims(w, round, (word)(sphere), gather_records(w->proposals, (word)(sphere)),
                                  (word)(flags(w, PENDING)[sphere]), (mask)(-1), (mask)(-1), (word)(sphere)))) {
            follower_links(w)[sphere] = head;
            head = sphere;
        }
    }
    return head;
}

// Ids break the rare tie of both time and hash, so that the order never depends on places in memory.
FORMULA bool follows_sooner(const world *w, uint one, uint other) {
    const ulong order = order_of(proposal_of(w, one)), other_order = order_of(proposal_of(w, other));
    return order < other_order || (order == other_order && w->identities[one] < w->identities[other]);
}

// Where the run of followers in order that begins at `first` ends: the follower after it, or NONE.
FORMULA uint end_of_run(const world *w, uint first) {
    global const uint *next = follower_links(w);
    while (next[first] != NONE && follows_sooner(w, first, next[first]))
        first = next[first];
    return next[first];
}

// A merge sort of the list in place: each pass merges its runs two by two. A boulder may have thousands of followers.
FORMULA uint sort_followers(const world *w, uint head) {
    global uint *next = follower_links(w);
    for (uint runs = 2; runs > 1;) {
        uint rest = head, tail = NONE;
        for (runs = 0; rest != NONE; runs++) {
            const uint middle = end_of_run(w, rest), end = middle == NONE ? NONE : end_of_run(w, middle);
            for (uint left = rest, right = middle; left != middle || right != end;) {
                const bool takes_left = right == end || (left != middle && follows_sooner(w, left, right));
                const uint taken = takes_left ? left : right;
                left = takes_left ? next[taken] : left;
                right = takes_left ? right : next[taken];
                if (tail == NONE)
                    head = taken;
                else
                    next[tail] = taken;
                tail = taken;
            }
            rest = end;
        }
        next[tail] = NONE;
    }
    return head;
}

// `heavy` is one of the two spheres of the impact that `winner` has just made, so no other work-item touches it. Only
// its owner has all its followers.
FORMULA word strike_followers(const world *w, uint round, uint winner, uint heavy) {
    const mask one_lane = LANE_NUMBERS == 0u;
    word collisions = 0;
    const uint head = w->state[HOME(heavy) + TRAITS * SLICE] & GHOST ? NONE : list_followers(w, round, winner, heavy);
    if (head == NONE)
        return collisions;
    for (uint follower = sort_followers(w, head), next; follower != NONE; follower = next) {
        next = follower_links(w)[follower];
        collisions += strike(w, round, (word)(follower), one_lane, false);
        flags(w, CHANGED)[follower] = HAS_FOLLOWED;
    }
    queue_strays(w, round + 1, one_lane, (word)(heavy), gather_paths(w, (word)(heavy)),
                 gather_records(w->anchors, (word)(heavy)));
    return collisions;
}

// The proposals and claims are as collide_pairs found them, so the same spheres win.
STAGE(serve_followers) {
    word collisions = 0;
    FOR_SHARES (from, until, w->control->listed[phase + 1]) {
        for (uint first = from; first < until; first += LANES) {
            mask valid;
            const word_lanes spheres = {due_spheres(due_list(w, phase + 1), first, until, &valid)};
            FOR_LANES (lane, lane_bits(may_strike(w, phase, spheres.all, valid))) {
                const uint winner = spheres.lane[lane], sides = flags(w, PENDING)[winner] & PARTNER_MOVES ? 2 : 1;
#pragma nounroll
                for (uint side = 0; side < sides; side++)
                    collisions += strike_followers(w, phase, winner, side ? proposal_of(w, winner).partner : winner);
            }
        }
    }
    tally(w, STEP_COLLISIONS, sum_of_lanes(collisions));
}
